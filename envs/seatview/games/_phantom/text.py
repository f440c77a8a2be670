"""The phantom games as text. The first seat's stones are `x`, and the other's `o`."""

from collections.abc import Iterator

from seatview.core import has, listed
from seatview.core.text import agent_name
from seatview.games._phantom.boards import COLUMNS, HEX, LABELS, SEATS, SIDE_LENGTH
from seatview.games._phantom.rules import PLACE, Rules, State
from seatview.games._phantom.view import View

MARKS = "xo"


def goal(rules: Rules, first: int) -> str:
    """What the viewer plays for, if `first` is its view's."""
    if rules.board == HEX:
        return "join column A to column C" if first else "join row 1 to row 3"
    return "get three in a line"


def tried_cells(tries: list[int]) -> list[int]:
    return [action - PLACE for action in tries if action]


def _tries(tries: list[int], found: int) -> str:
    return listed(LABELS[cell] + " (taken)" * has(found, cell) for cell in tried_cells(tries))


def _board(rules: Rules, crosses: int, noughts: int) -> list[str]:
    """Each row of hexagons lies half a cell further right."""
    lines = [f"  {' '.join(COLUMNS)}"]
    for row in range(SIDE_LENGTH):
        cells = range(row * SIDE_LENGTH, (row + 1) * SIDE_LENGTH)
        marks = (
            MARKS[0] if has(crosses, cell) else MARKS[1] if has(noughts, cell) else "." for cell in cells
        )
        lines.append(f"{' ' * row * (rules.board == HEX)}{row + 1} {' '.join(marks)}")
    return lines


def describe(view: View) -> str:
    stones = (view.found, view.placed) if view.first else (view.placed, view.found)
    lines = [f"You are {MARKS[view.first]}: {goal(view.rules, view.first)}.", *_board(view.rules, *stones)]
    lines.append(f"Your tries: {_tries(list(view.tries), view.found)}")
    if not view.done:
        lines.append(f"To move: {'you' if view.on_turn else 'opponent'}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    lines = _board(state.rules, state.placed[state.first], state.placed[1 - state.first])
    for seat in range(SEATS):
        lines.append(f"{agent_name(seat)} tried: {_tries(state.tries[seat], state.found[seat])}")
    return "\n".join(lines)


def events(before: View | None, after: View) -> Iterator[str]:
    if before is None:
        order = "second" if after.first else "first"
        yield f"you are {MARKS[after.first]}, and move {order}: {goal(after.rules, after.first)}"
        return
    for cell in tried_cells(list(after.tries))[len(tried_cells(list(before.tries))) :]:
        if has(after.placed, cell):
            yield f"you placed {LABELS[cell]}"
        else:
            yield f"you tried {LABELS[cell]}, which is taken" + ", and lost your turn" * after.rules.abrupt
    if not before.on_turn and (after.on_turn or after.deals > before.deals):
        yield "opponent took a turn"
