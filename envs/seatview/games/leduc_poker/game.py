"""Leduc poker: a card each and a round of betting, then a board card and another. A pair beats high cards."""

from typing import Annotated

from seatview import core

CARDS = ("JS", "JH", "QS", "QH", "KS", "KH")
ACTIONS = ("fold", "call", "raise")
FOLD, CALL, RAISE = 1, 2, 3  # action 0 is always `wait`
ANTE = 1
RAISE_BY = (2, 4)  # in each round
MOST_RAISES = 2  # in a round
MOST_STAKED = ANTE + MOST_RAISES * sum(RAISE_BY)
CARD, ACTION = core.Axis("card", 6, CARDS), core.Axis("action", 3, ACTIONS)
ROUND, TURN = core.places("round", 2), core.places("turn", 4)


class State(core.CardState):
    board: core.Bits
    betting: Annotated[core.Array, core.array("int16", 2, 4)]  # by round and turn
    stakes: Annotated[core.Array, core.array("int16", 2)]


class View(core.BaseView):
    hand: Annotated[int, core.Set(CARD, doc="The seat's own card.")]
    board: Annotated[int, core.Set(CARD, doc="The board card, from the second round on.")]
    first: Annotated[int, core.Choice(core.SEAT, doc="Who opens each round.")]
    betting: Annotated[core.Array, core.Series(ACTION, TURN, per=ROUND, doc="The moves so far.")]
    stakes: Annotated[core.Array, core.Count(MOST_STAKED, per=core.SEAT, doc="The chips put in.")]
    shown: Annotated[int, core.Set(CARD, doc="The opponent's card, after a showdown.")]


@core.kernel
def deal(state: State) -> None:
    core.deal_hands(state, len(CARDS), hand_size=1)
    state.stakes[0] = state.stakes[1] = ANTE


@core.kernel
def strength(hand: int, board: int) -> int:
    rank = core.lowest(hand) // 2  # each rank has two suits
    return len(CARDS) if rank == core.lowest(board) // 2 else rank


@core.kernel
def step(state: State, action: int) -> None:
    seat, other = state.to_move, 1 - state.to_move
    this_round = 1 if state.board else 0
    core.append(state.betting[this_round], action)
    if action == FOLD:
        core.award_deal(state, other, state.stakes[seat])
        return
    state.stakes[seat] = state.stakes[other] + (RAISE_BY[this_round] if action == RAISE else 0)
    if action == RAISE or core.length(state.betting[this_round]) == 1:  # the other seat may answer
        state.to_move = other
    elif not state.board:
        state.board = core.turn_up(state)
        state.to_move = state.first
    else:
        state.showdown = True
        lead = strength(state.hands[seat], state.board) - strength(state.hands[other], state.board)
        winner = seat if lead > 0 else other
        core.award_deal(state, winner if lead else core.NONE, state.stakes[seat])


@core.kernel
def view(state: State, seat: int, view: View) -> None:
    view.hand = state.hands[seat]
    view.board = state.board
    view.first = core.seen_from(state.rules, seat, state.first)
    core.copy_items(view.betting, state.betting)
    core.copy_by_seat(view.stakes, state.stakes, state.rules, seat)
    view.shown = state.hands[1 - seat] if state.showdown else 0


@core.kernel
def legal(view: View, moves: core.Moves) -> None:
    betting = view.betting[1 if view.board else 0]
    if core.length(betting) % 2 == view.first:  # it is this seat's turn
        if view.stakes[0] < view.stakes[1]:
            core.offer(moves, FOLD)
        core.offer(moves, CALL)
        if core.occurrences(betting, RAISE) < MOST_RAISES:
            core.offer(moves, RAISE)


SPEC = core.GameSpec(
    name="leduc_poker",
    defaults={"reward": "points"},
    fixed_seats=True,
    stake=lambda rules: ("ante", ANTE),
    State=State,
    View=View,
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=ACTIONS, points=(0, MOST_STAKED)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    **core.stock_positions(CARDS, hand_size=1),
)
