"""The arena's results as a notebook shows them."""

import re
from collections.abc import Iterator, Sequence

from seatview._support.notebook import interval_bar, panel, table
from seatview_baselines.arena.differences import (
    IDENTICAL,
    Comparison,
    CooperativeComparison,
    StakesComparison,
)
from seatview_baselines.arena.evaluation import CooperativeResult, Result, StakesResult
from seatview_baselines.arena.intervals import Interval
from seatview_baselines.arena.report import Report
from seatview_baselines.arena.stakes import StakesReport
from seatview_baselines.arena.tournaments.result import CrossPlay, Tournament

Row = Sequence[object]

_SCOPE = "seatview-tournament"
# The page is dark on white. In a notebook only the shaded cells keep their colours.
_IN_ANY_THEME = """
td[style], .failed { color: #14181c; } .blank { color: #888; }
h1 { font-size: 1.15em; margin: .3em 0; } h2 { font-size: 1em; margin: 1em 0 .2em; }
table { margin-left: 0; table-layout: auto; } th { overflow-wrap: normal; }
#shares thead th + th, .matrix thead th + th { max-width: none; }
"""


def report_html(report: Report) -> str | None:
    """A table of its figures, or for a tournament its page. None leaves a notebook to show the text."""
    match report:
        case Tournament() | CrossPlay():
            return _embedded(report.to_html())
        case Result():
            title, rows = f"{report.policy} against {report.opponent}", _result(report)
        case CooperativeResult():
            title, rows = f"{report.policy} with {report.opponent}", _cooperative_result(report)
        case Comparison():
            title, rows = f"{report.a} (A) less {report.b} (B)", _comparison(report)
        case CooperativeComparison():
            title, rows = f"{report.a} (A) and {report.b} (B)", _cooperative_comparison(report)
        case _:
            return None
    figures = table(("", "Mean", "95% interval", "", ""), rows, figures=(1, 2))
    return panel(f"{title} in {report.setting}", figures, *_notes(report))


def _row(
    name: str, form: str, mean: float, interval: Interval, par: float | None = None, note: str = ""
) -> Row:
    bar = "" if par is None else interval_bar(mean, interval, par)
    return name, format(mean, form), " to ".join(format(end, form) for end in interval), bar, note


def _in_stakes(report: StakesResult | StakesComparison) -> Iterator[Row]:
    if report.milli_stakes is not None and report.milli_stakes_ci is not None:
        figures = report.milli_stakes, report.milli_stakes_ci
        yield _row(report.stake_label, "+z.1f", *figures, note=report.stake_meaning)


def _result(result: Result) -> Iterator[Row]:
    if isinstance(result, StakesResult):
        yield _row("Points", "+z.3f", result.points, result.points_ci, 0, "par 0")
        yield from _in_stakes(result)
        yield _row("Win share", ".1%", result.win_share, result.win_share_ci)
    else:
        yield _row(
            "Win share", ".1%", result.win_share, result.win_share_ci, result.par, f"par {result.par:.1%}"
        )
        yield _row("Points", "+z.2f", result.points, result.points_ci, 0, "par 0")


def _cooperative_result(result: CooperativeResult) -> Iterator[Row]:
    yield _row("Score", ".2f", result.points, result.points_ci)
    for name, share, interval, score in (
        ("Perfect", result.perfect_share, result.perfect_share_ci, result.most_points),
        ("Lost", result.lost_share, result.lost_share_ci, result.least_points),
    ):
        yield _row(name, ".1%", share, interval, note=f"games that score {score:,}")


def _comparison(result: Comparison) -> Iterator[Row]:
    points, wins = result.points, result.wins
    if isinstance(result, StakesComparison):
        yield _row("Points", "+z.3f", points.mean, points.ci, 0, points.verdict(result.unit))
        yield from _in_stakes(result)
        yield _row("Wins", "+z.1%", wins.mean, wins.ci)
    else:
        yield _row("Points", "+z.2f", points.mean, points.ci, 0, points.verdict(result.unit))
        yield _row("Wins", "+z.1%", wins.mean, wins.ci, 0, wins.verdict(result.unit))


def _cooperative_comparison(result: CooperativeComparison) -> Iterator[Row]:
    yield _row("A scores", ".2f", result.a_points, result.a_points_ci)
    yield _row("B scores", ".2f", result.b_points, result.b_points_ci)
    yield _row(
        "A less B", "+z.2f", result.points.mean, result.points.ci, 0, result.points.verdict(result.unit)
    )


def _notes(report: Report) -> Iterator[str]:
    if isinstance(report, Comparison) and report.others != report.b:
        yield f"Other seats: {report.others}."
    if isinstance(report, CooperativeComparison):
        yield f"Each plays with {report.others or 'copies of itself'}."
    if isinstance(report, Comparison | CooperativeComparison) and report.identical_play:
        yield IDENTICAL
    if isinstance(report, StakesReport) and report.all_in_equity:
        yield report.equity_note()
    yield from report.conduct_lines()


def _embedded(page: str) -> str:
    """The page's body, with its style confined to it, so that the rest of the notebook keeps its look."""
    style = page.partition("<style>")[2].partition("</style>")[0] + _IN_ANY_THEME
    rules = (
        ", ".join(f".{_SCOPE} {each.strip()}" for each in selectors.split(",")) + f" {{{declarations}}}"
        for selectors, declarations in re.findall(r"([^{}]+)\{([^{}]*)\}", style)
        if selectors.strip() != "body"
    )
    body = page.partition("<body>")[2].rpartition("</body>")[0].replace("$", "<span>$</span>")
    return f'<div class="{_SCOPE}"><style>{" ".join(rules)}</style>{body}</div>'
