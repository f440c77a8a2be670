"""Bots for dominoes."""

from typing import Annotated

import numpy as np

from seatview.core import Record, copy, kernel, local, local_array
from seatview.core.base import MAX_ACTIONS, Moves
from seatview.core.bits import bit, count, has, without
from seatview.core.options import OneOf, Switch, Whole
from seatview.core.rng import Rng, shuffle
from seatview.engine.game import Game
from seatview.engine.kernels import kernels
from seatview.games.dominoes import SPEC
from seatview.games.dominoes.actions import END_OF, PLAY, TILE_OF
from seatview.games.dominoes.rules import HAND, RESERVE, State, join, offer_moves, step
from seatview.games.dominoes.tiles import HIGH, LOW, NUMBERS, PIPS, SHOWING, pips_in, showing_any
from seatview.games.dominoes.view import View
from seatview_baselines.bot import NO_MOVE, Baselines, BotSpec, NoParams, Solver, best_index
from seatview_baselines.bots.dominoes.expert import EXPERT
from seatview_baselines.bots.dominoes.retrace import retrace
from seatview_baselines.search.alphabeta import MAX_PLIES, alpha_beta, exact_value
from seatview_baselines.search.pimc import MAX_SAMPLES

imagine = kernels(SPEC).imagine


@kernel
def heaviest(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    weights = local_array(np.float64, MAX_ACTIONS)
    for index in range(moves.count):
        weights[index] = PIPS[TILE_OF[moves.actions[index]]]
    return moves.actions[best_index(weights, moves.count, rng)]


# What the heuristic prizes, in pips.
DOUBLE = 6.0  # a double fits one number only, so it is the hardest tile to be rid of
NUMBER_KEPT = 2.0
REPLY_KEPT = 3.0
END_DENIED = 6.0


@kernel
def heuristic(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    merits = local_array(np.float64, MAX_ACTIONS)
    for index in range(moves.count):
        merits[index] = _merit(view, moves.actions[index])
    return moves.actions[best_index(merits, moves.count, rng)]


@kernel
def _merit(view: View, action: int) -> float:
    tile, ends = TILE_OF[action], local_array(np.int16, 2)
    if action < PLAY:
        ends[0], ends[1] = LOW[tile], HIGH[tile]
    else:
        ends[0], ends[1] = view.ends[0], view.ends[1]
        join(ends, tile, END_OF[action])
    left, open_ends = without(view.hand, tile), bit(ends[0]) | bit(ends[1])

    merit = (
        PIPS[tile] + DOUBLE * (LOW[tile] == HIGH[tile]) + REPLY_KEPT * count(left & showing_any(open_ends))
    )
    for number in range(NUMBERS):
        merit += NUMBER_KEPT * (left & SHOWING[number] != 0)
    for end in ends:
        merit += END_DENIED * has(view.stuck_on[1], end)
        merit -= END_DENIED / 2 * has(view.stuck_on[2], end)  # the partner, if there is one
    return merit


@kernel
def _moves_in(world: State, moves: Moves) -> None:
    offer_moves(world.rules, world.deals, world.hands[world.to_move], world.ends, world.stock_count, moves)


class ClassicParams(Record):
    samples: Annotated[int, Whole(30, 1, MAX_SAMPLES, "Hands guessed for the opponent.")]
    depth: Annotated[int, Whole(6, 1, MAX_PLIES, "Plies searched in each, a pass being one.")]
    memory: Annotated[bool, Switch(False, "Guess only hands that fit the opponent's passes.")]
    ties: Annotated[int, OneOf(("per_move", "per_sample"), "How often the order that breaks ties is drawn.")]


PER_MOVE, PER_SAMPLE = range(2)
GOING_OUT = 10_000.0
BLOCKED = 5_000.0
MOBILITY = 0.5


@kernel
def _classic_worth(world: State, _: bool) -> float:
    lead = pips_in(world.hands[1]) - pips_in(world.hands[0])
    if world.hands[0] == 0 or world.hands[1] == 0:
        return GOING_OUT if world.hands[0] == 0 else -GOING_OUT
    if world.deal_over:
        return BLOCKED * np.sign(lead)
    open_moves = count(world.hands[0] & SHOWING[world.ends[0]])
    if world.ends[1] != world.ends[0]:
        open_moves += count(world.hands[0] & SHOWING[world.ends[1]])
    return lead + MOBILITY * open_moves


_classic_search = alpha_beta(SPEC, _moves_in, _classic_worth)


@kernel
def classic_pimc(view: View, moves: Moves, params: ClassicParams, rng: Rng) -> int:
    recalled, guess, world = local(View), local(State), local(State)
    copy(recalled, view)
    if not params.memory:
        recalled.passed_after[1] = recalled.forced_opening = False
    order, votes = local_array(np.int64, MAX_ACTIONS), local_array(np.float64, MAX_ACTIONS)
    for index in range(moves.count):
        order[index], votes[index] = index, 0.0
    for sample in range(params.samples):
        if not imagine(recalled, rng, guess):
            return NO_MOVE
        if sample == 0 or params.ties == PER_SAMPLE:
            shuffle(rng, order, moves.count)  # a tie goes to the move that comes first
        best, choice = -GOING_OUT, order[0]
        for place in range(moves.count):
            copy(world, guess)
            step(world, moves.actions[order[place]])
            worth = _classic_search(world, params.depth - 1, best, GOING_OUT, False)
            if worth > best:
                best, choice = worth, order[place]
            if best == GOING_OUT:
                break
        votes[choice] += 1.0
    return moves.actions[best_index(votes, moves.count, rng)]


def _classic_limits(game: Game) -> str | None:
    return "it is for two seats without drawing." if game.num_seats > 2 or game.rules.draw else None


@kernel
def _is_small(world: State) -> bool:
    """No more tiles than two seats start with, and none to be drawn, fit well within MAX_PLIES."""
    held = count(world.hands[0] | world.hands[1] | world.hands[2] | world.hands[3])
    return held <= 2 * HAND and not (world.rules.draw and world.stock_count > RESERVE)


_solve = exact_value(SPEC, _moves_in)

BASELINES = Baselines(
    bots={
        "heaviest": BotSpec("Plays the legal tile with the most pips.", heaviest),
        "heuristic": BotSpec(
            "Sheds weight and doubles, keeps variety, and leaves ends passed on.", heuristic
        ),
        "classic_pimc": BotSpec(
            "Guessed hands vote after a shallow alpha-beta search. It forgets passes.",
            classic_pimc,
            ClassicParams,
            cannot_play=_classic_limits,
        ),
    },
    solver=Solver(_is_small, _solve),
    expert=EXPERT,
    retrace=retrace,
    search_defaults={
        "pimc": {"samples": 200},
        "search": {"budget": 20_000, "samples": 4000, "margin": 0.5, "doubt": 0.01, "step": 1000},
    },
)
