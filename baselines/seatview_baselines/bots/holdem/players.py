"""Bots for Texas hold'em. Each has one move for a view, and states it as its probabilities."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from seatview.core import NONE, Moves, Real, Record, Rng, count, kernel
from seatview.games.holdem.betting import last_action
from seatview.games.holdem.options import CALL, FOLD, LIMIT, RAISE, ROUNDS
from seatview.games.holdem.rules import board_cards
from seatview.games.holdem.view import View, cost, pot
from seatview_baselines.bot import BotSpec, NoParams
from seatview_baselines.bots.holdem.equity import equity, standing
from seatview_baselines.bots.mixed import mixed_bot

MARGIN, WARINESS = 0.15, 0.4
_MOST_HEEDED = 4  # raises: a seat that goes on raising says no more by it


class Params(Record):
    margin: Annotated[float, Real(MARGIN, 0.0, 1.0, "It raises when this far from an even share to all.")]
    wariness: Annotated[float, Real(WARINESS, 0.0, 10.0, "How many more opponents each raise counts for.")]


@kernel
def opponents(view: View) -> int:
    return view.rules.seats - 1 - count(view.folded)


@kernel
def _raises_against(view: View) -> int:
    """About how many raises the others have made, as if the seat had made every second one."""
    raises = 0
    for each in range(ROUNDS):
        raises += (view.raises[each] + (view.raisers[each] > 0)) // 2
    return min(raises, _MOST_HEEDED)


@kernel
def nearest_raise(view: View, chips: float, most: float) -> int:
    """The legal raise that costs nearest to `chips`, and at most `most`; if there is none, a call."""
    best, least_gap = CALL, np.inf
    for action in range(RAISE, last_action(view.rules) + 1):
        price = cost(view, action)
        if price != NONE and price <= most and abs(price - chips) < least_gap:
            best, least_gap = action, abs(price - chips)
    return best


@kernel
def caller(view: View, params: NoParams) -> int:
    return CALL


@kernel
def raiser(view: View, params: NoParams) -> int:
    return nearest_raise(view, 0.0, np.inf)


@kernel
def heuristic(view: View, params: Params) -> int:
    board, others, called = board_cards(view.board), opponents(view), pot(view) + view.to_call
    share = equity(
        view.hand, board, standing(view.hand, board), others + params.wariness * _raises_against(view)
    )
    edge = (share * (1 + others) - 1) / others  # 0 for an even share of the pot, and 1 for all of it
    if edge >= params.margin:
        most = np.inf if view.rules.betting == LIMIT else view.to_call + called * share / max(1 - share, 1e-9)
        return nearest_raise(view, view.to_call + called * share, most)
    return CALL if share * called >= view.to_call else FOLD


def _bot(doc: str, decide: Callable[[View, Any], int], params: type[Record]) -> BotSpec:
    @kernel
    def choose(view: View, moves: Moves, params: Any, rng: Rng) -> int:
        return decide(view, params)

    @kernel
    def probability(view: View, params: Any, action: int) -> float:
        return 1.0 if action == decide(view, params) else 0.0

    return replace(mixed_bot(doc, probability, params), choose=choose)


BOTS = {
    "caller": _bot("Always checks or calls.", caller, NoParams),
    "raiser": _bot("Makes the smallest raise whenever it may, and otherwise calls.", raiser, NoParams),
    "heuristic": _bot(
        "Raises when its equity is well above an even share, and calls by the pot odds.", heuristic, Params
    ),
}
