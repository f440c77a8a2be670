"""The layers, the equilibrium, the estimate and the explanation, on matrices that are worked out on paper."""

import json
from collections import Counter

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import chisquare

import seatview
import seatview_baselines as baselines
from seatview.core import driver
from seatview_baselines.search.prediction.matrix import equilibrium
from tests.matrix_game import MATRICES, bot, sit
from tests.table import deal, playing, stacked

# The best moves of the row and of the column, at layers 0 to 3.
LAYERS = {
    # The worst cases are 0, -2, -3 for the row and 3, 2, 4 for the column. Then each counters the other.
    "ladder": ("a b c a", "b c a b"),
    # Nobody leaves a saddle point.
    "saddle": ("a a a a", "b b b b"),
    # The row's worst cases tie at -1, and a has the better mean. The column's are 2 and 1.
    "pennies": ("a b b a", "b b a a"),
    # Everything ties, at every layer.
    "rock": ("abc abc abc abc", "abc abc abc abc"),
    # Rows a and b tie in the worst case and against column a, but b is never worse.
    "dominated": ("b b b b", "a a a a"),
    # The columns tie. Row c is the best reply to neither alone, but it is to half of each.
    "hedge": ("c c c c", "ab ab ab ab"),
    # The rows' sums are equal on paper, and differ as floats.
    "tenths": ("ab ab ab ab", "b abc abc abc"),
}


def why(table, name="yomi", seat=0, **options):
    return bot(table, name, **options).explain(table.obs(seat), np.random.default_rng(0))


def played(table, policy, seat=0, times=600):
    actions = policy.act_batch(stacked([table.obs(seat)] * times), np.random.default_rng(0))
    return Counter(map(table.game.action_name, actions))


def assert_drawn_from(counts, chances):
    assert counts.keys() == chances.keys()
    expected = [counts.total() * chances[move] for move in counts]
    assert len(counts) == 1 or chisquare(list(counts.values()), expected).pvalue > 1e-4


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("matrix", LAYERS)
def test_each_layer_plays_its_best_moves_and_tied_ones_alike(matrix, seat):
    table, layers = sit(matrix), LAYERS[matrix][seat].split()
    assert ["".join(choice.best) for choice in why(table, seat=seat, layers=3).layers] == layers
    for layer, best in enumerate(layers):
        counts = played(table, bot(table, "yomi", layer=layer), seat)
        assert_drawn_from(counts, dict.fromkeys(best, 1 / len(best)))
    assert played(table, bot(table, "maximin"), seat) == played(table, bot(table, "yomi", layer=0), seat)


@pytest.mark.parametrize(
    ("matrix", "seat", "mix"),
    [
        ("saddle", 0, {"a": 1}),
        ("saddle", 1, {"b": 1}),
        ("pennies", 0, {"a": 2 / 5, "b": 3 / 5}),
        ("rock", 0, {"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}),
        ("stakes", 1, {"a": 1 / 2, "b": 1 / 3, "c": 1 / 6}),
        ("hedge", 0, {"c": 1}),
    ],
)
def test_nash_plays_the_equilibrium(matrix, seat, mix):
    table = sit(matrix)
    assert why(table, "nash", seat).equilibrium == pytest.approx(mix)
    assert_drawn_from(played(table, bot(table, "nash"), seat), mix)


@driver
def solve(matrix, moves, answers, tableau, mix):
    return equilibrium(matrix, moves, answers, tableau, mix)


@pytest.mark.parametrize("values", [1, 2, 3, 1000])
def test_the_equilibrium_has_the_value_that_a_linear_program_gives(values):
    """Few values make for many ties, on which a simplex method can go round in circles."""
    rng = np.random.default_rng(values)
    for _ in range(60):
        rows, columns = (1 + rng.choice(13, rng.integers(1, 14), replace=False) for _ in range(2))
        matrix, mix = rng.integers(values, size=(14, 14)) - 1.0, np.ones(14)
        value = solve(matrix, (1 << rows).sum(), (1 << columns).sum(), np.empty((14, 14)), mix)
        used = matrix[np.ix_(rows, columns)]
        weights = linprog(np.ones(len(rows)), -(used + 2).T, -np.ones(len(columns)))
        assert value == pytest.approx(1 / weights.fun - 2, abs=1e-6)
        assert (mix[rows] @ used).min() == pytest.approx(value, abs=1e-6)
        assert mix.min() >= 0
        assert mix.sum() == pytest.approx(1) == mix[rows].sum()


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_each_later_turn_adds_its_equilibrium_value(depth):
    """Pennies is worth 1/5 to the row. A seat that saw the other's move would make it -1 or +1."""
    table, payoffs = sit("pennies"), np.array(MATRICES["pennies"]) + (depth - 1) / 5
    assert why(table, depth=depth).matrix == pytest.approx(payoffs)
    assert why(table, seat=1, depth=depth).matrix == pytest.approx(-payoffs.T)


def test_the_look_ahead_stops_at_the_end_of_the_game():
    table = sit("pennies").play(*"ab" * 5)
    assert why(table, depth=3).matrix == pytest.approx(np.array(MATRICES["pennies"]) - 5)


@pytest.mark.parametrize(
    ("answers", "odds"),
    [
        ("", (1, 1, 1, 1)),
        ("b", (28, 1, 1, 10)),
        ("c", (1, 28, 1, 10)),
        ("cc", (1, 784, 1, 100)),
        ("abc", (28, 28, 28, 1000)),
    ],
)
def test_the_estimate_follows_bayes_rule(answers, odds):
    """A layer makes its move 28 times in 30 and each other move once. A foe at none makes each 10 times."""
    table = sit("ladder").play(*(move for answer in answers for move in ("a", answer)))
    estimate = why(table, layers=3).estimate
    assert list(estimate) == ["layer 0", "layer 1", "layer 2", "none"]
    assert list(estimate.values()) == pytest.approx(np.divide(odds, sum(odds)))


def test_a_tied_move_is_weaker_evidence():
    """Column b is the safest, and one of three that tie at layer 1: 28 in 30 against 10."""
    estimate = why(sit("tenths").play("a", "b"), layers=2).estimate
    assert list(estimate.values()) == pytest.approx([28 / 48, 10 / 48, 10 / 48])


@pytest.mark.parametrize(
    ("safety", "chances"),
    [
        (0.1, (10 / 40, 28 / 40, 1 / 40, 1 / 40)),
        (0.4, (20 / 50, 28 / 50, 1 / 50, 1 / 50)),
        (1.0, (1, 0, 0, 0)),
    ],
)
def test_adaptive_yomi_plays_one_layer_above_its_estimate_and_else_safely(safety, chances):
    table, options = sit("ladder").play("a", "b"), {"layers": 3, "safety": safety}
    assert [choice.chance for choice in why(table, **options).layers] == pytest.approx(chances)
    moves = {"a": chances[0] + chances[3], "b": chances[1], "c": chances[2]}
    counts = played(table, bot(table, "yomi", **options), times=2000)
    assert_drawn_from(counts, {move: chance for move, chance in moves.items() if chance})


def test_the_explanation_shows_the_matrix_each_layers_move_and_the_estimate():
    explanation = why(sit("ladder").play("a", "c"), layer=2, layers=2)
    assert str(explanation).splitlines() == [
        "yomi(layer=2, layers=2) plays c, from layer 2.",
        "Payoffs of own moves (rows) against the foe's, 1 turn ahead, over 1 world:",
        "             a      b      c",
        "  a      +3.00  +1.00  +0.00",
        "  b      -2.00  +2.00  -1.00",
        "  c      -1.00  -3.00  +4.00",
        "Layer 0 (played 0%): a, the safest",
        "Layer 1 (played 0%): b, against b 100%",
        "Layer 2 (played 100%): c, against c 100%",
        "Equilibrium: a 46%, b 33%, c 21%",  # 11, 8 and 5 in 24 earn a half against every column
        "Estimate of the foe: layer 0 3%, layer 1 72%, none 26%",
    ]
    assert json.loads(json.dumps(explanation.to_dict()))["matrix"] == MATRICES["ladder"]


def test_the_explanation_names_ties():
    assert "(tied with " in str(why(sit("rock")))
    assert why(sit("hedge")).layers[1].expects == {"a": 0.5, "b": 0.5}


@pytest.mark.parametrize("game", ["duel", "goofspiel(cards=5)", "goofspiel(cards=6, bids=hidden)"])
@pytest.mark.parametrize("policy", ["maximin", "yomi(layer=2)", "yomi(layer=6, samples=3)", "yomi", "nash"])
def test_the_explanation_is_of_the_move_that_the_bot_makes(game, policy):
    env, predictor = seatview.env(game), baselines.load(policy, game)
    asked, acting = np.random.default_rng(1), np.random.default_rng(1)
    for _ in playing(env, 0):
        for obs in map(env.observe, env.agents):
            assert predictor.explain(obs, asked).action == predictor.act(obs, acting)


def test_a_seat_that_waits_still_has_an_estimate():
    table = sit("ladder").play(*"ac" * 6)
    explanation = why(table)
    assert (explanation.move, explanation.layer, explanation.matrix) == ("wait", None, [])
    assert explanation.estimate["layer 1"] > 0.99
    assert str(explanation).startswith("yomi plays wait.\nEstimate of the foe: ")


def test_an_explanation_takes_only_the_observations_own_mask():
    obs = deal("duel").obs()
    obs["action_mask"][1] = 0
    with pytest.raises(seatview.InvalidInput, match="mask does not belong"):
        baselines.load("yomi", "duel").explain(obs, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("policy", "game", "message"),
    [
        ("yomi(layer=9)", "duel", "adaptive or a whole number from 0 to 8"),
        ("yomi(layer=-1)", "duel", "adaptive or a whole number from 0 to 8"),
        ("nash(depth=4)", "duel", "from 1 to 3"),
        ("maximin(layer=1)", "duel", "layer"),
        ("yomi", "dominoes", "yomi"),
    ],
)
def test_a_bad_option_or_a_game_of_turns_is_refused(policy, game, message):
    with pytest.raises(seatview.SeatviewError, match=message):
        baselines.load(policy, game)
