"""Battleship as text."""

from itertools import accumulate

from seatview.core import Array
from seatview.core.schema import NONE, in_order
from seatview.core.text import agent_name, listed, seat_name
from seatview.games.battleship.grid import COLUMNS, cell_labels
from seatview.games.battleship.rules import FLAG, HIT, SEATS, SUNK, Rules, State, lengths
from seatview.games.battleship.view import View

_MARKS = ".ox*"  # by answer
_SHIP = "#"
_KEY = "Key: # ship, o miss, x hit, * sunk"
_LEAST_WIDTH = 14  # of a grid, so that its title fits


def ships_in(rules: Rules, hand: Array) -> list[list[int]]:
    """The cells of each ship that has been placed."""
    cells, ends = in_order(hand), accumulate(lengths(rules))
    return [cells[end - n : end] for n, end in zip(lengths(rules), ends, strict=True) if end <= len(cells)]


def span(rules: Rules, cells: list[int]) -> str:
    return "-".join(cell_labels(rules.size)[cell] for cell in sorted({cells[0], cells[-1]}))


def fleet_text(rules: Rules, hand: Array) -> str:
    return listed(span(rules, ship) for ship in ships_in(rules, hand))


def _grid(title: str, size: int, marks: list[str]) -> list[str]:
    rows = [f"{row + 1:2} {' '.join(marks[row * size : (row + 1) * size])}" for row in range(size)]
    return [f"   {title}", f"   {' '.join(COLUMNS[:size])}", *rows]


def _grids(view: View) -> list[str]:
    size = view.rules.size
    theirs = [
        _MARKS[SUNK if wreck else answer] for answer, wreck in zip(view.answers[0], view.wrecks, strict=True)
    ]
    own = [_MARKS[answer] for answer in view.answers[1]]
    for ship in ships_in(view.rules, view.hand):
        sunk = all(view.answers[1][cell] for cell in ship)
        for cell in ship:
            own[cell] = _MARKS[SUNK] if sunk else own[cell] if view.answers[1][cell] else _SHIP
    width = max(2 * size + 2, _LEAST_WIDTH)
    pairs = zip(_grid("Opponent", size, theirs), _grid("You", size, own), strict=True)
    return [f"{left:{width}}    {right}" for left, right in pairs]


def _shots(view: View, seat: int) -> str:
    labels, told, sinkings = cell_labels(view.rules.size), [], 0
    for cell in in_order(view.shots[seat]):
        answer = "(hit)" * (view.answers[seat][cell] == HIT)
        if view.answers[seat][cell] == SUNK:
            wreck = [
                other for other, number in enumerate(view.wrecks) if seat == 0 and number == sinkings + 1
            ]
            shown = span(view.rules, wreck) if wreck else view.sunk_lengths[seat][sinkings]
            answer = f"(sunk {shown})" if shown else "(sunk)"
            sinkings += 1
        told.append(labels[cell] + answer)
    return listed(told)


def afloat_text(view: View, seat: int) -> str:
    if view.rules.on_sink == FLAG:
        ships = len(lengths(view.rules))
        return f"{ships - view.answers[1 - seat].count(SUNK)} of {ships}"
    kinds = [str(length) for length, ships in enumerate(view.afloat[seat], 1) for _ in range(ships)]
    return listed(reversed(kinds))


def describe(view: View) -> str:
    rules, ships = view.rules, lengths(view.rules)
    lines = [*_grids(view), _KEY, f"Your fleet: {fleet_text(rules, view.hand)}"]
    if min(view.placed) < len(ships):
        placed = (f"{seat_name(rules, seat)} {view.placed[seat]} of {len(ships)}" for seat in range(SEATS))
        lines += [f"Ships placed: {', '.join(placed)}", f"First to fire: {seat_name(rules, view.first)}"]
        task = f"place a ship of length {ships[view.placed[view.to_move]]}" if view.to_move != NONE else ""
    else:
        afloat = (f"{seat_name(rules, seat)} {afloat_text(view, seat)}" for seat in range(SEATS))
        lines += [f"Your shots: {_shots(view, 0)}", f"Opponent's shots: {_shots(view, 1)}"]
        lines.append(f"Afloat: {', '.join(afloat)}")
        task = "fire"
    if view.to_move != NONE:
        lines.append(f"To move: {seat_name(rules, view.to_move)}, to {task}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    return "\n".join(
        f"{agent_name(seat)}: {fleet_text(state.rules, state.hands[seat])}" for seat in range(SEATS)
    )
