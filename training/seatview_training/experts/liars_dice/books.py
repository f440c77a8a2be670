"""The books for two seats, and the work that goes into each."""

import math
from pathlib import Path

from seatview.games.liars_dice.bids import FACES
from seatview_baselines.bots.liars_dice.book import BOOKS, FILE, MOST_DICE, Dice, Pages, stored_name
from seatview_baselines.experts.lookup import save_compressed
from seatview_training.experts.liars_dice.binding import COARSE, FINE, bind
from seatview_training.experts.liars_dice.cfr import Budget, solve
from seatview_training.experts.liars_dice.cups import new_cups

WHOLE_TREE = Budget(4000, 1e-10, 0.0, probe=1.0)
FEW_DICE = Budget(500, 1e-4, 0.1)  # up to four in all
MORE_DICE = Budget(600, 1e-3, 0.3)
FULL_CUPS = Budget(1500, 6e-4, 0.12)


def make_books(folder: Path, effort: float) -> None:
    save_books(folder, {dice: make_book(dice, effort) for dice in BOOKS})


def save_books(folder: Path, books: dict[Dice, Pages]) -> None:
    arrays = {
        stored_name(dice, part): array
        for dice, pages in books.items()
        for part, array in pages._asdict().items()
    }
    save_compressed(folder / FILE, arrays)


def make_book(dice: Dice, effort: float) -> Pages:
    total = sum(dice)
    budget = {2: WHOLE_TREE, 3: FEW_DICE, 4: FEW_DICE, 2 * MOST_DICE: FULL_CUPS}.get(total, MORE_DICE)
    floor = (total // 2 - 2) * FACES - 2  # sixes, two short of half the dice: nearly always true
    cups = new_cups(dice)
    nodes = solve(cups, budget._replace(iterations=math.ceil(budget.iterations * effort), floor=floor))
    return bind(cups, nodes, FINE if budget is WHOLE_TREE else COARSE)
