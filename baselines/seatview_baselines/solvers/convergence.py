"""The plot of a run's exploitability."""

import io
from collections.abc import Sequence
from importlib.util import find_spec

from seatview.errors import MissingExtra

PICTURE = "convergence.png"
NO_MATPLOTLIB = "The plot of the convergence needs matplotlib: pip install matplotlib"
_ROUNDING = 1e-16  # a log scale has no place for 0


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def draw(title: str, curve: Sequence[tuple[int, float]], target: float | None) -> bytes:
    """A PNG."""
    if not can_draw():
        raise MissingExtra(NO_MATPLOTLIB)
    from matplotlib.figure import Figure  # optional, and slow to import

    figure = Figure((7, 4.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    iterations, figures = [point[0] for point in curve], [max(point[1], _ROUNDING) for point in curve]
    label = f"{curve[-1][1]:.3g} at iteration {iterations[-1]:,}"
    axes.loglog(iterations, figures, marker="o", markevery=[-1], markersize=4, label=label)
    if target:
        axes.axhline(target, color="grey", linestyle="--", linewidth=1, label=f"target {target:g}")
    axes.set_title(title, loc="left", parse_math=False)
    axes.set(xlabel="Iterations", ylabel="Exploitability of the average strategy")
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    figure.savefig(picture := io.BytesIO(), format="png")
    return picture.getvalue()
