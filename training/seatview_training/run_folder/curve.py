"""A run's learning curve, drawn from its journal."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from seatview._support.files import write_whole
from seatview.engine.game import Game
from seatview_training.run_folder.journal import METRICS, SCORES, read_lines

CURVE = "learning_curve.png"
_LARGEST = 1e18  # beyond any count of steps


def draw_curve(folder: Path, game: Game) -> None:
    from matplotlib.figure import Figure  # slow to import, and a policy that only plays has no need of it
    from matplotlib.ticker import EngFormatter, PercentFormatter

    # A row may have been edited. One that lacks a figure stays in its file, and out of the picture.
    scores = list(filter(_is_score, read_lines(folder / SCORES)))
    updates = [
        row for row in read_lines(folder / METRICS) if _are_figures([row["steps"], row.get("entropy")])
    ]
    figure = Figure((7, 5), dpi=130, layout="constrained")
    wins, entropy = figure.subplots(2, sharex=True, height_ratios=(5, 2))
    wins.set_title(f"Training on {game}", loc="left")
    wins.axhline(1 / game.num_sides, color="grey", linestyle="--", linewidth=1, label="par")
    for opponent in dict.fromkeys(row["opponent"] for row in scores):
        own = [row for row in scores if row["opponent"] == opponent]
        steps, (low, high) = (
            [row["steps"] for row in own],
            zip(*(r["win_share_ci"] for r in own), strict=True),
        )
        label = f"against {opponent}".replace("$", r"\$")  # a dollar would open a formula
        (line,) = wins.plot(steps, [row["win_share"] for row in own], marker="o", markersize=3, label=label)
        wins.fill_between(steps, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    wins.set_ylabel("Win share, with 95% interval")
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    wins.legend(frameon=False)

    entropy.plot([row["steps"] for row in updates], [row["entropy"] for row in updates], "k", linewidth=1)
    entropy.set(xlabel="Steps", ylabel="Entropy (nats)", ylim=(0, None))
    entropy.xaxis.set_major_formatter(EngFormatter())
    for axes in (wins, entropy):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    figure.savefig(picture := io.BytesIO(), format="png")
    write_whole(folder / CURVE, picture.getvalue())


def _is_score(row: dict[str, Any]) -> bool:
    match row:
        case {"opponent": str(), "steps": steps, "win_share": share, "win_share_ci": [low, high]}:
            return _are_figures([steps, share, low, high])
    return False


def _are_figures(values: Iterable[Any]) -> bool:
    return all(isinstance(value, int | float) and abs(value) < _LARGEST for value in values)
