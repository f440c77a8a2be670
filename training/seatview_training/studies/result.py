"""What a study found, as text, Markdown and LaTeX."""

import math
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from seatview._support import notebook
from seatview_training.studies.curves import Curve

FORMAT = 1
_HEADER = "Game", "Score", "Variant", "Seeds", "Steps", "Mean", "95% interval"
_NAMES = 3  # the first columns, which are text
_METHOD = "Means of each run's last score. Intervals are from a bootstrap over seeds, widened for few seeds."
_LATEX = {letter: f"\\{letter}" for letter in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # at the start of a row, either would be read as part of the line break before it
    "*": "{*}",
}


@dataclass(frozen=True)
class Row:
    """One variant in one game, at the end of training. With no finished run it has no figures."""

    game: str
    title: str
    variant: str
    score: str
    """In words, such as "Points against heuristic"."""
    seeds: tuple[int, ...]
    """Those whose runs finished."""
    values: tuple[float, ...]
    """The last score of each."""
    steps: int | None
    mean: float | None
    ci: tuple[float, float] | None
    """The 95% interval of the mean over seeds. It takes two."""

    @staticmethod
    def of(curve: Curve) -> "Row":
        panel = curve.cell.panel
        names = str(panel.game), panel.title, curve.cell.variant, panel.score
        if not curve.runs:
            return Row(*names, (), (), None, None, None)
        steps, values = curve.last()
        band = curve.band(values[:, None])
        ci = None if band is None else (band[0].item(), band[1].item())
        seeds = tuple(curve.runs)
        return Row(*names, seeds, tuple(values.tolist()), round(steps.mean()), float(values.mean()), ci)


@dataclass(frozen=True)
class Failure:
    """A run that is left out of the table and the figure. Running the study again goes on with it."""

    game: str
    variant: str
    seed: int
    cause: str

    def __str__(self) -> str:
        return f"{self.variant} in {self.game}, seed {self.seed}, failed: {' '.join(self.cause.split())}"


@dataclass(frozen=True)
class Study:
    """The result of `study`."""

    out: str
    """The folder of its runs and reports."""
    seeds: tuple[int, ...]
    """Those with which every variant was trained."""
    rows: tuple[Row, ...]
    """One for each variant in each game, with its `mean`, `ci`, and the last `values` of its seeds."""
    failures: tuple[Failure, ...]
    """The runs that are left out, each with its `game`, `variant`, `seed` and `cause`."""

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {"format": FORMAT, **asdict(self)}

    def __str__(self) -> str:
        table = [_HEADER, *self._cells()]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = (
            "  ".join((str.ljust if n < _NAMES else str.rjust)(cell, widths[n]) for n, cell in enumerate(row))
            for row in table
        )
        return "\n".join([*lines, *map(str, self.failures)])

    def _repr_html_(self) -> str:
        figures = notebook.table(_HEADER, self._cells(), figures=range(_NAMES, len(_HEADER)))
        return notebook.panel(f"The study in {self.out}", figures, _METHOD, *self.failures)

    def to_markdown(self) -> str:
        """The table, with its method and any failures below it."""
        rule = ["---" if n < _NAMES else "---:" for n in range(len(_HEADER))]
        table = [_HEADER, rule, *(map(_markdown, row) for row in self._cells())]
        notes = [f"- {_markdown(str(failure))}" for failure in self.failures]
        parts = "\n".join(f"| {' | '.join(row)} |" for row in table), _METHOD, "\n".join(notes)
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_latex(self) -> str:
        """A `tabular` for the package booktabs."""
        lines = [
            f"% Needs \\usepackage{{booktabs}}. {_METHOD}",
            f"\\begin{{tabular}}{{{'l' * _NAMES}{'r' * (len(_HEADER) - _NAMES)}}}",
            r"\toprule",
            " & ".join(map(_latex, _HEADER)) + r" \\",
        ]
        for row in self._cells():
            lines += [r"\midrule"] * bool(row[0])
            figures = (cell.replace("-", "$-$") for cell in row[_NAMES:])
            lines.append(" & ".join([*map(_latex, row[:_NAMES]), *figures]) + r" \\")
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])

    def _cells(self) -> Iterator[tuple[str, ...]]:
        for game in dict.fromkeys(row.game for row in self.rows):
            rows = [row for row in self.rows if row.game == game]
            # Three digits of a game's smallest mean, and as many decimals in all its figures.
            least = min((abs(row.mean) for row in rows if row.mean), default=1)
            figure = f"{{:z.{min(max(2 - math.floor(math.log10(least)), 0), 4)}f}}".format
            for row in rows:
                yield (
                    *((row.title, row.score) if row is rows[0] else ("", "")),
                    row.variant,
                    f"{len(row.seeds)}" + f" of {len(self.seeds)}" * (len(row.seeds) < len(self.seeds)),
                    "n/a" if row.steps is None else f"{row.steps:,}",
                    "n/a" if row.mean is None else figure(row.mean),
                    "n/a" if row.ci is None else " to ".join(map(figure, row.ci)),
                )


def _markdown(text: str) -> str:
    return re.sub(r"[\\|*`<\[$~&]|\b_|_\b", r"\\\g<0>", text)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(letter, letter) for letter in text)
