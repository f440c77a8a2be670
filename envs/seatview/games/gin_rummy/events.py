"""What happened between two views of a deal of gin rummy."""

from collections.abc import Iterator

from seatview.core.cards import LABELS, cards_text
from seatview.core.schema import NONE
from seatview.core.text import seat_name
from seatview.games.gin_rummy.rules import DISCARDING
from seatview.games.gin_rummy.text import melded
from seatview.games.gin_rummy.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    if before is None:
        yield f"you were dealt {cards_text(after.hand)}"
        yield f"{LABELS[after.upcard]} was turned up, and offered to {seat_name(after.rules, after.first)}"
        if after.rules.oklahoma:
            yield f"the knock limit is {after.knock_limit}"
        return
    mover = seat_name(after.rules, before.to_move)
    if after.deals > before.deals:
        yield from _ending(before, after, mover)
    elif before.phase == DISCARDING:
        yield f"{mover} discarded {LABELS[after.upcard]}"
    elif after.just_taken != NONE:
        yield f"{mover} took {LABELS[after.just_taken]}"
    elif after.phase == DISCARDING:
        yield f"{mover} drew {cards_text(after.hand & ~before.hand) if before.to_move == 0 else 'a card'}"
    else:
        yield f"{mover} passed on {LABELS[before.upcard]}"


def _ending(before: View, after: View, mover: str) -> Iterator[str]:
    if after.knocker == NONE:
        thrown = after.discarded_by[before.to_move] & ~before.discarded_by[before.to_move]
        yield f"{mover} discarded {cards_text(thrown) if after.done else 'a card'}"
        yield "the deal ended without a knock"
        return
    face_down = f", with {cards_text(before.hand & ~after.shown[0])} face down" if after.knocker == 0 else ""
    yield f"{mover} knocked{face_down}"
    for seat in (after.knocker, 1 - after.knocker):
        yield f"{seat_name(after.rules, seat)} showed {melded(after, seat)}"
    if after.points[1 - after.knocker]:
        yield f"{seat_name(after.rules, 1 - after.knocker)} undercut the knock"
