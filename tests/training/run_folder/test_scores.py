"""The periodic scores, and the curve that shows them."""

import json

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import seatview
import seatview_baselines as baselines
from seatview.core.rng import derive
from seatview.errors import InvalidInput, Unsupported
from seatview_training.run_folder import scoring
from seatview_training.run_folder.curve import curve_of, smoothed
from tests.training.runs import lines, trained

EXACT = {"scores": 2, "score_deals": 4, "score_exploitability": True}


def y_labels(folder, game):
    return [axes.get_ylabel() for axes in curve_of(folder, seatview.load(game)).axes]


def test_exploitability_is_that_of_the_agent_at_each_score_from_one_tree(tmp_path, monkeypatch):
    build, built = scoring.build_tree, []
    monkeypatch.setattr(scoring, "build_tree", lambda game: built.append(game) or build(game))
    trained("kuhn_poker", tmp_path, **EXACT, keep_at=(0, 256, 512))
    rows = [row for row in lines(tmp_path / "scores.jsonl") if "exploitability" in row]
    assert ([row["steps"] for row in rows], len(built)) == ([0, 256, 512], 1)
    kept = (tmp_path / "checkpoints" / str(row["steps"]) for row in rows)
    exact = pytest.approx([baselines.exploitability("kuhn_poker", agent).exploitability for agent in kept])
    assert [row["exploitability"] for row in rows] == exact
    board = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [event.value for event in board.Scalars("exploitability/exact")] == exact
    assert len(board.Scalars("points/random")) == 3
    assert y_labels(tmp_path, "kuhn_poker")[:2] == ["Points, with 95% interval", "Exact exploitability"]


@pytest.mark.parametrize(
    ("game", "changes", "cause"),
    [
        ("liars_dice(seats=3)", {}, "3 seats"),
        ("kuhn_poker", {"scores": 0}, "no effect"),
        ("kuhn_poker", {"network": "gru"}, "a memory"),
    ],
)
def test_a_run_that_can_have_no_exact_score_never_begins(game, changes, cause, tmp_path):
    with pytest.raises((Unsupported, InvalidInput), match=cause):
        trained(game, tmp_path / "run", **EXACT | changes)
    assert not (tmp_path / "run").exists()


def test_the_progress_shows_points_in_poker(tmp_path, cli):
    small = "num_envs=8, scores=1, score_deals=2, score_against=random"
    assert (
        " points against random"
        in cli("train", "kuhn_poker", "--out", tmp_path, "--steps", 64, "--set", small)[2]
    )


@pytest.mark.parametrize("opponents", [["random"], [f"runs/$a_{n}/" + "long/" * 30 for n in range(6)]])
def test_the_legend_is_in_the_picture_and_clear_of_every_panel(opponents, tmp_path):
    score = {"steps": 1, "win_share": 0.5, "win_share_ci": [0.4, 0.6]}
    rows = (json.dumps(score | {"opponent": name}) for name in opponents)
    (tmp_path / "scores.jsonl").write_text("\n".join(rows))
    figure = curve_of(tmp_path, seatview.load("dominoes"))
    FigureCanvasAgg(figure).draw()
    (legend,) = (each.get_window_extent() for each in figure.legends)
    assert all(figure.bbox.contains(*corner) for corner in legend.corners())
    assert not any(legend.overlaps(axes.get_tightbbox()) for axes in figure.axes)
    assert figure.axes[0].get_ylabel().startswith("Win share")


def test_smoothing_takes_out_the_swings_and_keeps_the_trend():
    steps = np.arange(400.0)
    trend, swings = 3 * np.exp(-steps / 100), 0.25 * (-1) ** steps
    assert abs(smoothed(steps, trend + swings) - trend)[10:].max() < 0.03
    assert smoothed(steps, trend)[0] == trend[0]


def test_a_cooperative_game_shows_the_mean_score_in_self_play_and_with_partners(tmp_path):
    agent = trained("hanabi", tmp_path, scores=1, score_deals=4, score_against=["heuristic", "self"])
    rows = lines(tmp_path / "scores.jsonl")
    assert [(row["opponent"], "win_share" in row) for row in rows[2:]] == [
        ("heuristic", False),
        ("self", False),
    ]
    assert rows[-1]["points"] == baselines.evaluate("hanabi", agent, agent, 4, derive(0, "scores")).points
    figure = curve_of(tmp_path, seatview.load("hanabi"))
    assert [text.get_text() for text in figure.legends[0].texts] == ["with heuristic", "in self-play"]
    assert figure.axes[0].get_ylabel().startswith("Mean score")
