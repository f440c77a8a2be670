"""A run's learning curve, drawn from its journal."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from seatview._support.files import write_whole
from seatview.core import Array
from seatview.engine.game import Game
from seatview_training.run_folder import measures
from seatview_training.run_folder.journal import METRICS, SCORES, read_lines
from seatview_training.run_folder.measures import EXPLOITABILITY, WIN_SHARE, Reading
from seatview_training.run_folder.plotting import label, style_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CURVE = "learning_curve.png"
_WINDOW = 0.025  # the share of the run, on either side of a step, over which a noisy figure is averaged
_LEAST_WINDOW = 4  # the same in rows, for a short run
_LEGEND_WIDTH = 90  # characters


def draw_curve(folder: Path, game: Game) -> None:
    curve_of(folder, game).savefig(picture := io.BytesIO(), format="png")
    write_whole(folder / CURVE, picture.getvalue())


def curve_of(folder: Path, game: Game) -> "Figure":
    """The scores, any exploitability and the entropy, one above the other."""
    from matplotlib.figure import Figure  # slow to import, and a policy that only plays has no need of it

    scores, usual = list(measures.readings(read_lines(folder / SCORES))), measures.usual_measure(game)
    shown = [each for each in (usual, EXPLOITABILITY) if any(score.measure == each for score in scores)]
    figure = Figure((7, 2.4 + 2.6 * len(shown)), dpi=130, layout="constrained")
    heights = [5] * len(shown) + [3]
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    panels[0].set_title(label(f"Training on {game}"), loc="left")
    for axes, measure in zip(panels, shown, strict=False):
        own = [score for score in scores if score.measure == measure]
        (_draw_exploitability if measure == EXPLOITABILITY else _draw_scores)(axes, game, own)
        style_axes(axes, measure)
    _draw_entropy(panels[-1], folder)
    if labels := panels[0].get_legend_handles_labels()[1]:
        columns = min(max(_LEGEND_WIDTH // (max(map(len, labels)) + 8), 1), len(labels))
        figure.legend(loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _draw_scores(axes: "Axes", game: Game, scores: Sequence[Reading]) -> None:
    measure = scores[0].measure
    for opponent in dict.fromkeys(score.opponent for score in scores):
        steps, _, _, values, low, high = zip(*(s for s in scores if s.opponent == opponent), strict=True)
        name = label(measures.company(game, opponent))
        (line,) = axes.plot(steps, values, marker="o", markersize=3, label=name)
        axes.fill_between(steps, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    if not game.traits.cooperative:
        par = 1 / game.num_sides if measure == WIN_SHARE else 0
        axes.axhline(par, color="grey", linestyle="--", linewidth=1, label="par")
    axes.set_ylabel(f"{measures.measure_name(game, measure)}, with 95% interval")


def _draw_exploitability(axes: "Axes", game: Game, scores: Sequence[Reading]) -> None:
    axes.plot([score.steps for score in scores], [score.value for score in scores], "ko-", markersize=3)
    axes.set_ylabel("Exact exploitability")


def _draw_entropy(axes: "Axes", folder: Path) -> None:
    # A row may have been edited. One that lacks a figure stays in its file, and out of the picture.
    rows = ([row["steps"], row.get("entropy")] for row in read_lines(folder / METRICS))
    steps, entropy = np.array(sorted(filter(measures.are_figures, rows)), float).reshape(-1, 2).T
    axes.plot(steps, entropy, "k", linewidth=0.6, alpha=0.2)
    axes.plot(steps, smoothed(steps, entropy), "k", linewidth=1.3)
    axes.set(xlabel="Steps", ylabel="Entropy (nats)", ylim=(0, 1.1 * entropy.max(initial=0) or 1))
    style_axes(axes)


def smoothed(steps: Array, values: Array) -> Array:
    """A centred moving average over rising steps. It narrows near the start, where values change fast."""
    if len(steps) < 2:
        return values
    reach = max(_WINDOW * (steps[-1] - steps[0]), _LEAST_WINDOW * float(np.median(np.diff(steps))))
    reaches = np.minimum(reach, steps - steps[0])
    first, last = np.searchsorted(steps, steps - reaches), np.searchsorted(steps, steps + reaches, "right")
    sums = np.concatenate([[0], values.cumsum()])
    return (sums[last] - sums[first]) / (last - first)
