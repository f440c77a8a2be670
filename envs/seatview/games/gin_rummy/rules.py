"""Gin rummy for two seats.

Each seat holds ten cards. A turn is to take the upcard or draw from the stock, and then to discard. A seat
whose unmelded cards, its deadwood, are within the limit may knock. Both hands are then melded, the defender
lays off what it can, and the lower deadwood scores the difference, with a bonus for gin or an undercut.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Small, array, kernel
from seatview.core.base import (
    BaseRules,
    BaseState,
    Moves,
    all_sides,
    award_deal,
    finish_deal,
    first_to,
    offer,
    stream,
)
from seatview.core.bits import bit, members, without
from seatview.core.cards import ACE, CARDS, RANK
from seatview.core.contract import Setup
from seatview.core.options import Switch, Whole
from seatview.core.rng import below, shuffle
from seatview.core.schema import NONE
from seatview.core.secrets import Hidden, Private, Public
from seatview.games.gin_rummy.actions import DISCARD, DRAW, KNOCK, NAMES, PASS, TAKE
from seatview.games.gin_rummy.melds import FACE_VALUE, VALUE, best_sets, deadwood, fitting, in_runs, value_of

SEATS = 2
HAND = 10
STOCK = CARDS - SEATS * HAND - 1
WALL = 2  # the last cards of the stock are never drawn
MAX_TURNS = 100  # seats that only ever take the upcard would never reach the wall
MAX_KNOCK = 10
MAX_DEADWOOD = 98  # two each of the kings, queens, jacks, tens and nines, with no run
MAX_BONUS = 1000

PHASES = ("first_upcard", "first_draw", "draw", "discard")
FIRST_UPCARD, FIRST_DRAW, DRAWING, DISCARDING = range(len(PHASES))
SHUFFLE, FIRST = range(2)  # purposes of random streams

# By the first upcard: the limit in Oklahoma.
OKLAHOMA_LIMIT = np.where(RANK == ACE, 0, VALUE)


class Rules(BaseRules):
    knock: Annotated[int, Whole(10, 0, MAX_KNOCK, "The most deadwood with which a seat may knock.")]
    gin_bonus: Annotated[int, Whole(25, 0, MAX_BONUS, "Points for knocking with no deadwood.")]
    undercut_bonus: Annotated[int, Whole(25, 0, MAX_BONUS, "Points for a defender with no more deadwood.")]
    oklahoma: Annotated[bool, Switch(False, "The first upcard sets the limit, in place of `knock`.")]
    target: Annotated[int, Whole(100, 1, 10_000, "The score that wins a match.")]


class State(BaseState):
    rules: Rules
    hands: Annotated[Array, array(np.int64, SEATS), Private()]
    discarded_by: Annotated[Array, array(np.int64, SEATS)]  # of the cards now in the pile
    picked_up: Annotated[Array, array(np.int64, SEATS)]  # of the cards now in the hand
    declined: Annotated[Array, array(np.int64, SEATS)]
    shown: Annotated[Array, array(np.int64, SEATS)]
    shown_sets: Bits
    shown_runs: Bits
    laid_off: Bits
    pile: Annotated[Array, array(np.int16, CARDS), Public()]  # by card: its place from the bottom, from 1
    stock: Annotated[Array, array(np.int8, CARDS), Hidden()]  # the top is at `stock_count - 1`
    pile_count: Small
    stock_count: Small
    upcard: Annotated[Small, Public()]  # NONE once the seat to move has taken or drawn
    just_taken: Small
    knock_limit: Annotated[Small, Public()]
    phase: Small
    turns: Small
    first: Small
    knocker: Small


def setup(rules: Rules) -> Setup:
    most_points = max(MAX_DEADWOOD + rules.gin_bonus, MAX_KNOCK + rules.undercut_bonus)
    return Setup(SEATS, SEATS, NAMES, points=(0, most_points), scores=(0, rules.target - 1 + most_points))


@kernel
def deal(state: State) -> None:
    for card in range(CARDS):
        state.stock[card], state.pile[card] = card, 0
    shuffle(stream(state, SHUFFLE, 0), state.stock, CARDS)
    state.stock_count = CARDS
    for seat in range(SEATS):
        state.hands[seat] = state.discarded_by[seat] = state.picked_up[seat] = state.declined[seat] = 0
        for _ in range(HAND):
            state.hands[seat] |= bit(top_of_stock(state))
    state.pile_count = state.turns = 0
    put_on_pile(state, top_of_stock(state))
    state.knock_limit = OKLAHOMA_LIMIT[state.upcard] if state.rules.oklahoma else state.rules.knock
    state.phase, state.just_taken = FIRST_UPCARD, NONE

    if state.deals == 0:
        state.first, state.knocker = below(stream(state, FIRST, 0), SEATS), NONE
    else:
        state.first = 1 - state.first
    state.to_move = state.first


@kernel
def top_of_stock(state: State) -> int:
    """Remove the top card of the stock, and return it."""
    state.stock_count -= 1
    return state.stock[state.stock_count]


@kernel
def put_on_pile(state: State, card: int) -> None:
    state.pile_count += 1
    state.pile[card], state.upcard = state.pile_count, card


@kernel
def may_discard(hand: int, just_taken: int) -> int:
    return hand if just_taken == NONE else without(hand, just_taken)


@kernel
def offer_moves(phase: int, hand: int, just_taken: int, knock_limit: int, moves: Moves) -> None:
    """The legal actions of the seat to move."""
    if phase != DISCARDING:
        if phase != FIRST_DRAW:
            offer(moves, TAKE)
        offer(moves, PASS if phase == FIRST_UPCARD else DRAW)
        return
    spare = may_discard(hand, just_taken)
    for card in members(spare):
        offer(moves, DISCARD + card)
    # A discard lowers the deadwood by no more than its value, which rules out most knocks unseen.
    excess = deadwood(hand) - knock_limit
    if excess <= FACE_VALUE:
        for card in members(spare):
            if excess <= VALUE[card] and deadwood(without(hand, card)) <= knock_limit:
                offer(moves, KNOCK + card)


@kernel
def step(state: State, action: int) -> None:
    """Apply a legal action of the seat to move."""
    seat = state.to_move
    if action == PASS:
        state.declined[seat] |= bit(state.upcard)
        state.phase = FIRST_UPCARD if seat == state.first else FIRST_DRAW
        state.to_move = 1 - seat
    elif action == TAKE:
        take_upcard(state, seat)
    elif action == DRAW:
        state.declined[seat] |= bit(state.upcard)
        state.hands[seat] |= bit(top_of_stock(state))
        state.phase, state.upcard = DISCARDING, NONE
    elif action < KNOCK:
        discard(state, seat, action - DISCARD)
    else:
        give_up(state, seat, action - KNOCK)
        score_knock(state, seat)


@kernel
def take_upcard(state: State, seat: int) -> None:
    card = state.upcard
    state.pile[card] = 0
    state.pile_count -= 1
    state.discarded_by[1 - seat] = without(state.discarded_by[1 - seat], card)
    state.hands[seat] |= bit(card)
    state.picked_up[seat] |= bit(card)
    state.phase, state.upcard, state.just_taken = DISCARDING, NONE, card


@kernel
def give_up(state: State, seat: int, card: int) -> None:
    """The card leaves the hand, which ends the turn."""
    state.hands[seat] = without(state.hands[seat], card)
    state.picked_up[seat] = without(state.picked_up[seat], card)
    state.just_taken = NONE
    state.turns += 1


@kernel
def discard(state: State, seat: int, card: int) -> None:
    give_up(state, seat, card)
    put_on_pile(state, card)
    state.discarded_by[seat] |= bit(card)
    if state.stock_count > WALL and state.turns < MAX_TURNS:
        state.phase, state.to_move = DRAWING, 1 - seat
        return
    finish_deal(state, all_sides(state.rules))
    state.phase = state.upcard = state.knocker = NONE
    state.shown[0] = state.shown[1] = state.shown_sets = state.shown_runs = state.laid_off = 0


@kernel
def score_knock(state: State, knocker: int) -> None:
    hand, defence = state.hands[knocker], state.hands[1 - knocker]
    sets = best_sets(hand, 0, 0)
    runs = in_runs(hand & ~sets)
    knocked_with = value_of(hand & ~sets & ~runs)
    gin = knocked_with == 0

    open_runs, fits = (0, 0) if gin else (runs, fitting(sets))
    own_sets = best_sets(defence, open_runs, fits)
    rest = defence & ~own_sets
    own_runs = in_runs(rest)
    state.laid_off = rest & ~own_runs & (in_runs(rest | open_runs) | fits)
    left_with = value_of(rest & ~own_runs & ~state.laid_off)

    if gin:
        award_deal(state, knocker, state.rules.gin_bonus + left_with)
    elif knocked_with < left_with:
        award_deal(state, knocker, left_with - knocked_with)
    else:
        award_deal(state, 1 - knocker, state.rules.undercut_bonus + knocked_with - left_with)
    state.phase, state.knocker = NONE, knocker
    state.shown[0], state.shown[1] = state.hands[0], state.hands[1]
    state.shown_sets, state.shown_runs = sets | own_sets, runs | own_runs


@kernel
def match_winners(state: State) -> int:
    return first_to(state, state.rules.target)
