"""Lopsided matching pennies, from outside the package, whose options decide what a seat knows of its role."""

from typing import Annotated

import numpy as np

from seatview import core
from seatview.core import Array, array, below, kernel, stream

PAYOFFS = np.array([[3, -1], [-2, 1]])  # to the matcher, by its coin and the other's
NOTHING, SEAT, TURN = range(3)


class Rules(core.BaseRules):
    shows: Annotated[int, core.OneOf(("nothing", "seat", "turn"), "What a seat knows of itself.")]
    drawn: Annotated[bool, core.Switch(False, "Draw the seat that moves first.")]
    opener_matches: Annotated[bool, core.Switch(False, "The first mover is the matcher, and not seat 0.")]


class State(core.BaseState):
    rules: Rules
    opener: core.Small
    coins: Annotated[Array, array(np.int16, 2)]


class View(core.BaseView):
    rules: Rules
    on_turn: Annotated[bool, core.Flag(doc="It is this seat's turn.")]
    second: Annotated[bool, core.Flag(doc="It is seat 1, or it moves second, if that is shown.")]


@kernel
def deal(state):
    state.opener = state.to_move = below(stream(state, 0, 0), 2) if state.rules.drawn else 0


@kernel
def step(state, action):
    state.coins[state.to_move] = action - 1
    if state.to_move == state.opener:
        state.to_move = 1 - state.opener
        return
    matcher = state.opener if state.rules.opener_matches else 0
    payoff = PAYOFFS[state.coins[matcher], state.coins[1 - matcher]]
    core.award_deal(state, matcher if payoff > 0 else 1 - matcher, abs(payoff))


@kernel
def view(state, seat, view):
    view.on_turn = state.to_move == seat
    view.second = (
        seat == 1 if state.rules.shows == SEAT else state.rules.shows == TURN and seat != state.opener
    )


@kernel
def legal(view, moves):
    if view.on_turn:
        core.offer(moves, 1)
        core.offer(moves, 2)


PENNIES = core.GameSpec(
    name="pennies",
    defaults={"reward": "points"},
    State=State,
    View=View,
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=("heads", "tails"), points=(0, 3)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
)
