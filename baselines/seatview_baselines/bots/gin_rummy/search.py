"""What gin rummy offers a search: the moves worth valuing, and a likelier hand for the opponent."""

import numpy as np

from seatview.core import kernel, local_array
from seatview.core.base import Moves, offer
from seatview.core.bits import bit, count, has, members, without
from seatview.core.options import Settings
from seatview.core.rng import Rng, below, pick
from seatview.games.gin_rummy.actions import DISCARD, TAKE
from seatview.games.gin_rummy.melds import VALUE, deadwood, unmelded
from seatview.games.gin_rummy.rules import DISCARDING, State, may_discard
from seatview.games.gin_rummy.view import View, unseen
from seatview.games.gin_rummy.worlds import shuffle_into_stock
from seatview_baselines.bots.gin_rummy.levels import (
    MOST_HELD,
    SAME_RANK,
    STARTS_OVER,
    HardParams,
    best_knock,
    discard_cost,
    leave_upcard,
    upcard_gain,
    upcard_knocks,
)

_HARD = Settings(HardParams, "hard", {}).compiled()

MOST_DISCARDS = 5
CLOSE_DISCARD = 9.0  # in `hard`'s costs, behind its own choice
CLEAR_LOSS, CLEAR_GAIN = -2.0, 10.0  # of the upcard against the average draw

_THREE_IN_A_ROW = 0b111
_MAX_MELDS = 6  # of three cards, through one card: three runs and three sets


@kernel
def shortlist(view: View, moves: Moves, rng: Rng) -> None:
    """The moves that `hard` finds close."""
    if view.phase != DISCARDING:
        gain = CLEAR_GAIN if upcard_knocks(view) else upcard_gain(view, _HARD[0])
        moves.count = 0
        if gain > CLEAR_LOSS:
            offer(moves, TAKE)
        if gain < CLEAR_GAIN:
            offer(moves, leave_upcard(view))
        return
    knock = best_knock(view, moves)
    moves.count = 0
    if knock:
        offer(moves, knock)
    else:
        _offer_discards(view, moves)


@kernel
def _offer_discards(view: View, moves: Moves) -> None:
    cards, costs = local_array(np.int64, MOST_HELD), local_array(np.float64, MOST_HELD)
    for listed, card in enumerate(members(may_discard(view.hand, view.just_taken))):
        cost = discard_cost(view, unmelded(without(view.hand, card)), unseen(view), card, _HARD[0])
        place = listed
        while place > 0 and costs[place - 1] > cost:
            cards[place], costs[place] = cards[place - 1], costs[place - 1]
            place -= 1
        cards[place], costs[place] = card, cost
    for place in range(MOST_DISCARDS):
        if costs[place] <= costs[0] + CLOSE_DISCARD:
            offer(moves, DISCARD + cards[place])


@kernel
def infer(view: View, rng: Rng, world: State) -> None:
    """A uniform guess leaves the opponent a hand as poor as a fresh one, and so the viewer too much time.

    Here its pickups lie in melds where they can, and each of its draws has had the chance to replace its
    dearest unmelded card, short of a hand with which it would have knocked.
    """
    hand, known, hidden = world.hands[1], view.picked_up[1], unseen(view)
    for card in members(known):
        if has(unmelded(hand), card):
            meld = _some_meld(card, (hidden | known) & ~view.declined[1], rng)
            spare = unmelded(hand) & ~known & ~meld
            if count(spare) >= count(meld & ~hand):
                for wanted in members(meld & ~hand):
                    hand = without(hand, pick(rng, spare & hand)) | bit(wanted)

    for _ in range(count(view.discarded_by[1]) + count(view.picked_up[0]) - count(known)):
        drawn = pick(rng, hidden & ~hand)
        thrown = drawn
        loose = unmelded(hand | bit(drawn))
        dearest = VALUE[drawn] if has(loose, drawn) else 0
        for card in members(loose & ~known):
            if VALUE[card] > dearest:
                thrown, dearest = card, VALUE[card]
        improved = without(hand | bit(drawn), thrown)
        if deadwood(improved) > view.knock_limit:
            hand = improved
    world.hands[1] = hand
    shuffle_into_stock(hidden & ~hand, rng, world)


@kernel
def _some_meld(card: int, allowed: int, rng: Rng) -> int:
    """A random meld of three that holds the card and otherwise allowed ones; 0 if there is none."""
    melds, total = local_array(np.int64, _MAX_MELDS), 0
    allowed |= bit(card)
    for start in members(STARTS_OVER[card]):
        melds[total] = _THREE_IN_A_ROW << start
        total += melds[total] & ~allowed == 0
    for left_out in members(SAME_RANK[card]):
        melds[total] = without(SAME_RANK[card], left_out) | bit(card)
        total += melds[total] & ~allowed == 0
    return melds[below(rng, total)] if total else 0
