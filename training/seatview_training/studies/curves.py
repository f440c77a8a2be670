"""The scores of a study's runs, and their means over seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seatview.core import Array
from seatview_training.run_folder.measures import EXPLOITABILITY, WIN_SHARE, Reading
from seatview_training.studies.bootstrap import interval
from seatview_training.studies.design import Cell


@dataclass(frozen=True)
class Curve:
    """The study's score in the finished runs of one cell."""

    cell: Cell
    runs: Mapping[int, Array]
    """By seed: [steps or score, time]."""

    def aligned(self) -> tuple[Array, Array]:
        """Steps that all runs reached, and the scores there by [seed, step].

        With a budget in minutes each run is scored at steps of its own. The shortest run's are taken, and
        the others' scores are interpolated.
        """
        steps = min((run[0] for run in self.runs.values()), key=lambda steps: steps[-1])
        return steps, np.stack([np.interp(steps, *run) for run in self.runs.values()])

    def last(self) -> Array:
        """[steps or score, seed] at the end of each run."""
        return np.stack([run[:, -1] for run in self.runs.values()], axis=1)

    def band(self, scores: Array) -> tuple[Array, Array] | None:
        """The 95% interval of the mean of `scores[seed, step]`. One seed gives none."""
        if len(scores) < 2:
            return None
        measure = self.cell.panel.measure
        low, high = interval(scores, is_positive=measure == EXPLOITABILITY)
        return (low.clip(0, 1), high.clip(0, 1)) if measure == WIN_SHARE else (low, high)


def series(cell: Cell, readings: Sequence[Reading]) -> Array:
    """[steps or score, time] for the study's score, among all that one run recorded."""
    wanted = cell.panel.measure, cell.panel.opponent
    by_step = {each.steps: each.value for each in readings if (each.measure, each.opponent) == wanted}
    return np.array(sorted(by_step.items()), float).reshape(-1, 2).T
