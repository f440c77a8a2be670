"""Forfeits, timeouts, partners and each game's outcome."""

import csv
import json
import shlex
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest

import seatview
from seatview import InvalidInput, PolicyError, core
from seatview_baselines import compare, evaluate, tournament
from seatview_baselines.arena.terms import Terms, read_terms
from tests.baselines.arena.tournaments.policies import highest, lowest
from tests.pennies import PENNIES
from tests.toys import RELAY, SHOVE

TEAMS = "dominoes(seats=4)"
HERE = "tests.baselines.arena.test_terms"


def is_unlucky(obs):
    """In about one position of 25."""
    return int(obs["observation"] @ np.arange(len(obs["observation"])) * 16) % 101 < 4


def sometimes_waits(obs, rng):
    return 0 if is_unlucky(obs) else lowest(obs, rng)


class SometimesRaises:
    def act(self, obs, rng):
        if is_unlucky(obs):
            raise KeyError("unlucky")
        return lowest(obs, rng)


class SometimesRaisesInABatch(SometimesRaises):
    def act_batch(self, obs, rng):
        return [self.act(dict(zip(obs, row, strict=True)), rng) for row in zip(*obs.values(), strict=True)]


@pytest.mark.parametrize(
    ("policy", "kind"),
    [(sometimes_waits, "illegal_moves"), (SometimesRaises, "errors"), (SometimesRaisesInABatch, "errors")],
)
def test_a_fault_loses_its_own_game_at_the_worst_score_and_no_other(policy, kind):
    with pytest.raises(PolicyError):
        evaluate("dominoes", policy, highest, 40)
    result = evaluate("dominoes", policy, highest, 40, on_illegal="forfeit")
    clean, lost = evaluate("dominoes", lowest, highest, 40), result.outcomes["forfeited"]
    assert 0 < lost.sum() == result.forfeits == getattr(result.conduct["policy"], kind) < 60
    assert result.conduct["opponent"].forfeits == 0
    assert np.array_equal(result.outcomes["points"][~lost], clean.outcomes["points"][~lost])
    assert not result.outcomes["win_share"][lost].any()
    assert result.outcomes["points"][lost].max() <= clean.outcomes["points"].min()
    assert f"forfeited {result.forfeits} games" in str(result)
    assert f"forfeited {result.forfeits} games" in result._repr_html_()


@pytest.mark.parametrize(("spec", "terms"), [(RELAY, {}), (SHOVE, {}), (SHOVE, {"all_in_equity": True})])
def test_a_forfeit_gets_the_least_of_a_shared_score_or_of_net_points(spec, terms):
    result = evaluate(spec, lambda obs, rng: 0, lowest, 3, on_illegal="forfeit", **terms)
    lost, least = result.outcomes["forfeited"], seatview.load(spec).rules_record.least_points
    assert lost.any()
    assert (result.outcomes["points"][lost] == least).all()


def test_terms_that_are_never_broken_change_no_figure_and_the_defaults_add_no_key():
    usual = evaluate("dominoes", "heuristic", "random", 30).to_dict()
    strict = evaluate("dominoes", "heuristic", "random", 30, on_illegal="forfeit", timeout=60).to_dict()
    assert usual.items() < strict.items()
    assert strict.keys() - usual.keys() == {"partner", "on_illegal", "timeout", "conduct"}


@pytest.mark.parametrize("is_busy", [False, True])
def test_a_move_that_never_comes_raises_or_loses_that_game(is_busy):
    over, calls = threading.Event(), []

    def stalls_once(obs, rng):
        calls.append(1)
        if len(calls) == 3:
            while not over.wait(0 if is_busy else None):
                pass
        return lowest(obs, rng)

    try:
        with pytest.raises(PolicyError, match=r"stalls_once made no move within the timeout of 1 s.*deal \d"):
            evaluate("leduc_poker", stalls_once, lowest, 6, timeout=1)
        calls.clear()
        result = evaluate("leduc_poker", stalls_once, lowest, 6, timeout=1, on_illegal="forfeit")
    finally:
        over.set()
    assert (result.timeouts, result.forfeits, result.outcomes["forfeited"].sum()) == (1, 1, 1)


def test_forfeits_are_the_same_on_any_workers_and_show_in_replays(tmp_path):
    def play(**where):
        return evaluate("dominoes", sometimes_waits, "random", 300, on_illegal="forfeit", **where)

    with ProcessPoolExecutor(1) as pool:
        assert (result := play(workers=2)) == play(executor=pool)
    few = evaluate("dominoes", sometimes_waits, "random", 9, on_illegal="forfeit", replays=tmp_path)
    forfeits = [
        [seatview.load_replay(tmp_path / f"deal-{n}-side-{k}.json").forfeit != () for k in (0, 1)]
        for n in range(9)
    ]
    assert few.forfeits
    assert np.array_equal(forfeits, few.outcomes["forfeited"])
    assert result.forfeits > few.forfeits


def test_a_tournament_counts_forfeits_by_name_and_keeps_them_in_its_folder(tmp_path):
    def play(**terms):
        return tournament("dominoes", ["random", sometimes_waits, lowest], 20, out=tmp_path, **terms)

    result = play(on_illegal="forfeit")
    pairs = ("random", sometimes_waits), (sometimes_waits, lowest)
    alone = [evaluate("dominoes", *pair, 20, on_illegal="forfeit") for pair in pairs]
    assert result.conduct["sometimes_waits"].forfeits == alone[0].forfeits + alone[1].forfeits > 0
    assert (result.failures, result.win_share[1][2]) == ([], alone[1].win_share)
    assert "sometimes_waits forfeited" in str(result)
    assert "sometimes_waits forfeited" in result.to_html()
    assert play(on_illegal="forfeit") == result
    assert len(play().failures) == 2


@pytest.mark.parametrize("game", [TEAMS, "hokm"])
def test_beside_a_partner_the_policy_takes_each_seat_in_turn(game, tmp_path):
    result = evaluate(game, lowest, "random", 2, partner=highest, replays=tmp_path)
    assert (result.games, result.partner, result.par, result.outcomes["points"].shape) == (
        8,
        "highest",
        0.5,
        (2, 4),
    )
    for seat in range(4):
        replay = seatview.load_replay(tmp_path / f"deal-1-seat-{seat}.json")
        assert np.roll(replay.players, -seat).tolist() == ["lowest", "random", "highest", "random"]
        world, choices = replay.first_world(), {seat: min, (seat + 2) % 4: max}
        for action in replay.actions:
            mover = world.to_move
            assert mover not in choices or action == choices[mover](world.view(mover).legal_actions())
            world.step(action)
        scores = world.tables.states["scores"][0]
        assert result.outcomes["points"][1, seat] == scores[seat % 2] - scores[1 - seat % 2]


def test_a_policy_beside_a_copy_of_itself_scores_as_it_does_without_a_partner():
    beside, alone = (evaluate(TEAMS, lowest, highest, 30, partner=each) for each in (lowest, None))
    assert (beside.win_share, beside.points) == (alone.win_share, alone.points)


def test_in_a_cooperative_game_the_partner_takes_the_other_seats():
    expected = evaluate("hanabi", "heuristic", "cautious", 10)
    for opponent in None, "heuristic":
        result = evaluate("hanabi", "heuristic", opponent, 10, partner="cautious")
        assert (result.points, result.partner) == (expected.points, "cautious")
    assert expected.outcomes["points"].mean() == pytest.approx(expected.points)
    compared = compare("hanabi", "heuristic", "random", deals=10, partner="cautious")
    assert compared.points == compare("hanabi", "heuristic", "random", "cautious", 10).points
    matrix = tournament("hanabi", ["heuristic", "random"], 10, partner="cautious")
    assert (matrix.policies[2], matrix.points[0][2]) == ("cautious", expected.points)
    assert tournament("hanabi", ["heuristic", "cautious"], 2, partner="cautious").policies[2:] == []


def test_two_policies_beside_one_partner_meet_on_equal_terms(tmp_path):
    assert compare(TEAMS, lowest, lowest, deals=20, partner="random").points.ci == (0, 0)
    compared = compare(TEAMS, "heuristic", "heaviest", deals=20, partner="random")
    tournament(TEAMS, ["heuristic", "heaviest"], 20, partner=lowest, out=tmp_path)
    result = tournament(TEAMS, ["heuristic", "heaviest"], 20, partner="random", out=tmp_path)
    assert (result.points[0][1], result.games, compared.games) == (compared.points.mean, 80, 80)
    assert result.win_share[0][1] - result.win_share[1][0] == pytest.approx(compared.wins.mean)


def test_a_partners_fault_is_its_own(cli):
    partner = f"{HERE}:sometimes_waits"
    (failure,) = tournament(TEAMS, ["random", "heaviest"], 20, partner=partner).failures
    assert failure.policy == partner
    assert cli(*shlex.split(failure.reproduce)[1:])[::2] == (2, f"seatview: {failure.error}\n")
    conduct = evaluate(TEAMS, "random", "heaviest", 20, partner=partner, on_illegal="forfeit").conduct
    assert conduct["partner"].forfeits > conduct["policy"].forfeits == 0


@pytest.mark.parametrize(
    ("game", "seatings"), [("dominoes", 2), ("liars_dice(seats=3)", 3), ("leduc_poker", 2)]
)
def test_the_figures_are_the_means_of_the_outcomes(game, seatings):
    result = evaluate(game, "heuristic", "random", 300)
    for name in "win_share", "points":
        assert result.outcomes[name].shape == (300, seatings)
        assert result.outcomes[name].mean() == pytest.approx(getattr(result, name))
    for others in None, lowest:
        compared = compare(game, "heuristic", "random", others, 40)
        assert compared.outcomes["points"].shape == (40, compared.games // 40)
        assert compared.outcomes["points"].mean() == pytest.approx(compared.points.mean)
        assert compared.outcomes["win_share"].mean() == pytest.approx(compared.wins.mean)
    by_pair = tournament(game, ["heuristic", "random"], 300).outcomes["points"]
    assert by_pair["heuristic", "random"] == pytest.approx(result.outcomes["points"].mean(axis=1))


@pytest.mark.parametrize(("command", "rows"), [("eval", 20), ("compare", 20), ("tournament", 10)])
def test_the_commands_take_the_terms_and_write_the_outcomes(command, rows, cli, tmp_path):
    terms = "--partner", "random", "--on-illegal", "forfeit", "--timeout", 30, "--concurrency", 2
    files = "--out", tmp_path / "out", "--outcomes", (file := tmp_path / "out" / "deals.csv")
    status, out, _ = cli(
        command, TEAMS, f"{HERE}:sometimes_waits", "heaviest", "--deals", 5, *terms, *files, "--json"
    )
    result = json.loads(out)
    assert (status, result["partner"], result["on_illegal"], result["timeout"]) == (
        0,
        "random",
        "forfeit",
        30,
    )
    assert sum(each["forfeits"] for each in result["conduct"].values()) > 0
    points = [float(row["points"]) for row in csv.DictReader(file.read_text().splitlines())]
    assert len(points) == rows
    assert np.mean(points[:5] if rows == 10 else points) == pytest.approx(
        np.ravel(result["points"])[int(rows == 10)]
    )


def test_a_game_of_your_own_keeps_an_option_that_has_the_name_of_a_term():
    class Rules(core.BaseRules):
        timeout: Annotated[int, core.Whole(1, 1, 9, "An option of the game's own.")]

    class State(core.BaseState):
        rules: Rules

    class View(core.BaseView):
        rules: Rules

    spec = replace(PENNIES, name="timed", Rules=Rules, State=State, View=View)
    game, terms = read_terms(spec, {}, Terms(timeout=3, concurrency=2))
    assert (game.rules.timeout, terms) == (3, Terms(concurrency=2))


@pytest.mark.parametrize(
    ("game", "terms", "complaint"),
    [
        ("dominoes", {"partner": "random"}, "has no teams"),
        ("dominoes", {"on_illegal": "ignore"}, "on_illegal"),
        ("dominoes", {"timeout": 0}, "timeout"),
        ("dominoes", {"timeout": float("nan")}, "timeout"),
        ("dominoes", {"opponent": None}, "needs an opponent"),
        (TEAMS, {"partner": "randum"}, "Did you mean random"),
    ],
)
def test_a_mistake_in_the_terms_is_named(game, terms, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        evaluate(game, "random", **{"opponent": "random", **terms})
