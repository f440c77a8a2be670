"""A study's intervals, tables and figure, from scores that are made up."""

import csv
import json

import numpy as np
import pytest
from scipy import stats

from seatview_training.studies import bootstrap, reports
from seatview_training.studies.design import read_design
from seatview_training.studies.folder import run_place


@pytest.mark.parametrize("seeds", [2, 3, 5, 20])
@pytest.mark.parametrize("is_positive", [False, True])
def test_the_interval_holds_the_true_mean_as_often_as_it_says(seeds, is_positive, monkeypatch):
    monkeypatch.setattr(bootstrap, "RESAMPLES", 1000)
    studies = np.random.default_rng(1).gamma(25, 1 / 25, (seeds, 1000))
    low, high = bootstrap.interval(studies, is_positive)
    assert 0.91 <= ((low <= 1) & (high >= 1)).mean() <= 0.97


def test_with_many_seeds_it_is_the_plain_bootstrap():
    values = np.random.default_rng(0).exponential(size=200)
    plain = stats.bootstrap([values], np.mean, method="percentile", random_state=0).confidence_interval
    assert np.ravel(bootstrap.interval(values[:, None])) == pytest.approx(plain, abs=0.008)


def test_a_positive_figure_has_a_positive_interval_and_zeros_do_no_harm():
    low, high = bootstrap.interval(np.array([[0.01, 0], [0.02, 0], [0.3, 0]]), is_positive=True)
    assert (low[0] > 0, high[0] > 0.3, low[1], high[1]) == (True, True, 0, 0)


def test_the_reports_hold_the_finished_runs_and_name_the_others(tmp_path, monkeypatch):
    variants = '[variants."_a|b & $5%"]\n[variants."=one"]\n[variants.none]'
    (tmp_path / "s.toml").write_text(f'games = "kuhn_poker"\nseeds = 3\n{variants}')
    design, drawn, pictures = read_design(tmp_path / "s.toml"), [], reports.pictures
    monkeypatch.setattr(reports, "pictures", lambda curves: drawn.extend(curves) or pictures(curves))
    # As with a budget in minutes, each run ends at a step of its own.
    ends = {(0, 0): (100, -0.1), (0, 1): (200, -0.2), (0, 2): (300, -0.6), (1, 0): (9, 0.5), (1, 1): (5, 9)}
    for (cell, seed), end in ends.items():
        (run := tmp_path / run_place(design.cells[cell], seed)).mkdir(parents=True)
        (run / "policy.json").write_text(json.dumps({"format": 1, "training": {"finished": end != (5, 9)}}))
        rows = (
            {"steps": steps, "opponent": name, "points": points + gain, "points_ci": [-9, 9]}
            for steps, points in ((0, 0), end)
            for name, gain in (("heuristic", 0), ("random", 1))
        )
        (run / "scores.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = reports.write_reports(tmp_path, design, {run_place(design.cells[1], 1): "It broke."})

    three, one, none = result.rows
    assert (three.mean, three.steps, one.values, one.ci) == (pytest.approx(-0.3), 200, (0.5,), None)
    assert three.ci[0] < -0.6 < -0.1 < three.ci[1]
    assert (none.mean, len(result.failures), result.failures[0].cause) == (None, 5, "It broke.")
    steps, scores = drawn[0].aligned()
    assert (steps.tolist(), scores[:, 1].tolist()) == ([0, 100], pytest.approx([-0.1, -0.1, -0.2]))

    markdown, latex = ((tmp_path / name).read_text() for name in ("table.md", "table.tex"))
    assert r"| \_a\|b \& \$5% | 3 | 200 | -0.300 |" in markdown
    assert "| =one | 1 of 3 | 9 | 0.500 | n/a |" in markdown
    assert "seed 1, failed: It broke." in markdown
    assert r"kuhn\_poker & Points against heuristic & \_a\textbar{}b \& \$5\% & 3 & 200 & $-$0.300 &" in latex
    sheet = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    assert len(sheet) == 4 * len(ends)
    assert ",".join(sheet[-1].values()) == "kuhn_poker,'=one,1,False,5,points,random,10,-9,9"
    pdf = (tmp_path / "figure.pdf").read_bytes()
    assert (pdf[:4], b"/Type3" in pdf, pictures(drawn)["pdf"] == pdf) == (b"%PDF", False, True)
