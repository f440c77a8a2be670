"""Guess the hidden cards: uniformly among all shuffles that would have given the viewer this view."""

import numpy as np

from seatview.core import kernel, local_array
from seatview.core.bits import bit, count
from seatview.core.cards import ALL_CARDS
from seatview.core.dealing import deal_out
from seatview.core.rng import Rng, pick
from seatview.games.hokm.ranking import OF_SUITS
from seatview.games.hokm.rules import HAND, SEATS, SEEN_FIRST, State
from seatview.games.hokm.view import View, all_played, replay


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    if not replay(view, state):
        return False
    sizes, allowed = local_array(np.int64, SEATS), local_array(np.int64, SEATS)
    for seat in range(SEATS):
        sizes[seat] = HAND - count(view.played_by[seat])
        allowed[seat] = ALL_CARDS & ~OF_SUITS[view.voids[seat]]
    sizes[0] -= count(view.hand)  # until trump is named, the viewer's own hand has cards to guess too
    if not deal_out(ALL_CARDS & ~view.hand & ~all_played(view), SEATS, sizes, allowed, rng, state.hands):
        return False
    state.hands[0] |= view.hand

    five, dealt = view.first_five, state.hands[view.hakem] | view.played_by[view.hakem]
    for _ in range(SEEN_FIRST - count(five)):
        five |= bit(pick(rng, dealt & ~five))
    state.first_five[view.hakem] = five
    return True
