"""The rules of the phantom games in brief, for prompts."""

from collections.abc import Iterator

from seatview.games._phantom.boards import HEX
from seatview.games._phantom.rules import Rules


def brief(rules: Rules) -> Iterator[str]:
    yield "The board has columns A to C and rows 1 to 3, with A1 at the top left. x moves first, and then o."
    if rules.board == HEX:
        yield (
            "A cell touches its neighbours in its row and its column, and those up to the right and down to "
            "the left. So B2 touches all cells but A1 and C3."
        )
        yield "x wins with a chain of stones from row 1 to row 3, and o with one from column A to column C."
    else:
        yield "Three of your stones in a row, a column or a diagonal win. A full board is otherwise a draw."
    yield 'You never see the other seat\'s moves. "place B2" tries that cell, and takes it if it is free.'
    then = "you lose your turn" if rules.abrupt else "you try again"
    yield f"If the other seat has it already, you learn that, and {then}."
    yield "The winner scores 1 point."
