"""Leduc poker: a card each and a round of betting, then a board card and another. A pair beats high cards."""

from typing import Annotated

import numpy as np

from seatview import core
from seatview.core import SEAT, Array, Axis, Choice, Count, Series, Set, array, bit, kernel, places

CARDS = ("JS", "JH", "QS", "QH", "KS", "KH")
ACTIONS = ("fold", "call", "raise")
FOLD, CALL, RAISE = 1, 2, 3  # action 0 is always `wait`
ANTE, RAISE_BY, MOST_RAISES, MOST_STAKED = 1, (2, 4), 2, 13
CARD, ACTION, PACK = Axis("card", 6, CARDS), Axis("action", 3, ACTIONS), core.first_few(6)


class State(core.BaseState):
    hands: Annotated[Array, array(np.int64, 2), core.Private(until=lambda state: state.showdown)]
    stock: core.Stock
    board: core.Bits
    betting: Annotated[Array, array(np.int16, 2, 4)]  # by round
    stakes: Annotated[Array, array(np.int16, 2)]
    first: core.Small  # seat 0, except in a sampled world, where the viewer is seat 0
    showdown: core.Truth


class View(core.BaseView):
    hand: Annotated[int, Set(CARD, doc="The seat's own card.")]
    board: Annotated[int, Set(CARD, doc="The board card, from the second round on.")]
    first: Annotated[int, Choice(SEAT, doc="Who opens each round.")]
    betting: Annotated[Array, Series(ACTION, places("turn", 4), per=places("round", 2), doc="The moves.")]
    stakes: Annotated[Array, Count(MOST_STAKED, per=SEAT, doc="The chips that each seat has put in.")]
    shown: Annotated[int, Set(CARD, doc="The opponent's card, after a showdown.")]


@kernel
def deal(state: State) -> None:
    core.refill(state.stock, PACK)
    for seat in range(2):
        state.hands[seat] = bit(core.draw_card(state.stock, core.stream(state, 0, seat)))
        state.stakes[seat] = ANTE


@kernel
def strength(hand: int, board: int) -> int:
    rank = core.lowest(hand) // 2
    return len(CARDS) if rank == core.lowest(board) // 2 else rank


@kernel
def step(state: State, action: int) -> None:
    seat, other, this_round = state.to_move, 1 - state.to_move, int(state.board != 0)
    core.append(state.betting[this_round], action)
    if action == FOLD:
        core.award_deal(state, other, state.stakes[seat])
        return
    state.stakes[seat] = state.stakes[other] + (RAISE_BY[this_round] if action == RAISE else 0)
    if action == RAISE or core.length(state.betting[this_round]) == 1:
        state.to_move = other
    elif not state.board:
        state.board, state.to_move = bit(core.draw_card(state.stock, core.stream(state, 1, 0))), state.first
    else:
        state.showdown = True
        lead = strength(state.hands[seat], state.board) - strength(state.hands[other], state.board)
        core.award_deal(state, seat if lead > 0 else other if lead < 0 else core.NONE, state.stakes[seat])


@kernel
def view(state: State, seat: int, view: View) -> None:
    view.hand, view.board, view.first = state.hands[seat], state.board, state.first ^ seat
    view.stakes[0], view.stakes[1] = state.stakes[seat], state.stakes[1 - seat]
    view.shown = state.hands[1 - seat] if state.showdown else 0
    core.copy_items(view.betting, state.betting)


@kernel
def legal(view: View, moves: core.Moves) -> None:
    betting = view.betting[int(view.board != 0)]
    if core.length(betting) % 2 == view.first:
        if view.stakes[0] < view.stakes[1]:
            core.offer(moves, FOLD)
        core.offer(moves, CALL)
        if core.occurrences(betting, RAISE) < MOST_RAISES:
            core.offer(moves, RAISE)


@kernel
def sample_world(view: View, rng: core.Rng, state: State) -> bool:
    core.refill(state.stock, PACK & ~view.hand & ~view.board & ~view.shown)
    state.hands[0], state.hands[1] = view.hand, view.shown or bit(core.draw_card(state.stock, rng))
    state.board, state.first, state.showdown = view.board, view.first, view.shown != 0
    state.stakes[0], state.stakes[1] = view.stakes[0], view.stakes[1]
    core.copy_items(state.betting, view.betting)
    state.to_move = (view.first + core.length(view.betting[int(view.board != 0)])) % 2
    return True


SPEC = core.GameSpec(
    name="leduc_poker",
    summary="Leduc poker: six cards, one each and one on the board, and two rounds of betting.",
    defaults={"reward": "points"},
    fixed_seats=True,
    State=State,
    View=View,
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=ACTIONS, points=(0, MOST_STAKED)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    sample_world=sample_world,
    **core.stock_positions(CARDS, hand_size=1),
)
