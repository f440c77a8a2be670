"""What a deal of contract rummy is worth: by its winner, by its points, or by what it does to the match."""

import numpy as np

from seatview.core import count, has, kernel
from seatview.core.base import WIN
from seatview.engine.rewards import lead
from seatview.games.contract_rummy.groups import ROUNDS
from seatview.games.contract_rummy.view import View

_POINT = 0.01
# Beside a win, points still count: they keep a deal from being a gamble, and steady a match all but decided.
_POINT_IN_DEAL, _POINT_IN_MATCH, _MATCH = 0.005, 0.004, 1.5
_LUCK, _LEAST_LUCK = 25.0, 3.0  # the spread of a total over one round, and at the end, for `match_chance`


@kernel
def plays_for_the_deal(view: View) -> bool:
    return view.rules.reward == WIN and not view.rules.match


@kernel
def plays_for_the_match(view: View) -> bool:
    return view.rules.reward == WIN and view.rules.match != 0


@kernel
def match_chance(view: View, seat: int, is_over: bool) -> float:
    """Roughly, before this deal or with its points."""
    spread, total = _LEAST_LUCK + _LUCK * np.sqrt(ROUNDS - view.goal - is_over), 0.0
    own = view.scores[seat] + is_over * view.points[seat]
    for other in range(view.rules.seats):
        total += np.exp((view.scores[other] + is_over * view.points[other] - own) / spread)
    return 1 / total


@kernel
def payoff(view: View) -> float:
    points = lead(view.rules, view.points, 0)
    if plays_for_the_deal(view):
        return has(view.winners, 0) / count(view.winners) - 1 / view.rules.seats + _POINT_IN_DEAL * points
    if plays_for_the_match(view):
        return (
            _MATCH * (match_chance(view, 0, True) - match_chance(view, 0, False)) + _POINT_IN_MATCH * points
        )
    return _POINT * points
