import json

import numpy as np
import pytest

import seatview_baselines as baselines
from seatview_baselines.arena.comparison import Difference
from tests.table import legal_ids

THREE_SEATS = "liars_dice(seats=3, dice=2)"


def lowest(obs, rng):
    return legal_ids(obs)[0]


def highest(obs, rng):
    return legal_ids(obs)[-1]


@pytest.mark.parametrize(
    "game", ["dominoes(seats=4)", THREE_SEATS, "liars_dice(seats=4, dice=2, match=True)"]
)
@pytest.mark.parametrize("others", [None, lowest, highest, "random"])
def test_identical_deterministic_bots_differ_by_exactly_zero(game, others):
    result = baselines.compare(game, lowest, lowest, others, deals=20)
    assert result.points == result.wins == Difference(0.0, (0.0, 0.0), True, None)
    assert "played identically" in str(result)


def test_every_seating_is_played():
    assert baselines.compare(THREE_SEATS, "random", "random", deals=5).games == 5 * 3
    assert baselines.compare(THREE_SEATS, "random", "random", "easy", deals=5).games == 5 * 6


def test_with_two_sides_it_is_the_evaluation_seen_as_a_difference():
    result = baselines.compare("dominoes", "heuristic", "random", deals=500, workers=2)
    score = baselines.evaluate("dominoes", "heuristic", "random", deals=500)
    assert (result.points.mean, *result.points.ci) == pytest.approx((score.points, *score.points_ci))
    assert result.wins.mean == pytest.approx(2 * score.win_share - 1)
    assert "A is better" in str(result)


def test_swapping_the_two_turns_the_difference_round():
    ahead, behind = (
        baselines.compare(THREE_SEATS, *pair, highest, deals=50)
        for pair in [(lowest, highest), (highest, lowest)]
    )
    assert (ahead.points.mean, ahead.wins.mean) == (-behind.points.mean, -behind.wins.mean) != (0, 0)


@pytest.mark.parametrize("others", [None, "easy"])
def test_two_random_bots_cover_zero_about_95_times_in_100(others):
    results = [baselines.compare(THREE_SEATS, "random", "random", others, 50, seed) for seed in range(300)]
    for figure in ("points", "wins"):
        assert 0.91 < np.mean([getattr(result, figure).within_noise for result in results]) < 0.985


def test_the_deals_that_it_asks_for_settle_the_difference_four_times_in_five():
    rng, small = np.random.default_rng(0), Difference.of(np.tile([1.1, -0.9], 50), 0.5, 9)
    assert "within noise; about 792 deals would settle" in small.verdict("deals")
    settled = [not Difference.of(rng.choice([1.1, -0.9], 792), 0.5, 9).within_noise for _ in range(500)]
    assert 0.75 < np.mean(settled) < 0.86


def test_the_command_prints_the_same_as_json(cli):
    status, out, _ = cli(
        "compare", THREE_SEATS, "hard", "easy", "--others", "random", "--deals", 30, "--json"
    )
    expected = baselines.compare(THREE_SEATS, "hard", "easy", "random", deals=30)
    assert (status, json.loads(out)) == (0, expected.to_dict())
    assert json.loads(out)["points_ci"] == list(expected.points.ci)
