"""A seat's history: the events that it witnessed, worded from its successive views and nothing else."""

from collections.abc import Iterator, Mapping
from typing import Any

from seatview.core.bits import count
from seatview.core.text import by_side, field_lines, sides_named
from seatview.engine.seat_view import SeatView
from seatview.engine.world import World


class History:
    """Give it each view of one seat in turn, and read `lines`. It never meets a state or an action."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._last: SeatView | None = None

    def see(self, view: SeatView, closing: SeatView | None = None) -> list[str]:
        """Add, and return, what this view tells. A move that the seat could not see leaves no trace.

        Args:
            view: The seat's view at the start, or after a move.
            closing: What `closing_view` gave for that move. Without it, a view that has moved on to the next
                deal of a match tells only as much of the last move as it still holds.
        """
        if self._last is not None and self._last.stored.tobytes() == view.stored.tobytes():
            return []
        news = [f"{event[:1].upper()}{event[1:]}." for event in _events(self._last, view, closing)]
        self.lines += news
        self._last = view
        return news


def closing_view(before: World, action: int, seat: int) -> SeatView | None:
    """If this move ends a deal of a match, the seat's view of the table before it is cleared.

    The engine deals again within the step, so no observation shows this. It is the view with which the same
    move ends a single deal.

    Args:
        before: The world in which the move is about to be made. It is not changed.
        action: The move.
        seat: Whose view it is.
    """
    if not (before.game.spec.closing_views and before.game.rules.match):
        return None
    single = before.copy()
    single.tables.states["rules"]["match"] = False
    single.step(action)
    return single.view(seat) if single.done else None


def follow(world: World, action: int, histories: Mapping[int, History]) -> None:
    """Make a move, and tell it to the history of each of these seats."""
    closing = {seat: closing_view(world, action, seat) for seat in histories}
    world.step(action)
    for seat, history in histories.items():
        history.see(world.view(seat), closing[seat])


def _events(last: SeatView | None, view: SeatView, closing: SeatView | None) -> Iterator[str]:
    tell, after = view.game.spec.events or _changed_fields, view._record
    rules, in_match = after.rules, after.rules.match and view.game.spec.match_winners
    if last is None or after.deals > last._record.deals:
        if last is not None:
            yield from tell(last._record, after if closing is None or after.done else closing._record)
            yield f"points: {by_side(rules, after.points)}"
            if in_match:
                yield f"score: {by_side(rules, after.scores)}"
        if not after.done:
            if in_match:
                yield f"deal {after.deals + 1}"
            yield from tell(None, after)
    elif after.forfeit:
        yield f"{sides_named(rules, after.forfeit)} forfeited"
    else:
        yield from tell(last._record, after)
    if after.done and rules.sides > 1:
        yield "a draw" if count(after.winners) == rules.sides else f"{sides_named(rules, after.winners)} won"


def _changed_fields(before: Any, after: Any) -> list[str]:
    """For a game that does not word its events."""
    if before is None:
        return ["; ".join(field_lines(after))]
    if after.deals > before.deals and not after.done:
        return []  # the next deal's first line has every field
    old = field_lines(before)
    changed = [line for line in field_lines(after) if line not in old]
    return ["; ".join(changed)] if changed else []
