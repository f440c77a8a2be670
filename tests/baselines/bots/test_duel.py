"""Duel's heuristic and evaluation, and the searches with a hidden bench and a pending move."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver, kernel
from seatview.games.duel import SPEC
from seatview.games.duel.rules import AMBUSH, STRIKE, SWITCH
from seatview_baselines.bot import Baselines, Bot, BotSpec
from seatview_baselines.bots.duel.players import evaluation
from seatview_baselines.search.pimc import pimc
from tests.table import deal, turns

ELEMENTS = ("fire", "water", "grass")
honest_view = SPEC.view


@pytest.mark.parametrize(
    ("team", "moves"),
    [
        ("grass water fire", {"strike"}),
        ("water grass grass", {"strike"}),  # an even match-up is not a bad one
        ("fire water grass", {"switch 3"}),
        ("fire water fire", {"switch 2"}),
        ("fire grass grass", {"switch 2", "switch 3"}),
        ("fire fire fire", {"strike"}),
    ],
)
def test_against_water_the_heuristic_strikes_or_switches_out_of_a_bad_match_up(team, moves):
    assert deal("duel", team, "water").choices("heuristic") == moves


@pytest.mark.parametrize(("health", "move"), [(5, "strike"), (6, "switch 2")])
def test_the_heuristic_sends_in_no_creature_that_the_next_strike_would_fell(health, move):
    table = deal(f"duel(health={health})", "fire grass fire", "water")
    assert table.play("switch 2", "ambush", "switch 1", "strike").choices("heuristic") == {move}


@driver
def evaluate_first(states):
    return evaluation(states[0])


def worth(table, seat=0):
    return evaluate_first(table.game.sample_world(table.view(seat), np.random.default_rng(0)).tables.states)


def test_the_evaluation_counts_health_creatures_the_match_up_and_victory():
    assert worth(deal("duel", "fire", "fire")) == 0
    assert worth(deal("duel", "fire", "fire").play("strike", "ambush")) == 2
    assert worth(deal("duel(health=2)", "fire", "fire fire").play("strike", "ambush")) == 2 + 1.5
    assert worth(deal("duel", "water", "fire")) == pytest.approx(2 * (0.3 + 0.2 * 2))
    assert worth(deal("duel(turns=1)", "water", "fire").play("strike", "strike")) == 2 + 10


def test_what_is_good_for_one_seat_is_as_bad_for_the_other():
    game, rng = seatview.load("duel"), np.random.default_rng(0)
    for obs in turns(game, 200)[::2]:
        world = game.sample_world(game.decode(obs), rng)
        theirs = game.sample_world(world.view(1), rng)
        assert evaluate_first(world.tables.states) == pytest.approx(-evaluate_first(theirs.tables.states))


@pytest.mark.parametrize("depth", [1, 2])
def test_each_layer_reasons_from_the_foes_own_view_and_not_from_our_bench(depth):
    """Our bench changes our payoffs, but not what we expect of a foe that cannot see it."""
    bot = baselines.load("yomi", "duel", depth=depth)
    reasons = [
        bot.explain(deal("duel", ["fire", *bench], "water").obs(), np.random.default_rng(0))
        for bench in (("fire", "fire"), ("grass", "grass"))
    ]
    assert reasons[0].matrix != reasons[1].matrix
    assert reasons[0].layers[1].expects == pytest.approx(reasons[1].layers[1].expects)


def plain_layers(past):
    """The layers by their definition, over every bench that fits: (seat, teams, layer) to the best moves."""

    def table(teams):
        return deal("duel", *teams).play(*past)

    def fitting(seat, teams):
        shown = table(teams).view(seat).revealed[1]
        foes = product(*([element] if element else ELEMENTS for element in shown))
        return [(foe, teams[1]) if seat else (teams[0], foe) for foe in foes]

    @cache
    def payoffs(teams):
        moves = [list(map(start.game.action_name, start.view(s).legal_actions())) for s in (0, 1)]
        return moves, np.array([[worth(table(teams).play(a, b)) for b in moves[1]] for a in moves[0]])

    def highest(values, among):
        return [index for index in among if values[index] > max(values[among]) - 1e-9]

    @cache
    def best(seat, teams, layer):
        worlds = fitting(seat, teams)
        matrices = [-payoffs(world)[1].T if seat else payoffs(world)[1] for world in worlds]
        mean = np.mean(matrices, axis=0)
        values = mean.min(axis=1)
        if layer:
            replies = [best(1 - seat, world, layer - 1) for world in worlds]
            values = np.mean([m[:, r].mean(axis=1) for m, r in zip(matrices, replies, strict=True)], axis=0)
        return highest(mean.mean(axis=1), highest(values, list(range(len(mean)))))

    start = table((ELEMENTS, ELEMENTS))
    return lambda seat, teams, layer: [payoffs(teams)[0][seat][index] for index in best(seat, teams, layer)]


@pytest.mark.parametrize("past", [(), ("switch 2", "strike"), ("ambush", "switch 3", "switch 3", "strike")])
def test_the_layers_equal_their_definition_over_all_benches(past):
    bot, plain = baselines.load("yomi", "duel"), plain_layers(past)
    for teams in (
        (ELEMENTS, ("water", "fire", "fire")),
        (("fire", "water", "water"), ("water", "grass", "fire")),
    ):
        for seat in 0, 1:
            why = bot.explain(deal("duel", *teams).play(*past).obs(seat), np.random.default_rng(0))
            assert [choice.best for choice in why.layers] == [plain(seat, teams, k) for k in range(5)]


@pytest.mark.parametrize("layer", range(4))
def test_the_estimate_of_a_fixed_foe_improves(layer):
    env, rng = seatview.parallel_env("duel"), np.random.default_rng(0)
    yomi, foe = baselines.load("yomi", "duel"), baselines.load("yomi", "duel", layer=layer)
    chances = []
    for seed in range(40):
        seen, by_turn = env.reset(seed=seed)[0], []
        while len(by_turn) < 6:
            why = yomi.explain(seen["player_0"], rng)
            by_turn.append(why.estimate[f"layer {layer}"])
            seen = env.step({"player_0": why.action, "player_1": foe.act(seen["player_1"], rng)})[0]
        chances.append(by_turn)
    start, early, late = np.mean(chances, axis=0)[[0, 2, 5]]
    assert start == pytest.approx(1 / 5)
    assert start + 0.05 < early < late - 0.05


@kernel
def view_with_a_glimpse(state, seat, seen):
    honest_view(state, seat, seen)
    if seat == 1 and state.pending:
        seen.moves[1, state.turn] = state.pending


@kernel
def ambush_if_it_can_tell(view, moves, params, rng):
    return AMBUSH if view.moves[1, view.turn] >= SWITCH else STRIKE


def one_turn(spec):
    """Our strike earns -5 against a strike and +4 against an ambush; our switch to grass earns -4 and -6.

    So the equilibrium switches nine times in eleven, but against a foe that sees our move, strike is best.
    """
    game = seatview.load(spec, turns=1, health=30, strong=9, even=6, weak=4, ambush=6)
    return deal(game, "fire grass fire", "water")


FOES = [(SPEC, "switch 2"), (replace(SPEC, view=view_with_a_glimpse), "strike")]


@pytest.mark.parametrize(("spec", "move"), FOES, ids=["fair", "leaky"])
def test_the_foe_in_ismcts_does_not_answer_the_pending_move(spec, move):
    assert one_turn(spec).choices("ismcts(simulations=20000, objective=points)", 5) == {move}


@pytest.mark.parametrize(("spec", "move"), FOES, ids=["fair", "leaky"])
def test_the_foe_in_a_playout_does_not_answer_the_pending_move(spec, move):
    table, own = one_turn(spec), Baselines(playout_bot=BotSpec("", ambush_if_it_can_tell))
    assert table.choices(Bot(table.game, "pimc", pimc(spec, own), {"objective": "points"}), 5) == {move}
