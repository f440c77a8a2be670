"""A bot for Kuhn poker."""

from typing import Annotated

from seatview.core import Real, Record, bit, kernel
from seatview.games.kuhn_poker.game import BET, View
from seatview_baselines.bot import Baselines
from seatview_baselines.bots.mixed import mixed_bot

JACK, QUEEN, KING = range(3)


class Params(Record):
    bluff: Annotated[float, Real(0.25, 0.0, 1.0, "The chance that it bets the jack.")]
    call: Annotated[float, Real(0.5, 0.0, 1.0, "The chance that it calls a bet with the queen.")]


@kernel
def probability(view: View, params: Params, action: int) -> float:
    if view.hand == bit(KING):
        bet = 1.0
    elif view.stakes[0] < view.stakes[1]:
        bet = params.call if view.hand == bit(QUEEN) else 0.0
    else:
        bet = params.bluff if view.hand == bit(JACK) else 0.0
    return bet if action == BET else 1 - bet


BASELINES = Baselines(
    bots={
        "heuristic": mixed_bot(
            "Bets the king, and sometimes bluffs with the jack or calls with the queen.", probability, Params
        )
    }
)
