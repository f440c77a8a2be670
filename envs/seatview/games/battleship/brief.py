"""The rules of battleship in brief, for prompts."""

from collections.abc import Iterator

from seatview.core.text import listed
from seatview.games.battleship.rules import CELLS, FLAG, KIND, RANDOM, Rules, lengths

_SINKING = {CELLS: "shows the ship's cells", KIND: "shows the ship's length", FLAG: "shows nothing more"}


def brief(rules: Rules) -> Iterator[str]:
    yield (
        f"Each seat hides ships of lengths {listed(map(str, lengths(rules)))} on its own grid of "
        f"{rules.size} by {rules.size}. A cell is a column letter and a row number, with A1 at the top left."
    )
    yield "A ship lies across or down, inside the grid. Ships may touch but not overlap."
    if rules.placement == RANDOM:
        yield "Both fleets are placed at random."
    else:
        yield (
            "First each seat places its ships in that order, unseen. "
            '"place A1 across" puts your next ship with its top-left cell on A1.'
        )
    yield 'The seats then take turns, after a hit too, to "fire" at a cell that they have not fired at.'
    yield f"The answer is miss, hit or sunk. A sinking {_SINKING[rules.on_sink]}."
    yield "Sinking the last ship wins, and scores a point for each of the winner's ship cells not hit."
