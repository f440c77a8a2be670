"""Bradley-Terry ratings on the Elo scale, with 95% intervals over deals.

A policy of strength a that sits alone against sides of strength b wins a share a / (a + (sides - 1) b). With
two sides that is the usual model, and with any number equal policies get par.

A game for stakes is rated in points, by least squares.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seatview.core import Array
from seatview_baselines.arena.intervals import Interval, critical, mean_interval, rare_margin, spread_of
from seatview_baselines.arena.tournaments.graphs import distances
from seatview_baselines.arena.tournaments.pairings import Pairing

ELO = 400 / math.log(10)  # points for each unit of log odds
_MOST_STEPS = 1000


@dataclass(frozen=True)
class Ratings:
    """Their mean is zero. Only the largest group that finished pairings connect is rated."""

    elo: list[float | None]
    ci: list[Interval | None]
    sweeps: list[tuple[int, int]]
    """Each winner and loser of a sweep, whose gap in rating has no upper bound."""


def rate(pairings: Sequence[Pairing], count: int, sides: int) -> Ratings:
    """From the finished pairings among `count` entrants, all played on the same deals."""
    took_from = np.zeros((count, count), bool)
    for each in pairings:
        took_from[each.one, each.other] |= each.wins.any()
        took_from[each.other, each.one] |= (each.wins < 1).any()
    rated, pairings, design = _largest_group(pairings, count)
    if not pairings:
        return Ratings([None] * count, [None] * count, [])

    wins = np.array([each.wins for each in pairings])
    deals = wins.shape[1]
    # A policy is credited with one more game, at par and spread over its pairings, so that a clean sweep
    # has a finite rating. The minimum variance of `spread_of` is divided in the same way.
    games, extra = deals * sides, rated.sum() / (2 * len(pairings))
    shares = (wins.mean(axis=1) * games + extra / sides) / (games + extra)
    strengths, sensitivity = _fit(design[:, rated], shares, sides)

    # The delta method. A deal moves all pairings at once, so they are not taken for independent.
    influence = sensitivity @ wins
    variance = influence.var(axis=1, ddof=1)
    unseen = [spread_of(each.wins, each.step(sides)) - each.wins.var(ddof=1) for each in pairings]
    reach = critical(deals) * np.sqrt((variance + extra * sensitivity**2 @ unseen) / deals)
    if np.allclose([np.median(row) for row in wins], 1 / sides):  # so the policies may differ only rarely
        largest = np.abs(sensitivity) @ [(sides - 1) * each.step(sides) for each in pairings]
        reach = np.maximum(reach, list(map(rare_margin, influence, largest)))

    elo = dict(zip(np.flatnonzero(rated).tolist(), (ELO * np.c_[strengths, reach]).tolist(), strict=True))
    one_way = took_from & np.isinf(distances(took_from)).T & rated
    return Ratings(
        [elo[n][0] if n in elo else None for n in range(count)],
        [(elo[n][0] - elo[n][1], elo[n][0] + elo[n][1]) if n in elo else None for n in range(count)],
        [(winner, loser) for winner, loser in np.argwhere(one_way).tolist()],
    )


def rate_by_points(pairings: Sequence[Pairing], count: int, sides: int, widest: float) -> Ratings:
    """Massey's ratings: the gap between two fits the points that one takes, alone against the other.

    They are linear in the points, so each deal has ratings of its own, and their mean has the usual interval.
    No deal is worth more than `widest` points.
    """
    rated, pairings, design = _largest_group(pairings, count)
    ratings = Ratings([None] * count, [None] * count, [])
    if pairings:
        points, steps = np.array([each.points for each in pairings]), [each.step(sides) for each in pairings]
        design = design[:, rated]
        sensitivity = np.linalg.solve(design.T @ design + 1, design.T)  # the 1 holds the mean at zero
        for entrant, weights in zip(np.flatnonzero(rated), sensitivity, strict=True):
            by_deal, sizes = weights @ points, np.abs(weights)
            ratings.elo[entrant] = float(by_deal.mean())
            ratings.ci[entrant] = mean_interval(
                by_deal, float(max(sizes * steps)), float(sizes.sum() * widest)
            )
    return ratings


def _largest_group(pairings: Sequence[Pairing], count: int) -> tuple[Array, list[Pairing], Array]:
    """Of those that the pairings connect: who is in it, its pairings, and their design matrix."""
    met = np.zeros((count, count), bool)
    for each in pairings:
        met[each.one, each.other] = met[each.other, each.one] = True
    connected = np.isfinite(distances(met))
    members = connected[connected.sum(axis=1).argmax()]
    within = [each for each in pairings if members[each.one]]
    design = np.zeros((len(within), count))
    for row, each in zip(design, within, strict=True):
        row[each.one], row[each.other] = 1, -1
    return members, within, design


def _fit(design: Array, shares: Array, sides: int) -> tuple[Array, Array]:
    """The maximum-likelihood log strengths, and the derivative of each by each share."""

    def log_odds(strengths: Array) -> Array:
        return design @ strengths - math.log(sides - 1)

    def loss(strengths: Array) -> float:
        return float(np.sum(np.logaddexp(0, log_odds(strengths)) - shares * log_odds(strengths)))

    strengths = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):  # Newton's method
        expected = np.exp(-np.logaddexp(0, -log_odds(strengths)))
        curvature = design.T * (expected * (1 - expected)) @ design
        sensitivity = np.linalg.solve(curvature + 1, design.T)  # the 1 holds the mean at zero
        step = sensitivity @ (shares - expected)
        if np.abs(step).max() < 1e-9:
            break
        while loss(strengths + step) > loss(strengths) + 1e-12:
            step /= 2
        strengths += step
    return strengths, sensitivity
