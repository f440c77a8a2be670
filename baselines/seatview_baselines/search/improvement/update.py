"""From playouts to a better policy: one regularised step toward the moves that are clearly better."""

from typing import NamedTuple

import numpy as np

from seatview.core import Array

_FEWEST_WORLDS = 5  # effective ones; fewer say nothing about their own noise
_FOOTHOLD = 0.1  # the probability that a clearly better move starts from, if the policy gives it less


class Advantages(NamedTuple):
    """Of each move over the policy, in standard deviations of the outcome."""

    means: Array
    errors: Array


def normalised(log_weights: Array) -> Array:
    """Weights that add up to 1. If no world explains the others' moves, all count alike."""
    is_explained = np.isfinite(highest := log_weights.max())
    weights = np.exp(log_weights - highest) if is_explained else np.ones(len(log_weights))
    return weights / weights.sum()


def advantages(outcomes: Array, log_weights: Array, prior: Array) -> Advantages:
    """From outcomes by world and move. The moves of one world are compared in pairs, so its luck cancels."""
    weights = normalised(log_weights)
    spread = np.sqrt(weights @ np.square(outcomes - (weights @ outcomes).mean()).mean(axis=1))
    effective = 1 / np.square(weights).sum()
    if effective < _FEWEST_WORLDS:
        return Advantages(np.zeros(len(prior)), np.full(len(prior), np.inf))
    gains = (outcomes - (outcomes @ prior / prior.sum())[:, np.newaxis]) / max(spread, 1e-6)
    means = weights @ gains
    variances = np.square(weights) @ np.square(gains - means) * effective / (effective - 1)
    return Advantages(means, np.sqrt(variances))


def improved(prior: Array, estimate: Advantages, margin: float, step: float) -> Array:
    """Mirror descent's step from `prior`, on the part of each advantage that exceeds `margin` errors.

    The total stays as it is. A small step keeps the policy mixed, and a very large one plays the best move.
    """
    if np.isinf(estimate.errors).any():
        return prior
    clear = np.sign(estimate.means) * np.maximum(np.abs(estimate.means) - margin * estimate.errors, 0)
    start = np.where((clear > 1e-9) & (step > 0), np.maximum(prior, _FOOTHOLD), prior)
    weights = start * np.exp(step * np.minimum(clear - clear[start > 0].max(), 0))
    return weights * (prior.sum() / weights.sum())
