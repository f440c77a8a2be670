"""Worlds for the expert's search, dealt by a network that tells who holds each card that is out.

Weighing uniform worlds by three seats' moves leaves a few in a hundred with any weight. These all count.
"""

from typing import Annotated

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Record,
    Rng,
    allocating_driver,
    below,
    bit,
    copy,
    count,
    has,
    kernel,
    local,
    local_array,
    members,
    ranked,
)
from seatview.core.cards import ALL_CARDS, CARDS, OF_SUIT, RANKS, SUIT
from seatview.core.rng import uniform
from seatview.games.hokm.ranking import ABOVE, HEIGHT, beating
from seatview.games.hokm.rules import HAND, SEATS, State, play_card
from seatview.games.hokm.view import View
from seatview_baselines.bots.hokm.beliefs import BELOW, Beliefs, form_beliefs
from seatview_baselines.experts import perceptron
from seatview_baselines.networks.features import Figure, figures, width

FILE, HIDDEN = "holders.safetensors", 32
KINDS = LEADS, TAKES, YIELDS_TO_PARTNER, YIELDS, DISCARDS, RUFFS = range(6)  # of a card that is played
_SWAPS = 6  # tried for each card that is out


class Clues(Record):
    """On whether one seat holds one card. The counts are of that seat's moves."""

    rough: Figure  # the probability by `Beliefs`, which is 0 if it cannot
    share: Figure  # of the cards that are out, its hand's
    is_hakem: Figure
    is_trump: Figure
    height: Figure
    above_out: Figure
    below_out: Figure
    lateness: Figure
    played_lower: Annotated[Array, figures(len(KINDS))]  # by kind, in this suit
    played_higher: Annotated[Array, figures(len(KINDS))]
    played_next_lower: Figure  # of the cards then left
    played_next_higher: Figure
    overpaid: Figure  # it took with a higher card where this would have done
    ducked: Annotated[Array, figures(2 * (SEATS - 1))]  # by place in the trick, and whose card was the best
    ducked_as_top: Figure
    did_not_ruff: Annotated[Array, figures(2)]
    led_another: Figure
    led_another_as_top: Figure
    discarded_another: Figure


INPUTS, _CLUES = width(Clues), Clues.dtype


@allocating_driver
def read_clues(views: Array) -> Array:
    """[view, seat, card], blank for the viewer and for cards that are not out."""
    clues = np.zeros((len(views), SEATS, CARDS), _CLUES)
    for row in range(len(views)):
        if views[row].trump != NONE:
            _read_view(views[row], clues[row])
    return clues


@kernel
def _read_view(view: View, clues: Array) -> None:
    beliefs, past, order = local(Beliefs), local(State), local_array(np.int64, CARDS)
    form_beliefs(view, beliefs)
    out, unplayed = beliefs.out, ALL_CARDS
    for seat in range(1, SEATS):
        for card in members(out):
            clue: Clues = clues[seat, card]
            clue.rough, clue.share = (
                beliefs.holds[seat, card],
                (HAND - count(view.played_by[seat])) / count(out),
            )
            clue.is_hakem, clue.is_trump = seat == view.hakem, SUIT[card] == view.trump
            clue.height, clue.lateness = HEIGHT[card] / RANKS, 1 - count(view.hand) / HAND
            clue.above_out, clue.below_out = count(ABOVE[card] & out) / 4, count(BELOW[card] & out) / 4
    copy(past.rules, view.rules)
    past.to_move, past.trump, past.led = view.hakem, view.trump, NONE
    for place in range(ranked(view.played, order)):
        if past.to_move != 0:
            for card in members(out):
                _read_play(past, order[place], unplayed, card, clues[past.to_move, card])
        play_card(past, order[place])
        unplayed &= ~bit(order[place])


@kernel
def _read_play(past: State, played: int, unplayed: int, card: int, clue: Clues) -> None:
    """What the card that the seat to move played there says of another."""
    is_top, is_partners = not ABOVE[card] & unplayed, past.best_seat % 2 == past.to_move % 2
    takers = 0 if past.led == NONE else beating(past.best_card, past.trump)
    if past.led == NONE:
        kind = LEADS
    elif SUIT[played] != past.led:
        kind = RUFFS if has(takers, played) else DISCARDS
    else:
        kind = TAKES if has(takers, played) else YIELDS_TO_PARTNER if is_partners else YIELDS

    if not has(OF_SUIT[SUIT[played]], card):
        clue.led_another += (kind == LEADS) / 2
        clue.led_another_as_top += kind == LEADS and is_top
        clue.discarded_another += (kind == DISCARDS) / 2
        clue.did_not_ruff[int(is_partners)] += (
            kind == DISCARDS and has(takers, card) and SUIT[card] == past.trump
        )
    elif has(ABOVE[played], card):
        clue.played_lower[kind] += 1
        clue.played_next_lower += not ABOVE[played] & BELOW[card] & unplayed
        if kind in (YIELDS, YIELDS_TO_PARTNER) and has(takers, card):
            clue.ducked[2 * (count(past.trick) - 1) + is_partners] += 1
        clue.ducked_as_top += kind != LEADS and is_top and has(takers, card)
    else:
        clue.played_higher[kind] += 1
        clue.played_next_higher += not BELOW[played] & ABOVE[card] & unplayed
        clue.overpaid += has(takers, card)


def as_floats(clues: Array) -> Array:
    return clues.view(np.float32).reshape(*clues.shape, INPUTS)


def odds_of(weights: Array, view: Array) -> Array:
    """[seat, card]: in proportion to the probability that the seat holds the card."""
    clues = read_clues(view)[0]
    return np.exp(_logits(weights, as_floats(clues).ravel()).reshape(SEATS, CARDS)) * (clues["rough"] > 0)


@allocating_driver
def _logits(weights: Array, inputs: Array) -> Array:
    rows = len(inputs) // INPUTS
    activations = np.concatenate((inputs, np.empty(rows * (2 * HIDDEN + 1), np.float32)))
    return activations[perceptron.forward(weights, INPUTS, HIDDEN, 1, activations, rows) :]


@allocating_driver
def deal_by_odds(worlds: Array, odds: Array, key: int) -> None:
    """Swap cards between the other seats by Metropolis's rule, toward the product of their odds."""
    rng, cards, holders = local(Rng), np.empty(CARDS, np.int64), np.empty(CARDS, np.int64)
    rng.position = key
    for index in range(len(worlds)):
        world, out = worlds[index], 0
        for seat in range(1, SEATS):
            for card in members(world.hands[seat]):
                cards[out], holders[card], out = card, seat, out + 1
        for _ in range(_SWAPS * out):
            one, other = cards[below(rng, out)], cards[below(rng, out)]
            first, second = holders[one], holders[other]
            before, after = odds[first, one] * odds[second, other], odds[second, one] * odds[first, other]
            if first != second and uniform(rng) * before < after:
                _exchange(world, first, one, other)
                _exchange(world, second, other, one)
                holders[one], holders[other] = second, first


@kernel
def _exchange(world: State, seat: int, given: int, taken: int) -> None:
    world.hands[seat] ^= bit(given) | bit(taken)
    if has(world.first_five[seat], given):
        world.first_five[seat] ^= bit(given) | bit(taken)
