"""What a deal of gin rummy is worth: by its winner, or by what its points do to the match."""

import numpy as np

from seatview.core import has, kernel
from seatview.core.base import WIN
from seatview.games.gin_rummy.view import View

FAR = 120  # points to go; the end of a match that is further off makes no difference to a deal
_USUAL_SCORE = 25  # of a deal
_WIN, _POINT = 0.5, 0.003  # in a single deal, where the points break near ties
_LUCK, _LAST_DEAL = 3.1, 80  # the spread of a lead over the rest of a match, for `_match_chance`


@kernel
def plays_for_the_deal(view: View) -> bool:
    return view.rules.reward == WIN and not view.rules.match


@kernel
def to_go(view: View, seat: int) -> int:
    """The points that a seat lacks to win the match, as far as they matter."""
    is_race = view.rules.match and view.rules.reward == WIN
    return max(min(view.rules.target - view.scores[seat], FAR), 1) if is_race else FAR


@kernel
def _match_chance(own: int, other: int) -> float:
    """Roughly, with so many points to go."""
    if min(own, other) <= 0:
        return 1.0 if own <= 0 else 0.0
    return float(1 / (1 + np.exp((own - other) / (_LUCK * np.sqrt(own + other + _LAST_DEAL)))))


@kernel
def payoff(view: View) -> float:
    """In a match it is the change in the chance of winning, scaled so that every deal matters alike."""
    won, lost = view.points[0], view.points[1]
    if plays_for_the_deal(view):
        return _WIN * (int(has(view.winners, 0)) - int(has(view.winners, 1))) + _POINT * (won - lost)
    own, other = to_go(view, 0), to_go(view, 1)
    stake = _match_chance(own - _USUAL_SCORE, other) - _match_chance(own, other - _USUAL_SCORE)
    return (_match_chance(own - won, other - lost) - _match_chance(own, other)) / stake
