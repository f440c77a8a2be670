"""Games for stakes and all-in equity, on a game whose true figures are a short sum."""

import csv
import io
import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import kernel
from seatview_baselines.arena.tournaments.pairings import Pairing
from seatview_baselines.arena.tournaments.ratings import rate_by_points
from seatview_baselines.exploit.scoring import score_response
from tests.toys import ANTE, DICE, ROLL, SHOVE, STACK, STOP

GAME = "tests.toys:SHOVE"


class Holding:
    """Rolls with this many tickets, or more."""

    def __init__(self, least, seats=2):
        self.least, self.name, self.game = least, f"from {least}", seatview.load(SHOVE, seats=seats)

    def act(self, obs, rng):
        return ROLL if self.game.decode(obs).tickets >= self.least else STOP

    def act_batch(self, obs, rng):
        return np.where(self.game.read_views(obs["observation"])["tickets"] >= self.least, ROLL, STOP)


def chips(*least):
    """What each seat truly wins in a deal, if they hold on so."""
    total = np.zeros(len(least))
    for tickets in map(np.array, product((1, 2, 3), repeat=len(least))):
        bets = np.where(tickets >= least, STACK, ANTE)
        drawn = tickets * (bets == bets.max())
        total += bets.sum() * drawn / drawn.sum() - bets
    return total / 3 ** len(least)


@pytest.mark.parametrize("equity", [False, True])
@pytest.mark.parametrize("seats", [2, 3])
def test_the_points_are_the_chips_won_with_or_without_equity(seats, equity):
    a, b = Holding(3, seats), Holding(1, seats)
    result = baselines.evaluate(SHOVE, a, b, 20_000, seats=seats, all_in_equity=equity)
    truth, (low, high) = chips(3, *[1] * (seats - 1))[0], result.points_ci
    assert low < truth < high < low + abs(truth)
    assert (result.milli_stakes, *result.milli_stakes_ci) == pytest.approx(
        1000 * np.array([result.points, low, high]) / ANTE
    )
    assert (result.stake, result.all_in_equity, result.deals_saved is None) == (
        ("big blind", ANTE),
        equity,
        not equity,
    )


@pytest.mark.parametrize("run", [baselines.evaluate, baselines.compare])
def test_the_saving_is_the_ratio_of_the_variances_of_the_same_games(run):
    def width(result):
        return np.ptp(result.to_dict()["points_ci"])

    plain, settled = (run(SHOVE, Holding(2), "random", deals=2000, all_in_equity=on) for on in (False, True))
    assert settled.variance_ratio == pytest.approx((width(plain) / width(settled)) ** 2)
    assert settled.deals_saved == round(2000 * (settled.variance_ratio - 1)) > 2000
    assert f"saves {settled.deals_saved:,} deals" in str(settled)
    assert "equity" not in str(plain)


@pytest.mark.parametrize("deals", [1, 50])
def test_deals_without_variance_give_valid_json(deals):
    result = baselines.evaluate(SHOVE, Holding(2), Holding(2), deals, all_in_equity=True)
    assert (result.points, result.deals_saved) == (pytest.approx(0), None if deals == 1 else 0)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["kind"] == "stakes"
    assert "+0.000" in str(result)


def test_a_trained_response_is_scored_in_chips_too():
    game, a, b = seatview.load(SHOVE, seats=3), Holding(3, 3), Holding(1, 3)
    scores = score_response(game, a, b, 300, 0, 1, lambda *_: None)
    assert scores["exploitability"] == baselines.evaluate(game, a, b, 300).points


def test_whoever_wins_more_deals_and_fewer_chips_is_the_worse():
    loose, tight = Holding(1, 3), Holding(2, 3)
    result = baselines.compare(SHOVE, loose, tight, deals=20_000, seats=3, all_in_equity=True)
    mine, *_ = chips(1, 2, 2)
    assert result.points.ci[0] < mine < result.points.ci[1] < 0 < result.wins.ci[0]
    assert ("B is better" in str(result), "A is better" in str(result)) == (True, False)

    alone = baselines.evaluate(SHOVE, loose, tight, 100, seats=3)
    assert [line.split()[0] for line in str(alone).splitlines()[1:]] == ["points", "mbb/hand", "win"]

    by_points, by_wins = (
        baselines.tournament(SHOVE, [loose, tight], 5000, seats=3, reward=reward)
        for reward in ("points", "win")
    )
    assert (by_points.ranking(), by_wins.ranking()) == ([1, 0], [0, 1])
    assert ["Elo" in str(each) + each.to_html() for each in (by_points, by_wins)] == [False, True]


def test_ratings_in_points_recover_true_gaps_and_their_intervals_cover_them():
    truth, rng, hits = np.array([1.0, 0.5, -1.5]), np.random.default_rng(0), 0
    for _ in range(300):
        luck = rng.normal(size=(3, 100))  # a policy's luck in a deal is in all its pairings
        pairings = [
            Pairing(one, other, np.zeros(100), truth[one] + luck[one] - truth[other] - luck[other], False)
            for one, other in [(0, 1), (0, 2), (1, 2)]
        ]
        ratings = rate_by_points(pairings, 4, 2, 50.0)
        assert ratings.elo[:3] == pytest.approx(truth + luck.mean(axis=1) - luck.mean())
        hits += sum(low < each < high for each, (low, high) in zip(truth, ratings.ci, strict=False))
    assert ratings.elo[3] is None
    assert 0.93 < hits / 900 < 0.97


def test_a_tournament_keeps_the_two_estimates_apart_in_one_folder(tmp_path):
    policies = [Holding(1), Holding(3), "random"]
    results = [
        baselines.tournament(SHOVE, policies, 300, out=tmp_path, all_in_equity=on) for on in (False, True)
    ]
    for result, on in zip(results, (False, True), strict=True):
        alone = baselines.evaluate(SHOVE, policies[0], policies[2], 300, all_in_equity=on)
        assert (result.points[0][2], result.milli_stakes_ci[0][2]) == (alone.points, alone.milli_stakes_ci)
        again = baselines.tournament(SHOVE, policies, 300, out=tmp_path, all_in_equity=on)
        assert (again, again.ms_per_move) == (result, pytest.approx(result.ms_per_move))
    assert result.variance_ratio > 2
    header, *rows = csv.reader(io.StringIO((tmp_path / "results.csv").read_text()))
    assert (header[1], [list(map(float, row[5:])) for row in rows]) == ("rating", result.points)
    assert f"{alone.milli_stakes:+,.0f} mbb/hand" in (tmp_path / "results.html").read_text()


@pytest.mark.parametrize("command", ["eval", "compare", "tournament"])
def test_each_command_has_the_flag_and_a_game_without_equity_refuses_it(cli, command):
    rest = "random", "random", "--deals", 30, "--all-in-equity"
    stored = json.loads(cli(command, GAME, *rest, "--json")[1])
    assert (stored["all_in_equity"], stored["stake"], stored["format"]) == (True, ["big blind", ANTE], 1)
    status, _, error = cli(command, "tests.toys:DICE", *rest)
    assert (status, "dice has no expected points (expected_points" in error) == (2, True)


@kernel
def no_figure(state, points):
    points[0] = np.nan


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"all_in_equity": "no"}, "True or False, not"),
        ({"expected_points": no_figure}, {"all_in_equity": True}, "not finite"),
        ({"stake": lambda rules: ("ante", 0)}, {}, "whole number above 0"),
        (
            {
                "match_winners": no_figure,
                "setup": lambda rules: replace(SHOVE.setup(rules), scores=(-99, 99)),
            },
            {"all_in_equity": True, "match": True},
            "is a match",
        ),
    ],
)
def test_mistakes_are_named(changes, options, message):
    with pytest.raises(seatview.InvalidInput, match=message):
        baselines.evaluate(replace(SHOVE, **changes), "random", "random", 5, **options)


def test_a_game_that_declares_no_stakes_keeps_its_report():
    assert type(baselines.evaluate(DICE, "random", "random", 5, reward="points")) is baselines.Result


@pytest.mark.parametrize("stack", [(9, 200, 40), (30, 7, 200, 12, 90, 55)])
def test_holdem_with_unequal_stacks_favours_nobody_and_pays_the_chips_of_its_replays(stack, tmp_path):
    game = seatview.load("holdem", betting="no_limit", seats=len(stack), stack=stack)
    for equity in False, True:
        level = baselines.evaluate(game, "raiser", "raiser", 20, all_in_equity=equity)
        assert (level.points, *level.points_ci) == pytest.approx((0, 0, 0))

    result = baselines.evaluate(game, "raiser", "random", 10, replays=tmp_path)
    won = [
        json.loads(file.read_text())["result"]["scores"][int(file.stem[-1])] for file in tmp_path.iterdir()
    ]
    assert (len(won), result.milli_stakes) == (10 * len(stack), pytest.approx(1000 * np.mean(won) / 2))


def test_equity_is_refused_in_a_game_that_is_played_for_wins():
    with pytest.raises(seatview.Unsupported, match='Set reward="points"'):
        baselines.evaluate(SHOVE, "random", "random", 5, all_in_equity=True, reward="win")


@pytest.mark.parametrize("seats", [2, 3])
def test_compare_and_evaluate_give_the_same_chips(seats):
    compared, alone = (
        run(SHOVE, Holding(2, seats), "random", deals=200, seats=seats)
        for run in (baselines.compare, baselines.evaluate)
    )
    assert compared.points.mean == pytest.approx(alone.points)
    assert abs(alone.points) > 0.01
