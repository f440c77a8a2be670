"""What a seat knows of a deal of contract rummy, and the moves that follow from it."""

from typing import Annotated

import numpy as np

from seatview.core import Array, kernel, local_array
from seatview.core.base import BaseView, Moves, is_showdown, offer, seat_after, seen_from
from seatview.core.bits import bit, count, has, lowest, members
from seatview.core.cards import CARD, CARDS, SUIT_LABELS, SUITS
from seatview.core.schema import NONE, Axis, Bag, Choice, Count, Flag, Set
from seatview.games.contract_rummy.actions import (
    ABOVE,
    ADD_TO_THREE,
    BELOW,
    BUY,
    DISCARD,
    DRAW,
    FOUR_FROM,
    LAY_THREE,
    PASS,
    PLAYS_ONCE,
    PLAYS_TWICE,
    SUITINGS,
    TAKE,
)
from seatview.games.contract_rummy.groups import (
    AT,
    COPIES,
    DEALT,
    FOUR,
    FOUR_CARDS,
    FOURS,
    GOALS,
    HIGH_ACE,
    JOINS,
    LAST_START,
    LOW_ACE,
    MAX_GROUPS,
    ROUNDS,
    THREE,
    THREES,
    as_sets,
    holds_goal,
    less,
    of_ranks,
    pairs_and_threes,
    ranks_of,
    start_of,
    whole_fours,
)
from seatview.games.contract_rummy.rules import (
    BUYING,
    DRAWING,
    LAST_REFILL,
    MAX_SEATS,
    MAX_TURNS,
    PACK,
    PHASES,
    PLAYING,
    Rules,
    State,
    most_held,
)

SEAT = Axis("seat", MAX_SEATS, lambda rules: range(rules.seats))
GOAL = Axis("goal", ROUNDS, GOALS)
PHASE = Axis("phase", len(PHASES), PHASES)
SUIT = Axis("suit", SUITS, SUIT_LABELS)
EACH_FOUR = SEAT, Axis("four", MAX_GROUPS, range(MAX_GROUPS))


class View(BaseView):
    rules: Rules
    hand: Annotated[Array, Bag(CARD, COPIES, doc="The seat's own cards, less any that it has laid.")]
    gained: Annotated[Array, Bag(CARD, COPIES, doc="What it has gained since its own last discard.")]
    goal: Annotated[int, Choice(GOAL, doc="What a seat must lay to go down.")]
    phase: Annotated[int, Choice(PHASE, optional=True, doc="What the seat to move has to decide.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="The seat on turn, or the one asked to buy.")]
    on_turn: Annotated[int, Choice(SEAT, doc="Whose turn it is.")]
    turns: Annotated[int, Count(MAX_TURNS, doc="Turns finished in this deal, by all seats.")]
    stock_count: Annotated[int, Count(PACK, doc="Cards in the stock.")]
    refills: Annotated[int, Count(LAST_REFILL, doc="Refills of the stock in this deal.")]
    top: Annotated[int, Choice(CARD, optional=True, doc="The top of the pile.")]
    thrown_by: Annotated[int, Choice(SEAT, optional=True, doc="Who threw it; none for the card turned up.")]
    dead: Annotated[bool, Flag(doc="A buy has uncovered it.")]
    pile: Annotated[Array, Bag(CARD, COPIES, doc="The cards in the pile, the top one too.")]
    hand_counts: Annotated[Array, Count(most_held, per=SEAT, doc="Cards held, with a partly laid goal.")]
    buys: Annotated[Array, Count(lambda rules: rules.buys, per=SEAT, doc="Buys used in this deal.")]
    known: Annotated[
        Array, Bag(CARD, COPIES, per=SEAT, doc="Cards taken or bought and not shown since; at the end, all.")
    ]
    down: Annotated[int, Set(SEAT, doc="Who has laid the whole goal.")]
    threes: Annotated[Array, Bag(CARD, COPIES, per=SEAT, doc="The cards in each seat's threes.")]
    four_suits: Annotated[Array, Choice(SUIT, optional=True, per=EACH_FOUR, doc="The suit of each four.")]
    four_lows: Annotated[Array, Count(LAST_START + 1, per=EACH_FOUR, doc="Its lowest card; an ace is 1.")]
    four_highs: Annotated[Array, Count(HIGH_ACE, per=EACH_FOUR, doc="Its highest card; an ace is 14.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules = state.rules
    _copy_cards(view.hand, state.hands[seat])
    _copy_cards(view.gained, state.gained[seat])
    _copy_cards(view.pile, state.pile)
    view.goal, view.phase, view.turns = state.goal, state.phase, state.turns
    view.to_move = NONE if state.done else seen_from(rules, seat, state.to_move)
    view.on_turn = seen_from(rules, seat, state.on_turn)
    view.stock_count, view.refills = state.stock_count, state.refills
    view.top, view.dead = state.top, state.dead
    view.thrown_by = NONE if state.thrown_by == NONE else seen_from(rules, seat, state.thrown_by)
    for place in range(rules.seats):
        other = seat_after(rules, seat, place)
        view.hand_counts[place], view.buys[place] = state.hand_counts[other], state.buys[other]
        _copy_cards(view.known[place], state.known[other])
        if has(state.down, other):
            view.down |= bit(place)
        elif other != seat:  # a partly laid goal is private
            for slot in range(MAX_GROUPS):
                view.four_suits[place, slot] = NONE
            continue
        _copy_cards(view.threes[place], state.threes[other])
        for slot in range(MAX_GROUPS):
            view.four_suits[place, slot] = state.four_suits[other, slot]
            view.four_lows[place, slot] = state.four_lows[other, slot]
            view.four_highs[place, slot] = state.four_highs[other, slot]


@kernel
def _copy_cards(target: Array, source: Array) -> None:
    for card in range(CARDS):
        target[card] = source[card]


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move != 0:
        return
    if view.phase != PLAYING:
        offer(moves, TAKE if view.phase == DRAWING else BUY)
        offer(moves, DRAW if view.phase == DRAWING else PASS)
        return
    once, twice = as_sets(view.hand)
    if not is_laying(view, once, twice):
        for card in members(once):
            offer(moves, DISCARD + card)
    if has(view.down, 0):
        to_threes, below, above = open_ends(view)
        for card in members(once & to_threes):
            offer(moves, ADD_TO_THREE + card)
        for card in members(once & below):
            offer(moves, BELOW[card])
        for card in members(once & above):
            offer(moves, ABOVE[card])
    else:
        _offer_lays(view, once, twice, moves)


@kernel
def is_laying(view: View, once: int, twice: int) -> bool:
    """Whether the viewer, with this hand, has laid a part of the goal."""
    return count(once) + count(twice) < view.hand_counts[0]


@kernel
def still_to_lay(view: View, once: int, twice: int) -> tuple[int, int, int, int]:
    """How many threes and fours the viewer has yet to lay, and the ranks and starts that they cannot have."""
    threes, fours, used_ranks, barred = THREES[view.goal], FOURS[view.goal], 0, 0
    if is_laying(view, once, twice):
        used_ranks = ranks_of(as_sets(view.threes[0])[0])
        for slot in range(MAX_GROUPS):
            if view.four_suits[0, slot] != NONE:
                fours -= 1
                barred |= JOINS[start_of(view.four_suits[0, slot], view.four_lows[0, slot])]
    return threes - count(used_ranks), fours, used_ranks, barred


@kernel
def _offer_lays(view: View, once: int, twice: int, moves: Moves) -> None:
    """Each group after which the rest of the goal is still in hand."""
    threes, fours, used_ranks, barred = still_to_lay(view, once, twice)
    if not holds_goal(once, twice, threes, fours, used_ranks, barred):
        return
    for rank in members(pairs_and_threes(once, twice)[1] & ~used_ranks if threes else 0):
        for action in range(LAY_THREE + rank * SUITINGS, LAY_THREE + (rank + 1) * SUITINGS):
            if can_play(once, twice, action):
                rest, doubled = after_playing(once, twice, action)
                if holds_goal(rest, doubled, threes - 1, fours, used_ranks | bit(rank), barred):
                    offer(moves, action)
    for start in members(whole_fours(once, fours, barred) if fours else 0):
        rest, doubled = less(once, twice, FOUR_CARDS[start])
        if holds_goal(rest, doubled, threes, fours - 1, used_ranks, barred | JOINS[start]):
            offer(moves, FOUR_FROM[start])


@kernel
def can_play(once: int, twice: int, action: int) -> bool:
    return not (PLAYS_ONCE[action] & ~once | PLAYS_TWICE[action] & ~twice)


@kernel
def after_playing(once: int, twice: int, action: int) -> tuple[int, int]:
    once, twice = less(once, twice, PLAYS_ONCE[action])
    return less(once, twice, PLAYS_TWICE[action])


@kernel
def open_ends(view: View) -> tuple[int, int, int]:
    """The cards that fit a three in view, those that fit below a four, and those that fit above one."""
    in_threes = below = above = 0
    for seat in members(view.down | bit(0)):
        if THREES[view.goal]:
            in_threes |= as_sets(view.threes[seat])[0]
        for slot in range(FOURS[view.goal]):
            suit = view.four_suits[seat, slot]
            if suit != NONE:
                below |= AT[suit, view.four_lows[seat, slot] - 1]
                above |= AT[suit, view.four_highs[seat, slot] + 1]
    return of_ranks(ranks_of(in_threes)), below, above


@kernel
def count_unseen(view: View, unseen: Array) -> None:
    """For each card, how many copies may be in the stock."""
    for card in range(CARDS):
        unseen[card] = COPIES - view.hand[card] - view.pile[card] + view.known[0, card]
    for seat in range(view.rules.seats):
        for card in range(CARDS):
            unseen[card] -= view.known[seat, card] + view.threes[seat, card]
        for slot in range(MAX_GROUPS):
            suit = view.four_suits[seat, slot]
            if suit != NONE:
                for place in range(view.four_lows[seat, slot], view.four_highs[seat, slot] + 1):
                    unseen[lowest(AT[suit, place])] -= 1


@kernel
def total(bag: Array) -> int:
    cards = 0
    for card in range(CARDS):
        cards += bag[card]
    return cards


@kernel
def plausible(view: View) -> bool:
    for seat in range(view.rules.seats):
        if not _groups_add_up(view, seat):
            return False
    return _cards_add_up(view) and _turn_can_go_on(view) and _own_hand_adds_up(view)


@kernel
def _groups_add_up(view: View, seat: int) -> bool:
    once, twice = as_sets(view.threes[seat])
    ranks, fours, down = ranks_of(once), 0, has(view.down, seat)
    for slot in range(MAX_GROUPS):
        low, high = view.four_lows[seat, slot], view.four_highs[seat, slot]
        if view.four_suits[seat, slot] == NONE:
            if low or high:
                return False
        elif slot != fours or low < LOW_ACE or high - low + 1 < FOUR or (high - low >= FOUR and not down):
            return False
        else:
            fours += 1
    if ranks != pairs_and_threes(once, twice)[1]:
        return False
    lacking_threes, lacking_fours = THREES[view.goal] - count(ranks), FOURS[view.goal] - fours
    if down:
        return lacking_threes == 0 and lacking_fours == 0
    if seat != 0:
        return ranks == 0 and fours == 0
    exact = count(once) + count(twice) == THREE * count(ranks)
    return exact and min(lacking_threes, lacking_fours) >= 0 and lacking_threes + lacking_fours > 0


@kernel
def _cards_add_up(view: View) -> bool:
    unseen, hidden = local_array(np.int16, CARDS), int(view.stock_count)
    count_unseen(view, unseen)
    for card in range(CARDS):
        if unseen[card] < 0:
            return False
    for seat in range(view.rules.seats):
        held, known = view.hand_counts[seat], total(view.known[seat])
        hidden += held - known if seat else 0
        due = DEALT[view.goal] + 2 * view.buys[seat] + (view.phase == PLAYING and seat == view.on_turn)
        if is_showdown(view):
            if known != held:
                return False
        elif held == 0 or known > held or (held >= due if has(view.down, seat) else held != due):
            return False
    if view.top == NONE:
        return hidden == total(unseen) and total(view.pile) == 0 and view.thrown_by == NONE and not view.dead
    return hidden == total(unseen) and view.pile[view.top] > 0


@kernel
def _turn_can_go_on(view: View) -> bool:
    if (view.to_move == NONE) != view.done or (view.phase == NONE) != is_showdown(view):
        return False
    if view.phase == NONE:
        return True
    if view.turns == MAX_TURNS or view.refills == LAST_REFILL:
        return False
    if view.phase != PLAYING and (view.top == NONE or view.dead):
        return False
    seat = view.to_move
    if view.done or view.phase != BUYING:
        return view.done != 0 or seat == view.on_turn
    may_buy = view.buys[seat] < view.rules.buys and not has(view.down, seat)
    return may_buy and seat != view.on_turn and seat != view.thrown_by


@kernel
def _own_hand_adds_up(view: View) -> bool:
    once, twice = as_sets(view.hand)
    laid = 0
    if not has(view.down, 0):
        laid = total(view.threes[0])
        for slot in range(MAX_GROUPS):
            laid += FOUR * (view.four_suits[0, slot] != NONE)
    if total(view.hand) + laid != view.hand_counts[0]:
        return False
    if laid == 0:
        known_once, known_twice = as_sets(view.known[0])
        return not (known_once & ~once | known_twice & ~twice)
    threes, fours, used_ranks, barred = still_to_lay(view, once, twice)
    on_turn = view.phase == PLAYING and view.on_turn == 0
    return on_turn and holds_goal(once, twice, threes, fours, used_ranks, barred)
