"""Write docs/results.md from what `benchmarks.strength` has stored: `python -m benchmarks.results`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

import seatview
from benchmarks.plan import SEED, CrossTable, Exploit, Matchup, Section, table_head, table_row
from benchmarks.strength import Figures, key, sections, stored
from seatview._support.files import read_text, write_whole

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
MARK = "<!-- benchmarks.results writes all that follows. -->"


def written(shown: Mapping[str, Section]) -> str:
    """All that follows the mark."""
    known = {name: stored(name) for name in shown}
    machines = sorted({each["machine"] for figures in known.values() for each in figures.values()})
    header = ["Game", "Against `heuristic`", "At its worst", "Exploitability"]
    parts = [
        f"Measured on {'; '.join(machines)}. The deals of every contest are those of seed {SEED}.",
        "## The experts at a glance",
        "Each expert against the heuristic, its worst cell of the cross-table, and what `seatview exploit` "
        "finds. The bounds are loose: see [Method](#method).",
        _table(header, (row for name in shown for row in _expert_rows(name, shown[name], known[name]))),
    ]
    for name, section in shown.items():
        parts += [f"## {name}", *_section(section, known[name])]
    return "\n\n" + "\n\n".join(parts) + "\n"


def _expert_rows(game: str, section: Section, known: Mapping[str, Figures]) -> Iterator[list[str]]:
    """One row, if the section has a cross-table with the expert."""
    crossed = (each for table in section.cross_tables for each in table.matchups())
    if not (contests := {each.opponent: known[key(each)] for each in crossed if each.policy == "expert"}):
        return
    by_points = _pays_points(game)
    worst = min(contests, key=lambda name: contests[name]["points" if by_points else "win_share"])
    responses = [each for each in section.exploits if (each.game, each.policy) == (game, "expert")]
    best = max(responses, key=lambda each: known[key(each)]["exploitability"], default=None)
    yield [
        f"[`{game}`](#{game})",
        _cell(contests.get("heuristic") or contests["hard"], by_points),
        f"{_cell(contests[worst], by_points)}, `{worst}`",
        _exploit_row(best, known[key(best)])[2] if best else "",
    ]


def _section(section: Section, known: Mapping[str, Figures]) -> Iterator[str]:
    for table in section.cross_tables:
        fewer = "".join(f", {deals:,} with `{policy}`" for policy, deals in table.fewer_deals.items())
        yield f"`{table.game}`, {table.deals:,} deals a contest{fewer}:"
        yield _table(
            ["", *_quoted([*table.policies, *table.against]), "ms a move"], _cross_rows(table, known)
        )
    for title, matchups in ("Further contests", section.headlines), ("Among the other bots", section.others):
        if matchups:
            header = ["Game", "Policy", "Against", "Deals", "Win share", "Points", "ms a move"]
            yield f"{title}:"
            yield _table(header, (_contest_row(each, known[key(each)]) for each in matchups))
    if section.exploits:
        header = ["Game", "Policy", "Exploitability", "The response wins", "Method"]
        yield "Best responses:"
        yield _table(header, (_exploit_row(each, known[key(each)]) for each in section.exploits))
    for each in section.experiments:
        yield from (f"### {each.title}", each.method, _table(each.header, known[key(each)]["rows"]))


def _pays_points(game: str) -> bool:
    return seatview.load(game).rules.reward == "points"


def _cross_rows(table: CrossTable, known: Mapping[str, Figures]) -> Iterator[list[str]]:
    by_points = _pays_points(table.game)
    cells = {(each.policy, each.opponent): _cell(known[key(each)], by_points) for each in table.matchups()}
    for policy in table.policies:
        times, deals = zip(*_times(table, policy, known), strict=True)
        row = (cells.get((policy, other), "") for other in [*table.policies, *table.against])
        yield [f"`{policy}`", *row, f"{fmean(times, deals):.2g}"]


def _times(table: CrossTable, policy: str, known: Mapping[str, Figures]) -> Iterator[tuple[float, int]]:
    """Its time for a move in each of its contests, and the deals there."""
    for each in table.matchups():
        for name, time in (each.policy, "ms_a_move"), (each.opponent, "opponent_ms_a_move"):
            if name == policy:
                yield known[key(each)][time], each.deals


def _cell(figures: Figures, by_points: bool) -> str:
    points = f"{figures['points']:+z.2f}"
    if by_points or "win_share" not in figures:
        return f"{points} ±{_half(figures['points_ci']):.2f}"
    return f"{figures['win_share']:.1%} ±{100 * _half(figures['win_share_ci']):.1f} ({points})"


def _contest_row(matchup: Matchup, figures: Figures) -> list[str]:
    return [
        *_quoted((matchup.game, matchup.policy, matchup.opponent)),
        f"{matchup.deals:,}",
        _win_share(figures),
        "{:+z.2f} ({:+z.2f} to {:+z.2f})".format(figures["points"], *figures["points_ci"]),
        f"{figures['ms_a_move']:g}",
    ]


def _exploit_row(task: Exploit, figures: Figures) -> list[str]:
    figures = figures["bounds"][0] if figures["method"] == "best_bound" else figures
    found = figures["exploitability"]
    match figures["method"]:
        case "exact":
            figure, method = f"{found:z.5f}", "Exact"
        case "estimate":
            figure = f"about {figures['held_out']:z.3f} to {found:z.3f}"
            method = f"Whole tree, up to {figures['samples']:,} samples a state"
        case "search":
            figure, method = f"at least {found:z.3f}", f"Search to depth {figures['depth']}"
        case _:
            figure = f"at least {found:z.3f} ±{_half(figures['exploitability_ci']):.3f}"
            method = f"Trained for {task.method['steps']:,} steps"
    if figure.startswith("at least -"):
        figure = f"none found ({figure.removeprefix('at least ')})"
    by_points = figures["rules"]["reward"] == "points"
    return [*_quoted((task.game, task.policy)), figure, "" if by_points else _win_share(figures), method]


def _win_share(figures: Figures) -> str:
    if "win_share" not in figures:
        return ""
    interval = " ({:.1%} to {:.1%})".format(*figures["win_share_ci"]) if "win_share_ci" in figures else ""
    return f"{figures['win_share']:.1%}{interval}" + f", par {figures['par']:.0%}" * (figures["par"] != 0.5)


def _half(interval: Sequence[float]) -> float:
    return (interval[1] - interval[0]) / 2


def _quoted(names: Iterable[str]) -> list[str]:
    return [f"`{name}`" for name in names]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty."""
    listed = list(rows)
    filled = [place for place in range(len(header)) if any(row[place] for row in listed)]
    head, *body = ([row[place] for place in filled] for row in (header, *listed))
    return "\n".join([table_head(head), *map(table_row, body)])


if __name__ == "__main__":
    write_whole(PAGE, (read_text(PAGE).partition(MARK)[0] + MARK + written(sections([]))).encode())
