"""Deep responses to the books of the expert of liar's dice."""

from benchmarks.plan import Experiment
from seatview_baselines.bots.liars_dice.book import BOOKS, MOST_DICE, Dice, open_book
from seatview_baselines.experts.shipped import SHIPPED
from seatview_training.experts.liars_dice.cups import new_cups
from seatview_training.experts.liars_dice.response import response_value

CUTOFF = 0.001
SIZES = range(1, MOST_DICE + 1)


def cell(dice: Dice) -> str:
    if dice not in BOOKS:
        return ""
    value = response_value(new_cups(dice), open_book(SHIPPED / "liars_dice", dice), CUTOFF)
    return f"{(1 + value) / 2:.1%}"


DEEP_RESPONSES = Experiment(
    "The strongest response to `expert`",
    "It knows the expert's tables, remembers every bid, and searches until the expert's bids so far have a "
    f"probability below {CUTOFF}. Its win shares in a single deal are exact sums over both roles. They are "
    "lower bounds, which still rise as that cutoff falls.",
    ("Opener's dice", *(f"Against {other}" for other in SIZES)),
    lambda: ([str(opener), *(cell((opener, other)) for other in SIZES)] for opener in SIZES),
)
