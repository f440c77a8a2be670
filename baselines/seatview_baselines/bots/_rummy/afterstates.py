"""Values of afterstates, the positions that a seat's moves leave, by a small network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np

from seatview.core import Array, Large, Moves, Record, Rng, array, kernel
from seatview_baselines.experts.perceptron import forward
from seatview_baselines.networks.features import width

FILE, WEIGHTS = "values.safetensors", "weights"
HIDDEN = 64
MOST_ROWS = 40  # of one decision: one for each card of the largest hand, and a few more
MOST_FIGURES = 112  # of a row
BY_VALUE = 0  # in place of an action that a rule decides


@dataclass(frozen=True, eq=False)
class Afterstates:
    """How a game describes them. A trained network depends on every figure."""

    Row: type[Record]
    """The figures of one. The first is a rough value, to which the network adds a correction."""
    describe: Callable[[Any, Moves, Array], int]
    """A kernel, (view, choices, rows), for a view with two legal moves or more.

    It returns the move if a rule decides it. Otherwise it fills a row for each afterstate that is worth a
    look, offers in `choices` the move that leads there, and returns BY_VALUE. A move may lead to several."""
    payoff: Callable[[Any], float]
    """A kernel, (view): the worth of a deal that has just ended, whose points are not yet in the scores."""
    guess: Callable[[Any, Rng, Array, Array], int]
    """A kernel, (view, rng, worlds, log_weights), for `search`: suit uniform worlds to the others' play, and
    weigh them if need be. It returns its cost, in decisions of the network."""


class Appraisal(Record):
    """The choices of one decision, and what each is worth."""

    choices: Moves
    best: Large
    values: Annotated[Array, array(np.float64, MOST_ROWS)]
    activations: Annotated[Array, array(np.float32, MOST_ROWS * (MOST_FIGURES + 2 * HIDDEN + 1))]
    """They begin with the rows."""


@cache
def appraiser(afterstates: Afterstates) -> Callable[[Any, Array, Appraisal], int]:
    """A kernel, (view, weights, appraisal), which returns the best move. If a rule has decided it, the
    appraisal has no choices."""
    describe, row_type, row_width = afterstates.describe, afterstates.Row.dtype, width(afterstates.Row)
    assert row_width <= MOST_FIGURES

    @kernel
    def appraise(view: Any, weights: Array, appraisal: Appraisal) -> int:
        choices, values, activations = appraisal.choices, appraisal.values, appraisal.activations
        choices.count = appraisal.best = 0
        action = describe(view, choices, activations[: MOST_ROWS * row_width].view(row_type))
        if action != BY_VALUE:
            return action
        corrections = forward(weights, row_width, HIDDEN, 1, activations, choices.count)
        for row in range(choices.count):
            values[row] = activations[row * row_width] + activations[corrections + row]
            if values[row] > values[appraisal.best]:
                appraisal.best = row
        return choices.actions[appraisal.best]

    return appraise
