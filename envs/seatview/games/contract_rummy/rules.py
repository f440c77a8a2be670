"""Contract rummy for three to five seats, with two packs and no jokers.

Each round has a goal of threes and fours. A turn is to take the top discard or draw, perhaps to go down with
the whole goal, once down to add cards to any groups, and to discard. A discard that the seat on turn declines
can be bought by another seat, with a penalty card; with `buy_ahead`, the buyers are asked before that seat.
Cards left in hand at the end count against their holder.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Small, Truth, array, kernel
from seatview.core.base import BaseRules, BaseState, best_sides, finish_deal, seat_after, stream
from seatview.core.bits import bit, count, has, members
from seatview.core.cards import CARDS, RANK, SUIT
from seatview.core.contract import Setup
from seatview.core.options import Switch, Whole
from seatview.core.rng import below, shuffle
from seatview.core.schema import NONE
from seatview.core.secrets import Hidden, Private, Public
from seatview.games.contract_rummy.actions import (
    ADD_ABOVE,
    ADD_BELOW,
    ADD_TO_THREE,
    BUY,
    DRAW,
    FIRST_CARD,
    LAY_FOUR,
    LAY_THREE,
    NAMES,
    PASS,
    PLAYS_ONCE,
    PLAYS_TWICE,
    TAKE,
)
from seatview.games.contract_rummy.groups import (
    AT,
    COPIES,
    DEALT,
    FOUR,
    FOUR_CARDS,
    FOURS,
    MAX_GROUPS,
    ROUNDS,
    THREES,
    VALUE,
    as_sets,
    ranks_of,
    start_of,
)

MAX_SEATS = 5
PACK = COPIES * CARDS
MAX_BUYS = 10
LAST_REFILL = 3  # it ends the deal in place of taking place
MAX_TURNS = 300  # seats that only ever take the discard would never use up the stock

PHASES = ("draw", "buy", "play")
DRAWING, BUYING, PLAYING = range(len(PHASES))
SHUFFLE, FIRST, REFILL = range(3)  # purposes of random streams


class Rules(BaseRules):
    seats: Annotated[int, Whole(3, 3, MAX_SEATS, "Players, each for itself.")]
    round: Annotated[int, Whole(1, 1, ROUNDS, "Whose goal a single deal has. A match plays all seven.")]
    buys: Annotated[int, Whole(3, 0, MAX_BUYS, "How often a seat may buy in one deal.")]
    buy_ahead: Annotated[bool, Switch(False, "A buyer may claim a discard ahead of the seat on turn.")]


def _is_down(state: "State") -> list[bool]:
    return [has(state.down, seat) for seat in range(MAX_SEATS)]


class State(BaseState):
    """Cards are held as a count for each. Groups of a seat that is not `down` are its partly laid goal."""

    rules: Rules
    hands: Annotated[Array, array(np.int16, MAX_SEATS, CARDS), Private()]
    gained: Annotated[Array, array(np.int16, MAX_SEATS, CARDS), Private()]
    known: Annotated[Array, array(np.int16, MAX_SEATS, CARDS)]
    threes: Annotated[Array, array(np.int16, MAX_SEATS, CARDS), Private(until=_is_down)]
    four_suits: Annotated[Array, array(np.int16, MAX_SEATS, MAX_GROUPS), Private(until=_is_down)]
    four_lows: Annotated[Array, array(np.int16, MAX_SEATS, MAX_GROUPS), Private(until=_is_down)]
    four_highs: Annotated[Array, array(np.int16, MAX_SEATS, MAX_GROUPS), Private(until=_is_down)]
    hand_counts: Annotated[Array, array(np.int16, MAX_SEATS)]  # with the cards of a partly laid goal
    buys: Annotated[Array, array(np.int16, MAX_SEATS)]
    pile: Annotated[Array, array(np.int16, CARDS), Public()]
    stock: Annotated[Array, array(np.int8, PACK), Hidden()]  # the top is at `stock_count - 1`
    down: Bits
    stock_count: Small
    top: Annotated[Small, Public()]
    thrown_by: Small
    # A turn takes at most one card from the pile and then puts one on, so no deeper card ever shows again.
    under: Annotated[Small, Public()]
    under_thrown_by: Annotated[Small, Public()]
    dead: Truth
    goal: Small
    phase: Small
    first: Small
    on_turn: Small
    turns: Small
    refills: Small


def most_held(rules: Rules) -> int:
    return int(DEALT.max()) + 2 * rules.buys + 1


def setup(rules: Rules) -> Setup:
    worst = sum(sorted(VALUE.tolist() * COPIES)[-most_held(rules) :])
    return Setup(rules.seats, rules.seats, NAMES, points=(-worst, 0), scores=(-ROUNDS * worst, 0))


@kernel
def deal(state: State) -> None:
    rules = state.rules
    state.goal = state.deals if rules.match else rules.round - 1
    for card in range(CARDS):
        state.stock[card] = state.stock[CARDS + card] = card
        state.pile[card] = 0
    shuffle(stream(state, SHUFFLE, 0), state.stock, PACK)
    state.stock_count = PACK
    for seat in range(rules.seats):
        for card in range(CARDS):
            state.hands[seat, card] = state.gained[seat, card] = 0
            state.known[seat, card] = state.threes[seat, card] = 0
        for slot in range(MAX_GROUPS):
            state.four_suits[seat, slot] = NONE
            state.four_lows[seat, slot] = state.four_highs[seat, slot] = 0
        state.hand_counts[seat], state.buys[seat] = DEALT[state.goal], 0
        for _ in range(DEALT[state.goal]):
            state.hands[seat, top_of_stock(state)] += 1
    state.top = state.thrown_by = NONE
    put_on_pile(state, top_of_stock(state), NONE)
    state.down = state.turns = state.refills = 0

    if state.deals == 0:
        state.first = below(stream(state, FIRST, 0), rules.seats)
    else:
        state.first = seat_after(rules, state.first, 1)
    begin_turn(state, state.first)


@kernel
def begin_turn(state: State, seat: int) -> None:
    state.phase, state.on_turn, state.to_move = DRAWING, seat, seat
    if state.rules.buy_ahead:
        ask_next_buyer(state, seat)


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    seat = state.to_move
    if action == TAKE:
        take_top(state, seat)
        state.phase = PLAYING
    elif action == DRAW and state.rules.buy_ahead:
        draw_for_turn(state)
    elif action in (DRAW, PASS):
        offer_discard(state, seat)
    elif action == BUY:
        buy(state, seat)
    elif action < LAY_THREE:
        discard(state, seat, FIRST_CARD[action])
    elif action < ADD_TO_THREE:
        lay(state, seat, action)
    else:
        add(state, seat, action)


@kernel
def top_of_stock(state: State) -> int:
    """Remove the top card of the stock, and return it."""
    state.stock_count -= 1
    return state.stock[state.stock_count]


@kernel
def put_on_pile(state: State, card: int, seat: int) -> None:
    state.pile[card] += 1
    state.under, state.under_thrown_by = state.top, state.thrown_by
    state.top, state.thrown_by, state.dead = card, seat, False


@kernel
def gain(state: State, seat: int, card: int) -> None:
    state.hands[seat, card] += 1
    state.gained[seat, card] += 1
    state.hand_counts[seat] += 1


@kernel
def take_top(state: State, seat: int) -> None:
    gain(state, seat, state.top)
    state.known[seat, state.top] += 1
    state.pile[state.top] -= 1
    state.top, state.thrown_by = state.under, state.under_thrown_by
    state.under = state.under_thrown_by = NONE


@kernel
def ask_next_buyer(state: State, after: int) -> bool:
    """Offer the discard to the next seat that may buy, whatever it holds. False if none is left."""
    seat = seat_after(state.rules, after, 1)
    while seat != state.on_turn:
        if state.buys[seat] < state.rules.buys and not has(state.down, seat) and seat != state.thrown_by:
            state.phase, state.to_move = BUYING, seat
            return True
        seat = seat_after(state.rules, seat, 1)
    return False


@kernel
def offer_discard(state: State, declining: int) -> None:
    """After the last buyer, the seat on turn has its choice, unless it has declined the card already."""
    if ask_next_buyer(state, declining):
        return
    if state.rules.buy_ahead:
        state.phase, state.to_move = DRAWING, state.on_turn
    else:
        draw_for_turn(state)


@kernel
def draw_for_turn(state: State) -> None:
    state.phase, state.to_move = PLAYING, state.on_turn
    draw(state, state.on_turn)


@kernel
def buy(state: State, seat: int) -> None:
    state.buys[seat] += 1
    take_top(state, seat)
    state.phase, state.to_move, state.dead = PLAYING, state.on_turn, state.top != NONE
    draw(state, seat)
    if not state.deal_over:
        draw(state, state.on_turn)


@kernel
def draw(state: State, seat: int) -> None:
    if state.stock_count == 0:
        refill(state)
    if state.stock_count == 0:
        count_hands(state)
    else:
        gain(state, seat, top_of_stock(state))


@kernel
def refill(state: State) -> None:
    """Shuffle the pile, less its top card, into the stock; but not for the last refill."""
    if state.refills + 1 == LAST_REFILL:
        state.refills = LAST_REFILL
        return
    for card in range(CARDS):
        while state.pile[card] > (card == state.top):
            state.pile[card] -= 1
            state.stock[state.stock_count] = card
            state.stock_count += 1
    shuffle(stream(state, REFILL, state.refills), state.stock, state.stock_count)
    state.refills += state.stock_count > 0
    state.under = state.under_thrown_by = NONE


@kernel
def show(state: State, seat: int, card: int) -> None:
    """The others see a card leave this seat. If it took one like it, that may be the one."""
    state.hand_counts[seat] -= 1
    state.known[seat, card] = max(state.known[seat, card] - 1, 0)


@kernel
def discard(state: State, seat: int, card: int) -> None:
    state.hands[seat, card] -= 1
    show(state, seat, card)
    put_on_pile(state, card, seat)
    for other in range(CARDS):
        state.gained[seat, other] = 0
    state.turns += 1
    begin_turn(state, seat_after(state.rules, seat, 1))
    if state.hand_counts[seat] == 0 or state.turns == MAX_TURNS:
        count_hands(state)


@kernel
def lay(state: State, seat: int, action: int) -> None:
    """Set one group aside. The others see nothing of it until the last group completes the goal."""
    fours = 0
    for slot in range(MAX_GROUPS):
        fours += state.four_suits[seat, slot] != NONE
    for card in members(PLAYS_ONCE[action]):
        copies = 1 + has(PLAYS_TWICE[action], card)
        state.hands[seat, card] -= copies
        if action < LAY_FOUR:
            state.threes[seat, card] += copies
    if action >= LAY_FOUR:
        start = FIRST_CARD[action]
        state.four_suits[seat, fours] = SUIT[start]
        state.four_lows[seat, fours], state.four_highs[seat, fours] = RANK[start] + 1, RANK[start] + FOUR
        fours += 1
    if fours == FOURS[state.goal] and count(ranks_of(as_sets(state.threes[seat])[0])) == THREES[state.goal]:
        go_down(state, seat)


@kernel
def go_down(state: State, seat: int) -> None:
    state.down |= bit(seat)
    for card in range(CARDS):
        for _ in range(state.threes[seat, card]):
            show(state, seat, card)
    for slot in range(FOURS[state.goal]):
        start = start_of(state.four_suits[seat, slot], state.four_lows[seat, slot])
        for card in members(FOUR_CARDS[start]):
            show(state, seat, card)


@kernel
def add(state: State, seat: int, action: int) -> None:
    """The card joins the first group that takes it in this way, from the seat's own on round the table."""
    card = FIRST_CARD[action]
    state.hands[seat, card] -= 1
    show(state, seat, card)
    for steps in range(state.rules.seats):
        if _joins(state, seat_after(state.rules, seat, steps), card, action):
            break
    if state.hand_counts[seat] == 0:
        count_hands(state)


@kernel
def _joins(state: State, owner: int, card: int, action: int) -> bool:
    if action < ADD_BELOW:
        fits = has(ranks_of(as_sets(state.threes[owner])[0]), RANK[card])
        state.threes[owner, card] += fits
        return fits
    for slot in range(MAX_GROUPS):
        suit = state.four_suits[owner, slot]
        if suit != SUIT[card]:
            continue
        if action < ADD_ABOVE and has(AT[suit, state.four_lows[owner, slot] - 1], card):
            state.four_lows[owner, slot] -= 1
            return True
        if action >= ADD_ABOVE and has(AT[suit, state.four_highs[owner, slot] + 1], card):
            state.four_highs[owner, slot] += 1
            return True
    return False


@kernel
def count_hands(state: State) -> None:
    """End the deal. The hands are turned face up, and each counts against its holder."""
    finish_deal(state, 0)
    for seat in range(state.rules.seats):
        for card in range(CARDS):
            state.points[seat] -= VALUE[card] * state.hands[seat, card]
            state.known[seat, card] = state.hands[seat, card]
    state.winners, state.phase = best_sides(state.rules, state.points), NONE


@kernel
def match_winners(state: State) -> int:
    return best_sides(state.rules, state.scores) if state.deals >= ROUNDS else 0
