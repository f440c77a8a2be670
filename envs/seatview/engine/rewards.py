"""The rewards of a finished deal, a finished episode and a forfeit.

With two sides or more each sums to zero over the seats. The seats of a lone side are paid its points.
"""

from seatview.core import Array, kernel
from seatview.core.base import POINTS, BaseRules, BaseState, all_sides, side_of
from seatview.core.bits import count, has


@kernel
def pay(state: BaseState) -> None:
    """Set the rewards of a step that finished a deal or forfeited the episode."""
    rules = state.rules
    for seat in range(rules.seats):
        side = side_of(rules, seat)
        if state.forfeit:
            state.rewards[seat] = _forfeit_reward(state, side)
        elif rules.reward == POINTS:
            state.rewards[seat] = points_reward(state, side)
        elif state.done:
            state.rewards[seat] = _win_reward(state, side)


@kernel
def _win_reward(state: BaseState, side: int) -> float:
    winners = count(state.winners)
    losers = state.rules.sides - winners
    if losers == 0:
        return 0.0
    return 1.0 / winners if has(state.winners, side) else -1.0 / losers


@kernel
def points_reward(state: BaseState, side: int) -> float:
    """A side's points in the last deal, as a `lead`."""
    return lead(state.rules, state.points, side)


@kernel
def lead(rules: BaseRules, figures: Array, side: int) -> float:
    """A side's figure, less the mean of the other sides', if there are any. Net points are a lead already."""
    if rules.net_points:
        return float(figures[side])
    others = 0
    for other in range(rules.sides):
        if other != side:
            others += figures[other]
    return figures[side] - others / max(rules.sides - 1, 1)


@kernel
def _forfeit_reward(state: BaseState, side: int) -> float:
    rules = state.rules
    if rules.sides == 1:
        return rules.least_points
    if state.forfeit == all_sides(rules):
        return 0.0
    worst = -1.0
    if rules.reward == POINTS:
        worst = rules.least_score if rules.match else rules.least_points
        if not rules.net_points:
            worst -= rules.most_score if rules.match else rules.most_points
    offenders = count(state.forfeit)
    return worst if has(state.forfeit, side) else -worst * offenders / (rules.sides - offenders)
