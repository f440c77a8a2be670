"""A study's figure: the score against steps, with a panel for each game."""

import io
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from seatview_training.run_folder.plotting import label, style_axes
from seatview_training.studies.curves import Curve

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes and markers serve in grey print.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
_DASHES = "-", "--", "-.", ":"
_MARKERS = "os^Dv"
_STYLE: Any = {"font.size": 9, "axes.titlesize": 10, "pdf.fonttype": 42}  # publishers refuse Type 3 fonts
_PANEL = 3.3, 2.6  # inches; two fill the width of a page
_MOST_THIN_LINES = 10
_MOST_MARKERS = 12


def pictures(curves: Sequence[Curve]) -> dict[str, bytes]:
    """The figure as `png` and as `pdf`. The same curves give the same bytes."""
    from matplotlib import rc_context  # slow to import

    with rc_context(_STYLE):
        figure = figure_of(curves)
        figure.savefig(png := io.BytesIO(), format="png", dpi=200)
        figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def figure_of(curves: Sequence[Curve]) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    panels = list(dict.fromkeys(curve.cell.panel for curve in curves))
    variants = list(dict.fromkeys(curve.cell.variant for curve in curves))
    names = list(map(label, variants))
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows, width = math.ceil(len(panels) / columns), max(_PANEL[0] * columns, 4.5)
    across = min(max(int(13 * width / (max(map(len, names)) + 8)), 1), len(names))  # 13 letters to an inch
    height = _PANEL[1] * rows + 0.2 * math.ceil(len(names) / across)
    figure = Figure((width, height), layout="constrained")
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(rows, columns, number + 1)
        own = [curve for curve in curves if curve.cell.panel == panel and curve.runs]
        _draw(axes, own, variants, panel.measure)
        axes.set_title(label(panel.title), loc="left")
        axes.set(xlabel="Steps", ylabel=label(panel.score))
    keys = [Line2D([], [], **_look(number)) for number in range(len(variants))]
    figure.legend(keys, names, loc="outside lower center", ncols=across, frameon=False, handlelength=3)
    return figure


def _draw(axes: "Axes", curves: Sequence[Curve], variants: Sequence[str], measure: str) -> None:
    """A line for the mean, a band for its interval, and a thin line for each seed."""
    bands = []
    for curve in curves:
        look, (steps, scores) = _look(variants.index(curve.cell.variant)), curve.aligned()
        for run in curve.runs.values() if 1 < len(scores) <= _MOST_THIN_LINES else ():
            axes.plot(*run, color=look["color"], linewidth=0.5, alpha=0.5)
        axes.plot(
            steps, scores.mean(axis=0), **look, markevery=math.ceil(len(steps) / _MOST_MARKERS), zorder=3
        )
        if band := curve.band(scores):
            bands.append((steps, *band, look["color"]))
    if not curves:
        axes.text(0.5, 0.5, "No run finished", ha="center", transform=axes.transAxes)
        axes.set(xticks=[], yticks=[])
        return
    style_axes(axes, measure)
    axes.locator_params(axis="x", nbins=5)
    axes.margins(x=0.02)
    if any(len(curve.runs) == 2 for curve in curves):
        # The interval from two seeds can be many times wider than all else, so the lines set the scale.
        axes.margins(y=0.2)
        axes.set_ylim(axes.get_ylim())
    for steps, low, high, colour in bands:
        axes.fill_between(steps, low, high, color=colour, alpha=0.16, linewidth=0)


def _look(number: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[number % len(_COLOURS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "markersize": 3,
        "linewidth": 1.5,
    }
