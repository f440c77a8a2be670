"""The bot without conventions. It takes a hint to say what it says, and so can sit with anyone."""

import numpy as np

from seatview.core import Moves, Rng, count, has, kernel, local
from seatview.games.hanabi.actions import DISCARD, PLAY, meaning
from seatview.games.hanabi.cards import OF_CARD
from seatview.games.hanabi.rules import touched_by
from seatview.games.hanabi.view import View
from seatview_baselines.bot import NoParams
from seatview_baselines.bots.hanabi.counting import (
    Tally,
    chance,
    count_cards,
    hinted,
    named_by,
    surely,
    told,
    unseen_copies,
)

# The order of its wishes. What tells two moves of one wish apart stays below the gap to the next.
SURE_PLAY, HINT_TO_PLAY, HINT_TOWARD_PLAY, SURE_DISCARD, HINT_TO_KEEP, ANY_DISCARD, ANY_HINT, GAMBLE = range(
    800, 0, -100
)


@kernel
def choose(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    tally = local(Tally)
    count_cards(view, tally)
    unseen = unseen_copies(view, tally)
    best, highest = moves.actions[0], -np.inf
    for index in range(moves.count):
        kind, seat, which = meaning(view.rules, moves.actions[index])
        if kind in (DISCARD, PLAY):
            value = _own_card(tally, kind, hinted(view, 0, which) & unseen)
        else:
            value = _hint(view, tally, seat, kind, which)
        if value > highest:
            best, highest = moves.actions[index], value
    return best


@kernel
def _own_card(tally: Tally, kind: int, options: int) -> float:
    """It gambles only when plays are its only legal moves, as with `hints=0`."""
    if kind == PLAY:
        return SURE_PLAY if surely(options, tally.playable) else GAMBLE + chance(options, tally.playable)
    if surely(options, tally.dead):
        return SURE_DISCARD
    return ANY_DISCARD + chance(options, tally.dead) - 3 * chance(options, tally.critical)


@kernel
def _hint(view: View, tally: Tally, seat: int, kind: int, value: int) -> float:
    touched = touched_by(view.hands[seat - 1], view.held[seat], kind, value)
    named = named_by(kind, value)
    wish, plays, ruled_out = ANY_HINT, 0, 0
    for place in range(view.held[seat]):
        card, before = OF_CARD[view.hands[seat - 1, place]], hinted(view, seat, place) & tally.left
        after = before & (named if has(touched, place) else ~named)
        ruled_out += count(before & ~after)
        if after == before or surely(before, tally.playable):
            continue
        if surely(after, tally.playable):
            wish, plays = HINT_TO_PLAY, plays + 1
        elif has(touched, place) and card & tally.playable:
            wish = max(wish, HINT_TOWARD_PLAY)
        elif has(touched, place) and card & tally.critical and not has(told(view, seat), place):
            wish = max(wish, HINT_TO_KEEP)
    return wish + 5 * plays - seat + ruled_out / 250
