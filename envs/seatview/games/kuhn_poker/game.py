"""Kuhn poker: a card each from a pack of three, and one round of betting. The higher card wins."""

from typing import Annotated

from seatview import core

CARDS = ("J", "Q", "K")
ACTIONS = ("pass", "bet")  # facing a bet, they fold and call
PASS, BET = 1, 2  # action 0 is always `wait`
ANTE = 1
MOST_STAKED = ANTE + 1
CARD, ACTION = core.Axis("card", 3, CARDS), core.Axis("action", 2, ACTIONS)
TURN = core.places("turn", 3)


class State(core.CardState):
    betting: Annotated[core.Array, core.array("int16", 3)]
    stakes: Annotated[core.Array, core.array("int16", 2)]


class View(core.BaseView):
    hand: Annotated[int, core.Set(CARD, doc="The seat's own card.")]
    first: Annotated[int, core.Choice(core.SEAT, doc="Who opens the betting.")]
    betting: Annotated[core.Array, core.Series(ACTION, TURN, doc="The moves so far.")]
    stakes: Annotated[core.Array, core.Count(MOST_STAKED, per=core.SEAT, doc="The chips put in.")]
    shown: Annotated[int, core.Set(CARD, doc="The opponent's card, after a showdown.")]


@core.kernel
def deal(state: State) -> None:
    core.deal_hands(state, len(CARDS), hand_size=1)
    state.stakes[0] = state.stakes[1] = ANTE


@core.kernel
def step(state: State, action: int) -> None:
    seat, other = state.to_move, 1 - state.to_move
    core.append(state.betting, action)
    if action == BET:
        state.stakes[seat] += 1
    if state.stakes[seat] < state.stakes[other]:  # a fold
        core.award_deal(state, other, state.stakes[seat])
    elif state.stakes[seat] > state.stakes[other] or core.length(state.betting) == 1:
        state.to_move = other
    else:
        state.showdown = True
        winner = seat if state.hands[seat] > state.hands[other] else other
        core.award_deal(state, winner, state.stakes[seat])


@core.kernel
def view(state: State, seat: int, view: View) -> None:
    view.hand = state.hands[seat]
    view.first = core.seen_from(state.rules, seat, state.first)
    core.copy_items(view.betting, state.betting)
    core.copy_by_seat(view.stakes, state.stakes, state.rules, seat)
    view.shown = state.hands[1 - seat] if state.showdown else 0


@core.kernel
def legal(view: View, moves: core.Moves) -> None:
    if core.length(view.betting) % 2 == view.first:  # it is this seat's turn
        core.offer(moves, PASS)
        core.offer(moves, BET)


SPEC = core.GameSpec(
    name="kuhn_poker",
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
