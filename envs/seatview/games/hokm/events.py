"""What happened between two views of a deal of Hokm."""

from collections.abc import Iterator

from seatview.core.bits import lowest
from seatview.core.cards import LABELS
from seatview.core.schema import NONE
from seatview.core.text import by_side, seat_name, side_name
from seatview.games.hokm.actions import SUIT_NAMES
from seatview.games.hokm.rules import TEAMS
from seatview.games.hokm.text import hand_text
from seatview.games.hokm.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    rules = after.rules
    if before is None:
        yield f"Hakem: {seat_name(rules, after.hakem)}"
        if after.first_five:
            yield f"your first five: {hand_text(after.first_five)}"
        return
    mover = seat_name(rules, before.to_move)
    if before.trump == NONE:
        yield f"{mover} named {SUIT_NAMES[after.trump]} as trump"
        yield f"you were dealt {hand_text(after.hand)}"
        return
    ended = after.deals > before.deals
    if ended and not after.done:  # the next deal of a match has cleared the table
        yield f"{mover} played the last card"
    else:
        card = lowest(after.played_by[before.to_move] & ~before.played_by[before.to_move])
        yield f"{mover} {'played' if before.trick else 'led'} {LABELS[card]}"
    if ended:
        side = 0 if after.points[0] else 1
        tricks = [before.tricks[team] + (team == side) for team in range(TEAMS)]
        yield f"{side_name(rules, side)} took trick {sum(tricks)}: {by_side(rules, tricks)}"
    elif not after.trick:
        taker = seat_name(rules, after.to_move)
        yield f"{taker} took trick {sum(after.tricks)}: {by_side(rules, after.tricks)}"
