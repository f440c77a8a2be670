"""What happened between two views of a game of battleship."""

from collections.abc import Iterator

from seatview.core.schema import in_order
from seatview.core.text import seat_name
from seatview.games.battleship.grid import cell_labels
from seatview.games.battleship.rules import HIT, MISS, SUNK, lengths
from seatview.games.battleship.text import fleet_text, ships_in, span
from seatview.games.battleship.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    rules = after.rules
    if before is None:
        if after.placed[0]:
            yield f"your fleet: {fleet_text(rules, after.hand)}"
        yield f"to fire first: {seat_name(rules, after.first)}"
        return
    seat = before.to_move
    if after.placed[seat] > before.placed[seat]:
        where = f" at {span(rules, ships_in(rules, after.hand)[-1])}" if seat == 0 else ""
        yield f"{seat_name(rules, seat)} placed a ship of length {lengths(rules)[before.placed[seat]]}{where}"
    else:
        cell = in_order(after.shots[seat])[-1]
        answer = {MISS: "miss", HIT: "hit"}.get(after.answers[seat][cell]) or _sunk(after, seat, cell)
        yield f"{seat_name(rules, seat)} fired at {cell_labels(rules.size)[cell]}: {answer}"


def _sunk(view: View, seat: int, cell: int) -> str:
    sinking = view.answers[seat].count(SUNK)
    if seat == 0:
        wreck = [other for other, number in enumerate(view.wrecks) if number == sinking]
    else:
        wreck = next(ship for ship in ships_in(view.rules, view.hand) if cell in ship)
    length = len(wreck) or view.sunk_lengths[seat][sinking - 1]
    if not length:
        return "sunk"
    return f"sunk, a ship of length {length}" + (f" at {span(view.rules, wreck)}" if wreck else "")
