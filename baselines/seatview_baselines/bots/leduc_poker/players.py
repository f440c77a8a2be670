"""A bot for Leduc poker."""

from typing import Annotated

from seatview.core import Real, Record, kernel, lowest, occurrences
from seatview.games.leduc_poker.game import CALL, MOST_RAISES, RAISE, View
from seatview_baselines.bot import Baselines
from seatview_baselines.bots.mixed import mixed_bot

WEAK, MIDDLING, STRONG = range(3)


class Params(Record):
    bluff: Annotated[float, Real(0.1, 0.0, 1.0, "The chance that it makes the first raise with a weak hand.")]
    call: Annotated[float, Real(0.8, 0.0, 1.0, "The chance that a middling hand calls in the last round.")]
    trap: Annotated[float, Real(0.3, 0.0, 1.0, "The chance that it opens a round by checking a strong hand.")]


@kernel
def grade(view: View) -> int:
    """Before the board, the card's rank. After it a pair is strong, and the better other rank middling."""
    rank = lowest(view.hand) // 2
    if not view.board:
        return rank
    board = lowest(view.board) // 2
    third = WEAK + MIDDLING + STRONG - rank - board
    return STRONG if rank == board else MIDDLING if rank > third else WEAK


@kernel
def probability(view: View, params: Params, action: int) -> float:
    betting, hand = view.betting[1 if view.board else 0], grade(view)
    raises, folding = 0.0, 0.0
    if hand == STRONG:
        raises = 1.0 if betting[0] else 1 - params.trap
    elif view.stakes[0] >= view.stakes[1]:
        raises = params.bluff if hand == WEAK else 0.0
    elif hand == WEAK:
        folding = 1.0
    elif view.board:
        folding = 1 - params.call
    if occurrences(betting, RAISE) >= MOST_RAISES:
        raises = 0.0
    return raises if action == RAISE else 1 - raises - folding if action == CALL else folding


BASELINES = Baselines(
    bots={
        "heuristic": mixed_bot(
            "Raises strong hands, calls with middling ones, and folds or bluffs with weak ones.",
            probability,
            Params,
        )
    }
)
