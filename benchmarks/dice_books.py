"""Deep responses to the books of the expert of liar's dice: `python -m benchmarks.dice_books [CUTOFF]`."""

import sys

from benchmarks.plan import print_table
from seatview_baselines.bots.liars_dice.book import BOOKS, MOST_DICE, Dice, open_book
from seatview_baselines.experts.shipped import SHIPPED
from seatview_training.experts.liars_dice.cups import new_cups
from seatview_training.experts.liars_dice.response import response_value

CUTOFF = 0.001
SIZES = range(1, MOST_DICE + 1)


def cell(dice: Dice, cutoff: float) -> str:
    if dice not in BOOKS:
        return ""
    value = response_value(new_cups(dice), open_book(SHIPPED / "liars_dice", dice), cutoff)
    return f"{(1 + value) / 2:.1%}"


if __name__ == "__main__":
    cutoff = float(sys.argv[1]) if sys.argv[1:] else CUTOFF
    rows = ([str(opener), *(cell((opener, other), cutoff) for other in SIZES)] for opener in SIZES)
    print_table(("Opener's dice", *(f"Against {other}" for other in SIZES)), rows)
