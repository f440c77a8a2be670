"""The ratios against the peers as bars, each with its range and its target."""

import io
from collections.abc import Mapping

import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from benchmarks.timing import Figure, Table

MET, MISSED, INK = "#8fb8de", "#f0a868", "#22303c"


def _draw_bars(axes: Axes, table: Table, logarithmic: bool) -> None:
    """A row's bar is its first figure."""
    figures = [next(cell for cell in row if isinstance(cell, Figure)) for row in table.rows]
    places, start = range(len(figures)), 1 if logarithmic else 0
    highs = [max(*figure.rounds, figure.least) for figure in figures]
    colours = [MET if figure.met else MISSED for figure in figures]
    axes.barh(places, [figure.centre - start for figure in figures], 0.65, start, color=colours)
    ranges = [min(figure.rounds) for figure in figures], [max(figure.rounds) for figure in figures]
    axes.hlines(places, *ranges, color=INK, linewidth=1, label="range of the rounds")
    targets = [figure.least for figure in figures]
    axes.plot(targets, places, "|", color=INK, markersize=16, markeredgewidth=2, label="target")
    for place, figure, high in zip(places, figures, highs, strict=True):
        label = figure.form.format(figure.centre)
        axes.annotate(label, (high, place), (5, 0), textcoords="offset points", va="center")
    axes.set_yticks(places, [str(row[0]).replace(", ", ",\n") for row in table.rows])
    axes.set_ylim(len(figures) - 0.4, -0.6)
    axes.set_xscale("log" if logarithmic else "linear")
    axes.set_xlim(start, max(highs) * (3 if logarithmic else 1.2))
    if not logarithmic:
        axes.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))  # ticks that need no decimals
    axes.xaxis.set_major_formatter(
        StrMethodFormatter(figures[0].form.replace("{:", "{x:").replace(".1", ".0"))
    )
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)


def chart(panels: Mapping[str, Table]) -> bytes:
    """A PNG of four titled tables. The first spans orders of magnitude, so its scale is logarithmic."""
    page = matplotlib.figure.Figure(figsize=(11, 9), layout=ConstrainedLayoutEngine(w_pad=0.15, h_pad=0.1))
    for place, (title, table) in enumerate(panels.items()):
        axes = page.add_subplot(2, 2, place + 1)
        _draw_bars(axes, table, logarithmic=place == 0)
        axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    keys = [Patch(color=MET, label="met"), Patch(color=MISSED, label="missed")]
    keys_and_marks = [*keys, *axes.get_legend_handles_labels()[0]]
    page.legend(handles=keys_and_marks, loc="outside lower center", ncols=4, frameon=False)
    png = io.BytesIO()
    page.savefig(png, format="png", dpi=100)
    return png.getvalue()
