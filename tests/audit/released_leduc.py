"""Leduc poker as the first release's tutorial would have it: no declarations, and the board drawn in `deal`.

The option `leak` plants a fault in its view, so that all the faults share one compiled game.
"""

from typing import Annotated

import numpy as np

from seatview import core
from seatview.core import (
    SEAT,
    Array,
    Axis,
    Choice,
    Count,
    Set,
    Small,
    array,
    bit,
    count,
    kernel,
    pick,
    stream,
)

CARDS = ("JS", "JH", "QS", "QH", "KS", "KH")
CARD, PACK = Axis("card", 6, CARDS), core.first_few(6)
FOLD, CALL, RAISE = 1, 2, 3
LEAKS = ("none", "board", "extra", "early", "opponent", "stream", "pair", "upcard")
NO_LEAK, BOARD, EXTRA, EARLY, OPPONENT, STREAM, PAIR, UPCARD = range(len(LEAKS))  # an upcard is no leak


class Rules(core.BaseRules):
    leak: Annotated[int, core.OneOf(LEAKS, "What the view shows too soon.")]
    strict: Annotated[bool, core.Switch(False, "`plausible` knows when the board is turned.")]


class State(core.BaseState):
    rules: Rules
    hands: Annotated[Array, array(np.int64, 2)]
    board: core.Bits
    stakes: Annotated[Array, array(np.int16, 2)]
    first: Small
    round: Small  # 2 at a showdown
    moves: Small  # in this round


class View(core.BaseView):
    rules: Rules
    hand: Annotated[int, Set(CARD, doc="The seat's own card.")]
    board: Annotated[int, Set(CARD, doc="The board card.")]
    extra: Annotated[int, Set(CARD, doc="Nothing, in an honest view.")]
    shown: Annotated[int, Set(CARD, doc="The opponent's card, after a showdown.")]
    first: Annotated[int, Choice(SEAT, doc="Who opens each round.")]
    round: Annotated[int, Count(2, doc="Rounds finished.")]
    moves: Annotated[int, Count(4, doc="Moves in this round.")]
    stakes: Annotated[Array, Count(13, per=SEAT, doc="The chips that each seat has put in.")]


@kernel
def deal(state):
    rng = stream(state, 0, 0)
    state.hands[0] = bit(pick(rng, PACK))
    state.hands[1] = bit(pick(rng, PACK & ~state.hands[0]))
    state.board = bit(pick(rng, PACK & ~state.hands[0] & ~state.hands[1]))
    state.first = state.to_move = core.below(rng, 2)
    state.stakes[0] = state.stakes[1] = 1


@kernel
def strength(hand, board):
    rank = core.lowest(hand) // 2
    return len(CARDS) if rank == core.lowest(board) // 2 else rank


@kernel
def step(state, action):
    seat, other = state.to_move, 1 - state.to_move
    if action == FOLD:
        core.award_deal(state, other, state.stakes[seat])
        return
    state.stakes[seat] = state.stakes[other] + 2 * (state.round + 1) * (action == RAISE)
    state.moves, state.to_move = state.moves + 1, other
    if action == CALL and state.moves > 1:
        state.round, state.moves, state.to_move = state.round + 1, 0, state.first
    if state.round == 2:
        lead = strength(state.hands[seat], state.board) - strength(state.hands[other], state.board)
        core.award_deal(state, seat if lead > 0 else other if lead < 0 else core.NONE, state.stakes[seat])


@kernel
def view(state, seat, view):
    leak = state.rules.leak
    view.hand, view.first = state.hands[seat], state.first ^ seat
    view.round, view.moves = state.round, state.moves
    view.stakes[0], view.stakes[1] = state.stakes[seat], state.stakes[1 - seat]
    if state.round or leak in (BOARD, UPCARD) or (leak == EARLY and state.moves):
        view.board = state.board
    if state.round == 2 or leak == OPPONENT:
        view.shown = state.hands[1 - seat]
    if leak == EXTRA:
        view.extra = state.board
    elif leak == STREAM:
        view.extra = bit(pick(stream(state, 1, 0), PACK))
    elif leak == PAIR:
        view.extra = strength(view.hand, state.board) == len(CARDS)


@kernel
def legal(view, moves):
    if view.moves % 2 == view.first:
        if view.stakes[0] < view.stakes[1]:
            core.offer(moves, FOLD)
        core.offer(moves, CALL)
        if view.moves < 2:
            core.offer(moves, RAISE)


@kernel
def plausible(view):
    if view.rules.strict and (
        count(view.board) != (view.round > 0) or count(view.shown) != (view.round == 2)
    ):
        return False
    return count(view.hand) == 1 and count(view.board) <= 1 and count(view.shown) <= 1


@kernel
def sample_world(view, rng, state):
    state.hands[0] = view.hand
    state.hands[1] = view.shown or bit(pick(rng, PACK & ~view.hand & ~view.board))
    state.board = view.board
    if not view.board and view.rules.leak != UPCARD:
        state.board = bit(pick(rng, PACK & ~view.hand & ~state.hands[1]))
    state.first, state.round, state.moves = view.first, view.round, view.moves
    state.stakes[0], state.stakes[1] = view.stakes[0], view.stakes[1]
    state.to_move = (view.first + view.moves) % 2
    return True


def position(state):
    hands = [[CARDS[core.lowest(hand)]] for hand in state.hands]
    return {"hands": hands, "stock": [CARDS[core.lowest(state.board)]], "first": state.first}


def arrange(states, position):
    hands, stock = core.complete_deal(states, position, core.Labels("card", CARDS, core.tidy), 1)
    states["hands"], states["board"] = [core.set_of(hand) for hand in hands], bit(stock[0])
    states["first"] = states["to_move"] = core.read_first(position, 2, states["first"].item())


def twin_that_keeps_the_stock(rules, played, seat, rng):
    hands, stock = list(played.position["hands"]), played.position["stock"]
    hands[1 - seat] = [str(rng.choice([card for card in CARDS if card not in sum(hands, stock)]))]
    return core.Played(played.seed, {**played.position, "hands": hands}, played.moves)


SPEC = core.GameSpec(
    name="released_leduc",
    defaults={"reward": "points"},
    State=State,
    View=View,
    fields=("hand", "board", "extra", "shown", "first", "round", "moves", "stakes"),
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=("fold", "call", "raise"), points=(0, 13)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    plausible=plausible,
    sample_world=sample_world,
    position=position,
    arrange=arrange,
    pack=lambda rules: CARDS,
    twin=twin_that_keeps_the_stock,
)
