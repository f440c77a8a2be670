"""What the learning curve and a study's figure have in common."""

from typing import TYPE_CHECKING

from seatview._support.naming import printable
from seatview_training.run_folder.measures import EXPLOITABILITY, WIN_SHARE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_LABEL = 60


def label(text: str) -> str:
    """Text that Matplotlib shows as it is. A dollar would open a formula."""
    text, half = printable(text), _LONGEST_LABEL // 2
    return (text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[-half:]}").replace("$", r"\$")


def style_axes(axes: "Axes", measure: str = "") -> None:
    """Scales and ticks for a measure against steps, once its lines are drawn."""
    from matplotlib import ticker  # slow to import, and a policy that only plays has no need of it

    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.xaxis.set_major_formatter(ticker.EngFormatter(sep=""))
    if measure == WIN_SHARE:
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    least, most = axes.dataLim.intervaly
    if measure == EXPLOITABILITY and least > 0 and most > 5 * least:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if most < 300 * least else (1,)))
        axes.yaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        axes.yaxis.set_minor_formatter(ticker.NullFormatter())
