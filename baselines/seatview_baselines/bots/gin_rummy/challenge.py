"""The baseline of the EAAI-21 gin rummy competition."""

from seatview.core import kernel
from seatview.core.bits import bit, count, has, members, without
from seatview.games.gin_rummy.actions import DISCARD, KNOCK, TAKE
from seatview.games.gin_rummy.melds import deadwood, in_runs, in_sets
from seatview.games.gin_rummy.rules import DISCARDING, MAX_DEADWOOD, may_discard
from seatview.games.gin_rummy.view import View
from seatview_baselines.bot import NoParams


@kernel
def least_deadwood(hand: int, just_taken: int) -> tuple[int, int]:
    """The least deadwood that a discard from eleven cards leaves, and the discards that leave it."""
    least, cards = MAX_DEADWOOD, 0
    for card in members(may_discard(hand, just_taken)):
        left = deadwood(without(hand, card))
        if left < least:
            least, cards = left, 0
        if left == least:
            cards |= bit(card)
    return least, cards


@kernel
def probability(view: View, params: NoParams, action: int) -> float:
    if view.phase != DISCARDING:
        # Any meld will do, even one that takes its cards from a better one.
        eleven = view.hand | bit(view.upcard)
        return 1.0 if has(in_runs(eleven) | in_sets(eleven), view.upcard) == (action == TAKE) else 0.0
    least, cards = least_deadwood(view.hand, view.just_taken)
    if (action >= KNOCK) != (least <= view.knock_limit):
        return 0.0
    return has(cards, action - (KNOCK if action >= KNOCK else DISCARD)) / count(cards)
