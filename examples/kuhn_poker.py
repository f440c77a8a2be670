"""A game from outside the package that draws its first seat: Kuhn poker, under the name `kuhn`.

The built-in `kuhn_poker` has fixed seats. To write a game, start from docs/tutorial.md.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Small, array, kernel
from seatview.core.base import SEAT, BaseRules, BaseState, BaseView, Moves, award_deal, offer, stream
from seatview.core.bits import bit, count, first_few
from seatview.core.contract import GameSpec, Setup
from seatview.core.hands import hidden_hands
from seatview.core.rng import Rng, below, pick
from seatview.core.schema import Axis, Choice, Set

CARDS = ("J", "Q", "K")
CARD, PACK = Axis("card", 3, CARDS), first_few(3)
PASS, BET = 1, 2  # facing a bet, they fold and call; action 0 is always `wait`

# Every way that the betting can stand: the open ones, then the folds, then the showdowns.
OPEN = ("none", "pass", "bet", "pass bet")
LINES = (*OPEN, "bet pass", "pass bet pass", "pass pass", "bet bet", "pass bet bet")
FOLDS, SHOWDOWNS, CALLS = 4, 6, 7  # where each kind of ending starts
NEXT = np.array([[0, 1, 2], [0, 6, 3], [0, 4, 7], [0, 5, 8]])  # by open line and action


class State(BaseState):
    hands: Annotated[Array, array(np.int64, 2)]
    first: Small
    line: Small


class View(BaseView):
    hand: Annotated[int, Set(CARD, doc="The seat's own card.")]
    first: Annotated[int, Choice(SEAT, doc="Who acts first.")]
    betting: Annotated[int, Choice(Axis("line", len(LINES), LINES), doc="The moves so far.")]
    shown: Annotated[int, Set(CARD, doc="The opponent's card, after a showdown.")]


@kernel
def deal(state: State) -> None:
    rng = stream(state, 0, 0)
    state.hands[0] = bit(pick(rng, PACK))
    state.hands[1] = bit(pick(rng, PACK & ~state.hands[0]))
    state.first = state.to_move = below(rng, 2)


@kernel
def step(state: State, action: int) -> None:
    state.line, state.to_move = NEXT[state.line, action], 1 - state.to_move
    if state.line >= SHOWDOWNS:
        award_deal(state, 0 if state.hands[0] > state.hands[1] else 1, 2 if state.line >= CALLS else 1)
    elif state.line >= FOLDS:
        award_deal(state, state.to_move, 1)


@kernel
def view(state: State, seat: int, view: View) -> None:
    view.hand, view.first, view.betting = state.hands[seat], state.first ^ seat, state.line
    view.shown = state.hands[1 - seat] if state.line >= SHOWDOWNS else 0


@kernel
def mover(view: View) -> int:
    return 1 - view.first if view.betting in (1, 2) else view.first


@kernel
def legal(view: View, moves: Moves) -> None:
    if mover(view) == 0:
        offer(moves, PASS)
        offer(moves, BET)


@kernel
def plausible(view: View) -> bool:
    cards_fit = count(view.hand) == 1 and count(view.shown) == (view.betting >= SHOWDOWNS)
    return cards_fit and view.hand != view.shown and (view.done or view.betting < FOLDS)


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    state.hands[0] = view.hand
    state.hands[1] = view.shown if view.shown else bit(pick(rng, PACK & ~view.hand))
    state.first, state.line, state.to_move = view.first, view.betting, mover(view)
    return True


SPEC = GameSpec(
    name="kuhn",
    version=0,
    summary="Kuhn poker: three cards, one each, and one round of betting.",
    defaults={"reward": "points"},
    Rules=BaseRules,
    State=State,
    View=View,
    fields=("hand", "first", "betting", "shown"),
    setup=lambda rules: Setup(seats=2, sides=2, actions=("pass", "bet"), points=(0, 2), scores=(0, 2)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    plausible=plausible,
    sample_world=sample_world,
    **hidden_hands(CARDS, size=1),
)
