"""What the opponent's pickups and discards say about its hand: card by card, and of a whole guess."""

from itertools import combinations
from typing import Annotated

import numpy as np

from seatview.core import Array, Bits, Record, Rng, array, kernel, local_array
from seatview.core.bits import bit, count, has, highest, lowest, members, set_of
from seatview.core.cards import CARDS, OF_SUIT, RANKS, SUIT
from seatview.core.schema import NONE
from seatview.games.gin_rummy.melds import (
    EVERY_SUIT,
    FACE_VALUE,
    ONE_SUIT,
    RUN_STARTS,
    VALUE,
    unmelded,
    value_of,
)
from seatview.games.gin_rummy.rules import HAND, State
from seatview.games.gin_rummy.view import View, unseen
from seatview_baselines.bots.gin_rummy.features import NEAR
from seatview_baselines.bots.gin_rummy.levels import MATCHING, SAME_RANK, STARTS_OVER
from seatview_baselines.bots.gin_rummy.search import infer

WAYS = 3  # for a card to lie in a set of three, and at most in a run of three
_MELDS = 2 * WAYS

# Factors of the odds that the opponent holds a card.
_RANK_REFUSED, _NEAR_REFUSED = 0.5, 0.7  # for each such card that it has thrown or left
_CHEAPER, _MEAN_VALUE, _SETTLED = 0.13, 6.5, 10  # for each point of value, once so many turns are played
# Weights of the melds that may have been the reason for a pickup.
_KNOWN_CARD, _END_REFUSED, _NO_MELD = 8.0, 0.1, 0.15
_MOST_LIKELY = 0.95
_WORLDS_A_QUESTION = 3  # are guessed in the time of one decision of the network
# Log-odds of a whole hand, rounded from a logistic fit that tells true hands in self-play from `infer`'s.
_POINT, _LOOSE_CARD, _OUT, _LONE_POINT = 0.17, -0.4, 0.12, -0.06  # these grow to full weight with the turns
_WOULD_MELD, _LOOSE_PICKUP, _SAME_RANK_LOOSE, _NEAR_LOOSE, _DEARER_POINT = -1.5, 1.7, -0.65, -0.23, -0.2


def _melds_through(card: int) -> list[tuple[int, int]]:
    """For each set of three and then each run: its other two cards, and the cards that would extend it."""
    rank, suit = int(SAME_RANK[card]), int(OF_SUIT[SUIT[card]])
    sets = [(set_of(pair), rank & ~set_of(pair)) for pair in combinations(members(rank), 2)]
    runs = [(0b111 << low & ~bit(card), 0b10001 << low >> 1 & suit) for low in members(STARTS_OVER[card])]
    return sets + runs + [(0, 0)] * (WAYS - len(runs))


# By card and meld.
PARTNERS, _ENDS = np.array([_melds_through(card) for card in range(CARDS)]).transpose(2, 0, 1).copy()


class Beliefs(Record):
    live: Bits  # the unseen cards
    thrown: Bits  # by the opponent, with the first upcard if that is to be had or was taken
    refused: Bits  # those, and the upcards that it has left
    held: Annotated[Array, array(np.float64, CARDS)]  # the chance that the opponent holds a card
    drawn: Annotated[Array, array(np.float64, CARDS)]  # that it is the top of the stock
    extends: Annotated[Array, array(np.float64, CARDS)]  # that it extends a meld made with a pickup


@kernel
def melding(cards: int) -> int:
    """The cards that make a meld with two of these."""
    first, middle, last = cards & RUN_STARTS, cards >> 1 & RUN_STARTS, cards >> 2 & RUN_STARTS
    spades, hearts, diamonds, clubs = cards, cards >> RANKS, cards >> 2 * RANKS, cards >> 3 * RANKS
    pairs = spades & hearts | diamonds & clubs | (spades | hearts) & (diamonds | clubs)
    return middle & last | (first & last) << 1 | (first & middle) << 2 | (pairs & ONE_SUIT) * EVERY_SUIT


@kernel
def read_opponent(view: View, beliefs: Beliefs) -> None:
    """Fill a blank record. Taking the upcard changes nothing in it."""
    live, picked = unseen(view), view.picked_up[1]
    beliefs.live, beliefs.thrown = live, view.discarded_by[1] | view.picked_up[0]
    if view.upcard != NONE and view.turns == 0:
        beliefs.thrown |= bit(view.upcard)
    beliefs.refused = refused = beliefs.thrown | view.declined[1]

    odds, all_odds = local_array(np.float64, CARDS), 0.0
    slope = _CHEAPER * min(view.turns / _SETTLED, 1.0)
    for card in members(live):
        odds[card] = 1 + slope * (_MEAN_VALUE - VALUE[card])
        for other in members(refused & MATCHING[card]):
            odds[card] *= _RANK_REFUSED if has(SAME_RANK[card], other) else _NEAR_REFUSED
        all_odds += odds[card]
    for card in members(picked):
        odds[card] = _KNOWN_CARD
    for card in members(picked):
        _explain_pickup(card, live | picked, odds, beliefs)

    unexplained, in_stock = float(HAND - count(picked)), 0.0
    for card in members(live):
        unexplained -= beliefs.held[card]
    for card in members(live):
        share = max(unexplained, 0.0) * odds[card] / all_odds
        beliefs.held[card] = min(beliefs.held[card] + share, _MOST_LIKELY)
        in_stock += 1 - beliefs.held[card]
    for card in members(live):
        beliefs.drawn[card] = (1 - beliefs.held[card]) / in_stock
    for card in members(picked):
        beliefs.held[card] = 1


@kernel
def _explain_pickup(card: int, possible: int, odds: Array, beliefs: Beliefs) -> None:
    weights, mass = local_array(np.float64, _MELDS), _NO_MELD
    for meld in range(_MELDS):
        partners, weights[meld] = PARTNERS[card, meld], 0
        if partners and not partners & ~possible:
            weights[meld] = odds[lowest(partners)] * odds[highest(partners)]
            weights[meld] *= _END_REFUSED if _ENDS[card, meld] & beliefs.refused else 1.0
            mass += weights[meld]
    for meld in range(_MELDS):
        chance = weights[meld] / mass
        for other in members(PARTNERS[card, meld] & beliefs.live):
            beliefs.held[other] += chance * (1 - beliefs.held[other])
        for other in members(_ENDS[card, meld]):
            beliefs.extends[other] += chance * (1 - beliefs.extends[other])


@kernel
def completes(beliefs: Beliefs, card: int, first_meld: int) -> float:
    """How many of the card's sets, or from meld WAYS on its runs, lack only that card in the other hand."""
    expected = 0.0
    for meld in range(first_meld, first_meld + WAYS):
        partners = PARTNERS[card, meld]
        if partners:
            expected += beliefs.held[lowest(partners)] * beliefs.held[highest(partners)]
    return expected


@kernel
def _log_odds(view: View, world: State) -> float:
    """How well the other hand in a world from `infer` suits the opponent's play, up to a constant."""
    hand, picked, thrown = world.hands[1], view.picked_up[1], view.discarded_by[1] | view.picked_up[0]
    refused, loose, last, height = thrown | view.declined[1], unmelded(hand), FACE_VALUE, 0
    for card in members(view.discarded_by[1]):
        if view.pile[card] > height:
            last, height = VALUE[card], view.pile[card]
    shape = _POINT * value_of(loose) + _LOOSE_CARD * count(loose)
    shape += _OUT * count(melding(loose) & unseen(view))
    clues = _WOULD_MELD * count((melding(loose) | melding(hand & ~loose)) & refused)
    clues += _LOOSE_PICKUP * count(loose & picked)
    for card in members(loose & ~picked):
        clues += _SAME_RANK_LOOSE * count(SAME_RANK[card] & refused)
        clues += _NEAR_LOOSE * count(NEAR[card] & refused)
        if not MATCHING[card] & loose:
            shape += _LONE_POINT * VALUE[card]
            clues += _DEARER_POINT * max(VALUE[card] - last, 0)  # it would have gone before a cheaper one
    return clues + shape * count(thrown) / (count(thrown) + 2)


@kernel
def guess(view: View, rng: Rng, worlds: Array, log_weights: Array) -> int:
    for index in range(len(worlds)):
        infer(view, rng, worlds[index])
        log_weights[index] = _log_odds(view, worlds[index])
    return len(worlds) // _WORLDS_A_QUESTION
