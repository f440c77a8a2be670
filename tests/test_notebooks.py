"""What a notebook shows, as IPython's own formatter finds it."""

import base64
import io
import re
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image

import seatview
import seatview_baselines as baselines
from seatview.audit import AuditReport, Finding, Unchecked
from seatview_baselines.exploit import results
from seatview_training.studies.result import Failure, Row, Study

NAME = '<script>alert("$x$")</script>'
FIGURE = re.compile(r"[+-]?\d+\.\d+")


class Named:
    name = NAME

    def act(self, obs, rng):
        return int(np.argmax(obs["action_mask"]))


def shown(thing):
    return DisplayFormatter().format(thing)[0]


def text_of(thing):
    html = shown(thing)["text/html"]
    assert "<table" in html
    assert not re.search("<(script|html|body|head)>|\\$x", html)
    return " ".join(unescape(re.sub("<style>.*</style>|</?(?:span)>", "", html, flags=re.S)).split())


def test_a_view_shows_its_picture_and_its_text():
    env = seatview.env("leduc_poker")
    env.reset(seed=0, options={"hands": ["KS", "QH"]})
    view = env.view("player_0")
    formats = shown(view)
    assert Image.open(io.BytesIO(view._repr_png_())).tobytes() == env.game.picture(view).tobytes()
    assert base64.b64encode(view._repr_png_()).decode() in formats["text/html"]
    assert "image/png" in formats
    assert "Your card: KS" in formats["text/html"]


@pytest.mark.parametrize("game", ["kuhn_poker", "kuhn_poker(reward=win)", "holdem", "hanabi"])
@pytest.mark.parametrize("measure", [baselines.evaluate, baselines.compare])
def test_a_result_shows_every_figure_of_its_text(game, measure):
    result = measure(game, Named(), "random", deals=40)
    text = text_of(result)
    assert NAME in text
    assert result.setting in text
    assert [figure for figure in FIGURE.findall(str(result)) if figure not in text] == []


@pytest.mark.parametrize("game", ["kuhn_poker", "kuhn_poker(reward=win)", "hanabi"])
def test_a_tournament_shows_its_page_and_styles_nothing_else(game):
    result = baselines.tournament(game, [Named(), "random"], deals=20)
    assert NAME in text_of(result)
    style = re.search("<style>(.*)</style>", result._repr_html_(), re.S)[1]
    selectors = [each.strip() for rule in re.findall(r"([^{}]+)\{", style) for each in rule.split(",")]
    assert all(selector.startswith(".seatview-tournament ") for selector in selectors)
    assert result._repr_html_().count("<td") == result.to_html().count("<td")


def test_a_solution_shows_its_figures_its_curve_and_the_start_of_its_policy():
    small, large = (baselines.solve(game, iterations=20) for game in ("kuhn_poker", "leduc_poker"))
    text = text_of(small)
    assert f"{small.exploitability:.6g}" in text
    assert 'src="data:image/png' in text
    assert all(line.split("  ")[-1].strip() in text for line in small.table().splitlines())
    assert "The first 30 of 936 rows" in text_of(large)


def test_exploitability_says_what_kind_of_figure_it_is():
    exact = replace(baselines.exploitability("kuhn_poker", "random"), policy=NAME)
    assert re.search(f"{re.escape(NAME)}.*0.458333.*exact", text_of(exact))
    heading = {
        name: getattr(exact, name) for name in ("game", "game_id", "rules", "policy", "exploitability")
    }
    estimate = results.Estimate(**heading, held_out=0.4, information_states=12, samples=9, seed=0)
    heading |= {"win_share": 0.6, "par": 0.5}
    searched = results.SearchBound(
        **heading, depth=2, cutoff=0, complete=False, public_states=3, response=None
    )
    intervals = {"exploitability_ci": (0.3, 0.5), "win_share_ci": (0.5, 0.7)}
    trained = results.LowerBound(**heading, **intervals, steps=64, deals=9, seed=0, out=None)
    assert "errs high" in text_of(estimate)
    assert text_of(results.BestBound.of(searched, trained)).count("a lower bound") == 2
    assert "exact" not in text_of(estimate) + text_of(searched) + text_of(trained)


def test_an_audit_and_a_study_show_their_tables():
    audit = AuditReport(
        "duel", NAME, 0, 20, (Finding("twins", False, NAME),), (Unchecked("deal", "No pack."),)
    )
    assert re.search("FAIL.*not checked.*1 of 1 checks failed", text_of(audit))
    row = Row("duel", "Duel", NAME, "Points", (0,), (1.25,), 64, 1.25, None)
    assert text_of(Study("runs", (0,), (row,), (Failure("duel", NAME, 1, "It broke."),))).count(NAME) == 2


def test_a_dataset_shows_its_first_rows(tmp_path):
    dataset = baselines.collect("kuhn_poker", [Named(), "random"], 9, tmp_path / "data.parquet")
    text = text_of(dataset)
    assert str(dataset) in text
    assert text.count(NAME) + text.count(">random<") == 1 + 6
