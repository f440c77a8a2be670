"""What `solve` finds: published values, OpenSpiel's iterates, and a plain reference's."""

from collections import defaultdict

import numpy as np
import pyspiel
import pytest

import seatview
from seatview.errors import InvalidInput, Unsupported
from seatview_baselines import exploitability, solve
from seatview_baselines.solvers import tree
from tests.pennies import PAYOFFS, PENNIES
from tests.toys import DICE, HOARD

ALGORITHMS = "cfr", "cfr+", "dcfr", "pcfr+"


def exact(solution):
    """Its exploitability, checked against that of its policy and against the run's own last measure."""
    assert solution.exploitability == exploitability(solution.game, solution.policy).exploitability
    if len(solution.progress["checks"]) == len(solution.curve):
        assert solution.progress["checks"][-1] == pytest.approx(solution.exploitability, abs=1e-12)
    return solution.exploitability


@pytest.mark.parametrize(
    ("game", "value", "target", "states"),
    [
        ("kuhn_poker", -1 / 18, 1e-6, 12),
        ("leduc_poker", -0.085606424, 1e-5, 936),
        ("liars_dice(dice=1)", -7 / 258, 1e-4, 24_576),
    ],
)
def test_the_values_are_the_published_ones(game, value, target, states):
    solution = solve(game, "dcfr", target=target)
    assert exact(solution) <= target < solution.curve[-2][1]
    assert solution.value == pytest.approx(value, abs=target / 5)
    assert solution.information_states == states


@pytest.mark.parametrize(("algorithm", "peer"), [("cfr", pyspiel.CFRSolver), ("cfr+", pyspiel.CFRPlusSolver)])
@pytest.mark.parametrize(
    ("game", "theirs", "iterations"),
    [
        ("kuhn_poker", "kuhn_poker", 200),
        ("leduc_poker", "leduc_poker", 12),
        ("liars_dice(dice=1, faces=3)", "liars_dice(dice_sides=3)", 12),
    ],
)
def test_it_follows_openspiel_iteration_for_iteration(algorithm, peer, game, theirs, iterations):
    curve, theirs = dict(solve(game, algorithm, iterations=iterations).curve), pyspiel.load_game(theirs)
    solver = peer(theirs)
    for iteration in range(1, iterations + 1):
        solver.evaluate_and_update_policy()
        if iteration <= 12 or iteration == iterations:
            expected = pyspiel.exploitability(theirs, solver.average_policy())
            assert curve[iteration] == pytest.approx(expected, abs=1e-9), iteration


def test_leduc_after_a_thousand_iterations():
    """The figures are OpenSpiel's. CFR+ magnifies rounding, so it takes the same sums in the same order."""
    assert round(solve("leduc_poker", "cfr").exploitability, 6) == 0.011818
    assert solve("leduc_poker", iterations=100).exploitability == pytest.approx(0.013415995, abs=1e-9)
    assert round(solve("leduc_poker").exploitability, 6) == 0.000257


def plain_cfr(game, algorithm, iterations):
    """The average strategy by information state, from a recursion over `game.root()`."""
    regrets, latest, sums = (defaultdict(float) for _ in range(3))

    def strategy(key, count):
        weights = np.maximum(np.zeros(count) + regrets[key] + (algorithm == "pcfr+") * latest[key], 0)
        return weights / weights.sum() if weights.any() else np.full(count, 1 / count)

    def walk(node, seat, own, others, found, plans):
        if node.done:
            return node.returns[seat]
        if node.is_chance:
            outcomes = node.chance_outcomes()
            return sum(
                p * walk(node.child(each), seat, own, others * p, found, plans) for each, p in outcomes
            )
        actions, mine = node.legal_actions(), node.to_move == seat
        probs = strategy(node.key(), len(actions))
        reaches = [(own * p, others) if mine else (own, others * p) for p in probs]
        values = np.array(
            [walk(node.child(a), seat, *r, found, plans) for a, r in zip(actions, reaches, strict=True)]
        )
        if mine:
            found[node.key()] += others * (values - probs @ values)
            plans[node.key()] = own * probs
        return probs @ values

    for t in range(1, iterations + 1):
        for seat in range(2):
            walk(game.root(), seat, 1.0, 1.0, found := defaultdict(float), plans := {})
            for key, regret in found.items():
                total, latest[key] = regrets[key] + regret, regret
                kept = (t**1.5 / (t**1.5 + 1), 0.5) if algorithm == "dcfr" else (1, 0)
                regrets[key] = total * np.where(total > 0, *kept)
                sums[key] += t**2 * plans[key]
    return {key: weights / weights.sum() for key, weights in sums.items()}


@pytest.mark.parametrize("algorithm", ["dcfr", "pcfr+"])
@pytest.mark.parametrize(("name", "iterations"), [("kuhn_poker", 30), ("leduc_poker", 3)])
def test_it_follows_a_plain_reference(algorithm, name, iterations):
    game = seatview.load(name)
    expected, policy = (
        plain_cfr(game, algorithm, iterations),
        solve(game, algorithm, iterations=iterations).policy,
    )
    assert len(policy.chances) == len(expected)
    for observation, mask, chances in zip(*policy.obs.values(), policy.chances, strict=True):
        assert chances[mask != 0] == pytest.approx(expected[game.key(observation)], abs=1e-9)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_outside_game_with_chance_in_mid_deal(algorithm):
    """A roll wins 3 once in three, and else loses 1, so the first seat takes it."""
    solution = solve(DICE, algorithm, target=1e-4, reward="points")
    assert exact(solution) <= 1e-4
    assert solution.value == pytest.approx(1 / 3, abs=2e-4)


@pytest.mark.parametrize("bids", ["shown", "hidden"])
def test_seats_that_are_equals_share_one_policy(bids):
    solution = solve("goofspiel", cards=4, bids=bids, target=1e-3)
    assert exact(solution) <= 1e-3
    assert (solution.value, solution.floor) == (pytest.approx(0, abs=1e-12), None)


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"shows": "seat"}, 1 / 7),
        ({"shows": "seat", "drawn": True}, 0),
        ({"shows": "turn", "drawn": True, "opener_matches": True}, 1 / 7),
        # Nobody knows who opens, so to the seats the game is symmetric, and both choose heads.
        ({"drawn": True, "opener_matches": True}, PAYOFFS[0, 0]),
    ],
)
def test_a_seat_is_told_no_more_than_its_view_shows(options, value):
    solution = solve(PENNIES, target=1e-4, iterations=100_000, **options)
    assert (exact(solution) <= 1e-4, solution.floor) == (True, None)
    assert solution.value == pytest.approx(value, abs=0.005)
    assert "tell them apart" not in str(solution)


@pytest.mark.parametrize("options", [{}, {"drawn": True}, {"shows": "turn", "drawn": True}])
def test_seats_that_cannot_tell_their_roles_apart_get_the_least_exploitable_policy(options, tmp_path):
    mixes = np.linspace([0, 1], [1, 0], 7001)
    least = (((mixes @ PAYOFFS.T).max(axis=1) - (mixes @ PAYOFFS).min(axis=1)) / 2).min()
    solution = solve(PENNIES, target=1e-4, iterations=100_000, out=tmp_path, **options)
    assert 0.05 < least - 1e-4 <= solution.floor <= least + 1e-12
    assert least - 1e-12 <= exact(solution) <= least + 1e-4
    assert "views do not always tell them apart" in str(solution)
    assert "The target of 0.0001 is not reached" in str(solution)
    assert solution.load(tmp_path, solution.game).floor == solution.floor


def test_it_stops_at_the_first_limit_that_it_meets():
    assert solve("kuhn_poker").iterations == 1000
    assert solve("kuhn_poker", iterations=1e2, target=1e-9, minutes=5).iterations == 100
    assert solve("kuhn_poker", iterations=100, target=0.1).iterations < 10
    timed = solve("kuhn_poker", minutes=0.0005, iterations=10**11)
    assert (timed.seconds >= 0.03, timed.iterations < 10**11) == (True, True)


@pytest.mark.parametrize(
    ("typed", "meant"), [(" CFR+ ", "cfr+"), ("cfr-plus", "cfr+"), ("PCFR_plus", "pcfr+")]
)
def test_an_algorithm_may_be_typed_loosely(typed, meant):
    assert solve("kuhn_poker", typed, iterations=1).algorithm == meant


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"algorithm": "mccfr"}, "Unknown algorithm 'mccfr'.*cfr, cfr\\+, dcfr, pcfr\\+"),
        ({"algorithm": 1000}, "Unknown algorithm 1000"),
        ({"iterations": 0}, "iterations must be"),
        ({"iterations": 2.5}, "iterations must be"),
        ({"minutes": -1}, "minutes must be"),
        ({"target": 0}, "target must be"),
        ({"target": float("nan")}, "target must be"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        solve("kuhn_poker", **arguments)


@pytest.mark.parametrize(
    ("game", "options", "reason"),
    [
        ("dominoes", {}, "more than 200,000 ways. If it has options"),
        ("liars_dice", {}, "more than 10,000 deals. If it has options"),
        ("liars_dice", {"dice": 2}, "more than 20,000,000 positions. If it has options"),
        ("phantom_ttt", {}, "more than 20,000,000 positions"),
        ("goofspiel", {"cards": 7, "prizes": "descending"}, "more than 20,000,000 positions"),
        ("liars_dice", {"dice": 1, "match": True}, "a match .* match=False"),
        ("liars_dice", {"dice": 1, "seats": 3}, "3 seats, not two. CFR needs"),
        (HOARD, {"sides": 1}, "cooperative.* CFR needs"),
        (HOARD, {"sides": 2}, "forgets.* CFR needs"),
    ],
)
def test_an_unsuitable_game_is_refused_before_any_walk(game, options, reason, tmp_path, monkeypatch):
    monkeypatch.delattr(tree._Walk, "explore")
    with pytest.raises(Unsupported, match=f"^Cannot solve .*{reason}.*seatview train") as refusal:
        solve(game, out=tmp_path / "run", **options)
    assert "--minutes" not in str(refusal.value)
    assert not (tmp_path / "run").exists()


def test_an_estimate_refuses_no_tree_that_just_fits(monkeypatch):
    game = "liars_dice(dice=1, faces=5)"
    positions = 2 * 5 * 5 * (2 * 2**10 - 2)  # by opener and dice: each rising run of ten bids, and its call
    monkeypatch.setattr(tree, "MAX_POSITIONS", positions)
    assert solve(game, iterations=1).information_states == 5 * 2**10
    monkeypatch.setattr(tree, "MAX_POSITIONS", positions - 1)
    with pytest.raises(Unsupported, match="positions"):
        solve(game)
