"""Guess the order of the prizes to come and, if bids are hidden, what the opponent bid.

Each of the opponent's cards *lost* to a higher bid, *won* against a lower one, tied, or is still held. The
sampler counts the ways to complete each choice of these fates, from the lowest card up, and draws the fates
by those counts. So it is exactly uniform and never has to try again.
"""

import numpy as np

from seatview.core import Array, Bits, Record, kernel, local, local_array
from seatview.core.bits import bit, count, first_few, has, highest, members, without
from seatview.core.rng import Rng, pick, shuffle, uniform
from seatview.games.goofspiel.rules import MAX_CARDS, NO_BID, RANDOM, SEATS, SHOWN, State, card_of, face_value
from seatview.games.goofspiel.view import View, finished_turns

_SIDE = MAX_CARDS + 2  # a count runs from 0 to MAX_CARDS, and a border of zeros follows
_CELLS = _SIDE**3


class Fates(Record):
    """The cards that one seat has bid, by what came of them."""

    won: Bits
    lost: Bits
    tied: Bits


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    state.turn = finished_turns(view)
    _stack_the_prizes(view, rng, state.stock)
    for seat in range(SEATS):
        state.won[seat], state.totals[seat] = view.won[seat], view.totals[seat]
    for prize in range(MAX_CARDS):
        state.bids[0, prize], state.bids[1, prize] = view.bids[prize], view.opponent_bids[prize]
    state.hands[0], state.hands[1] = view.hand, view.opponent_hand
    state.pending[0] = view.pending
    state.to_move = 0 if view.pending == NO_BID else 1
    return view.rules.bids == SHOWN or _guess_the_bids(view, rng, state)


@kernel
def _stack_the_prizes(view: View, rng: Rng, stock: Array) -> None:
    cards, face_down = view.rules.cards, 0
    for prize in range(cards):
        if view.prizes[prize]:
            stock[view.prizes[prize] - 1] = prize
        else:
            face_down += 1
            stock[cards - face_down] = prize  # the lowest comes last
    if view.rules.prizes == RANDOM:
        shuffle(rng, stock[cards - face_down :], face_down)


@kernel
def _guess_the_bids(view: View, rng: Rng, state: State) -> bool:
    own, theirs, prize_of = local(Fates), local(Fates), local_array(np.int64, MAX_CARDS)
    for prize in range(view.rules.cards):
        if view.bids[prize] == NO_BID:
            continue
        card = card_of(view.bids[prize])
        prize_of[card] = prize
        if has(view.won[0], prize):
            own.won |= bit(card)
        elif has(view.won[1], prize):
            own.lost |= bit(card)
        else:
            own.tied |= bit(card)
            state.bids[1, prize] = view.bids[prize]
    if not _draw_fates(view.rules.cards, own, rng, theirs):
        return False
    state.hands[1] = first_few(view.rules.cards) & ~(theirs.won | theirs.lost | theirs.tied)

    # The bid with the fewest candidates picks first, so no pick changes how many the later ones have.
    for card in members(own.won):
        beaten = pick(rng, theirs.lost & first_few(card))
        theirs.lost = without(theirs.lost, beaten)
        state.bids[1, prize_of[card]] = face_value(beaten)
    while own.lost:
        card = highest(own.lost)
        higher = pick(rng, theirs.won & ~first_few(card + 1))
        own.lost, theirs.won = without(own.lost, card), without(theirs.won, higher)
        state.bids[1, prize_of[card]] = face_value(higher)
    return True


@kernel
def _cell(card: int, lost: int, won: int) -> int:
    """The place in `ways` for a card, when so many of the opponent's lower cards have lost and won."""
    return (card * _SIDE + lost) * _SIDE + won


@kernel
def _ways_by_fate(ways: Array, own: Fates, card: int, lost: int, won: int) -> tuple[float, float, float]:
    """The ways to go on if the opponent's card lost, if it won, and if it did neither."""
    neither = ways[_cell(card + 1, lost, won)]
    if has(own.tied, card):
        return 0.0, 0.0, neither
    unmatched = max(count(own.lost & first_few(card)) - won, 0)  # lower bids that this card may have beaten
    return ways[_cell(card + 1, lost + 1, won)], unmatched * ways[_cell(card + 1, lost, won + 1)], neither


@kernel
def _count_ways(cards: int, own: Fates, ways: Array) -> None:
    """The counts are at most 13!, which a float holds exactly."""
    all_lost, all_won = count(own.won), count(own.lost)
    for card in range(cards, -1, -1):
        for lost in range(all_lost + 2):
            for won in range(all_won + 2):
                ways[_cell(card, lost, won)] = 0.0
    ways[_cell(cards, all_lost, all_won)] = 1.0
    for card in range(cards - 1, -1, -1):
        lower_wins, lower_losses = count(own.won & first_few(card)), count(own.lost & first_few(card))
        for lost in range(lower_wins, min(all_lost, card) + 1):
            victims = lost - lower_wins if has(own.won, card) else 1  # that our bid of this card may have had
            for won in range(min(lower_losses, card - lost) + 1):
                if_lost, if_won, neither = _ways_by_fate(ways, own, card, lost, won)
                ways[_cell(card, lost, won)] = victims * (if_lost + if_won + neither)


@kernel
def _draw_fates(cards: int, own: Fates, rng: Rng, theirs: Fates) -> bool:
    ways = local_array(np.float64, _CELLS)
    _count_ways(cards, own, ways)
    if ways[_cell(0, 0, 0)] == 0.0:
        return False
    theirs.tied = own.tied
    for card in range(cards):
        if_lost, if_won, neither = _ways_by_fate(ways, own, card, count(theirs.lost), count(theirs.won))
        drawn = uniform(rng) * (if_lost + if_won + neither)
        if drawn < if_lost:
            theirs.lost |= bit(card)
        elif drawn < if_lost + if_won:
            theirs.won |= bit(card)
    return True
