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


def test_a_comparison_is_of_self_play_unless_others_are_named():
    alone = baselines.compare(RELAY, Careful, bold, deals=1000)
    assert (alone.others, alone.games, alone.points.within_noise) == (None, 2000, False)
    assert alone.a_points == baselines.evaluate(RELAY, Careful, Careful, 1000).points
    assert alone.points.ci[0] < 2 * GOOD - 2 * GOOD**2 < alone.points.ci[1]

    beside = baselines.compare(RELAY, idle, Careful, bold, deals=300, seats=3)
    apart = [baselines.evaluate(RELAY, each, bold, 300, seats=3) for each in (idle, Careful)]
    assert [beside.a_points_ci, beside.b_points_ci] == [each.points_ci for each in apart]
    assert beside.points.mean == pytest.approx(apart[0].points - apart[1].points)
    assert str(beside).endswith("B is better")
    assert not {"wins", "wins_ci"} & beside.to_dict().keys()


@pytest.mark.parametrize("others", [None, "random"])
def test_a_bot_compared_with_itself_differs_by_nothing_as_the_luck_of_the_others_cancels(others):
    result = baselines.compare(RELAY, bold, bold, others, deals=100)
    assert (result.identical_play, result.points.mean, result.points.ci) == (True, 0, (0, 0))


@pytest.mark.parametrize("name", ["pimc", "ismcts(simulations=100, objective=auto)"])
def test_a_search_plays_for_the_shared_score(name):
    game = seatview.load(RELAY, seats=3)
    assert name.partition("(")[0] in baselines.available(game)
    assert baselines.compare(game, name, Careful, Careful, deals=40).points.mean > -0.05


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: baselines.exploitability(RELAY, "random"), "Exploitability"),
        (lambda: baselines.exploitability(RELAY, "random", depth=2), "Exploitability"),
        (lambda: baselines.exploitability(RELAY, "random", steps=100), "Exploitability"),
        (lambda: baselines.solve(RELAY), "CFR"),
        (lambda: baselines.load("pimc(objective=win)", RELAY), "pimc with objective=win"),
        (lambda: baselines.load("ismcts(objective=win)", RELAY), "ismcts with objective=win"),
        (lambda: baselines.evaluate(RELAY, bold, bold, all_in_equity=True), "All-in equity"),
    ],
)
def test_what_needs_an_opponent_says_so(call, named):
    with pytest.raises(seatview.InvalidInput, match="is cooperative") as refusal:
        call()
    assert named in str(refusal.value)
