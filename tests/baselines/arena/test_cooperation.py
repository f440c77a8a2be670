"""Cooperative games, on one whose exact figures take a line to work out."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.arena.cooperation import shared_means
from tests.toys import RELAY, ROLL, STOP

GAME = "tests.toys:RELAY"
GOOD = 3 / 4


class Careful:
    """Rolls a good die, and no other."""

    def __init__(self, game):
        self.game = game

    def act(self, obs, rng):
        return ROLL if self.game.decode(obs).good else STOP


def bold(obs, rng):
    return ROLL


def idle(obs, rng):
    return STOP


def covers(result, name, truth):
    low, high = getattr(result, f"{name}_ci")
    return low <= truth <= high and low <= getattr(result, name) <= high and high - low < 0.2


@pytest.mark.parametrize(
    ("a", "b", "seats", "points", "perfect", "lost"),
    [
        (Careful, Careful, 2, 2 * GOOD, GOOD**2, (1 - GOOD) ** 2),
        (bold, idle, 2, GOOD, 0, 1 - GOOD),
        (bold, Careful, 3, GOOD * (1 + 2 * GOOD), GOOD**3, 1 - GOOD),
        (Careful, bold, 3, GOOD**2 * (2 + GOOD), GOOD**3, 1 - GOOD**2),
    ],
)
def test_the_score_and_the_shares_are_those_of_a_among_bs(a, b, seats, points, perfect, lost):
    result = baselines.evaluate(RELAY, a, b, deals=1000, seats=seats)
    assert (result.games, result.least_points, result.most_points) == (1000 * seats, 0, seats)
    assert covers(result, "points", points)
    assert covers(result, "perfect_share", perfect)
    assert covers(result, "lost_share", lost)


def test_the_replays_have_the_policy_in_each_seat_and_give_the_figures(tmp_path):
    result = baselines.evaluate(RELAY, bold, "random", deals=20, replays=tmp_path, seats=3)
    scores = []
    for deal, seat in np.ndindex(20, 3):
        stored = json.loads((tmp_path / f"deal-{deal:02}-seat-{seat}.json").read_text())
        assert stored["players"] == ["bold" if each == seat else "random" for each in range(3)]
        assert [seat, "stop"] not in stored["moves"]
        scores += stored["result"]["scores"]
    scores = np.array(scores)
    assert (result.points, result.perfect_share, result.lost_share) == pytest.approx(
        (scores.mean(), np.mean(scores == 3), np.mean(scores == 0))
    )
    with pytest.raises(seatview.InvalidInput, match="already holds replays"):
        baselines.evaluate(RELAY, bold, "random", deals=20, replays=tmp_path)


@pytest.mark.parametrize("deals", [1, 2, 300])
def test_equal_scores_give_an_interval_that_has_width_and_stays_within_the_rules(deals):
    result = baselines.evaluate(RELAY, idle, idle, deals)
    assert result.points == result.points_ci[0] == 0 < result.points_ci[1] <= 2
    assert result.lost_share_ci[0] < result.lost_share == 1


@pytest.mark.parametrize("lost", [0.005, 0.05, 0.5])
def test_the_interval_covers_the_score_though_losses_are_rare(lost):
    game, rng = seatview.load(RELAY), np.random.default_rng(0)
    hits = 0
    for failed in rng.random((500, 200)) < lost:
        figures = {"points": 2.0 * ~failed, "wins": 1.0 * ~failed, "lost": 1.0 * failed}
        low, high = shared_means(game, figures)["points_ci"]
        hits += low <= 2 * (1 - lost) <= high
    assert hits >= 0.92 * 500


def test_a_seed_gives_one_result_wherever_it_runs():
    def result(seed=0, **where):
        return baselines.evaluate(RELAY, "random", "random", 600, seed, **where)

    with ThreadPoolExecutor(2) as pool:
        assert result() == result(workers=3) == result(executor=pool) != result(1)
    assert pickle.loads(pickle.dumps(result())) == result()


def test_the_command_prints_no_win_share(cli):
    result = baselines.evaluate(GAME, "random", "random", 50)
    assert cli("eval", GAME, "random", "random", "--deals", 50)[:2] == (0, f"{result}\n")
    assert [line.split()[0] for line in str(result).splitlines()] == ["random", "score", "perfect", "lost"]
    stored = json.loads(cli("eval", GAME, "random", "random", "--deals", 50, "--json")[1])
    assert (stored, stored["format"], stored["kind"]) == (result.to_dict(), 1, "cooperative")
    assert not {"win_share", "par"} & stored.keys()
    with pytest.raises(AttributeError, match=r"relay is cooperative.* no win_share"):
        _ = result.win_share
