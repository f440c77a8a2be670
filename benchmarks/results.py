"""Every baseline in every game, written into docs/results.md: `python -m benchmarks.results [GAME...]`."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import seatview_baselines as baselines
from benchmarks.plan import Matchup, Plan, machine, plans, table_head, table_row
from benchmarks.strength import SEED, figures, measure, ms_a_move
from seatview._support.files import read_text, write_whole

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
MARK = "<!-- benchmarks.results writes all that follows. -->"
OPPONENTS = ("heuristic", "random")
HEADER = (
    *("Game", "Policy", "Deals", "Par"),
    *(f"{figure} v `{opponent}`" for opponent in OPPONENTS for figure in ("Win share", "Points")),
    "ms a move",
)


def rows(game: str, plan: Plan) -> Iterator[list[str]]:
    for policy in baselines.available(game):
        deals = plan.fewer_deals.get(policy, plan.deals)
        measured = [measure(Matchup(game, policy, opponent, deals), workers=1) for opponent in OPPONENTS]
        par = "" if isinstance(first := measured[0][0], baselines.CooperativeResult) else f"{first.par:.1%}"
        yield [
            *(f"`{game}`", f"`{policy}`", f"{deals:,}", par),
            *(figure for result, _ in measured for figure in figures(result)),
            ms_a_move([call for _, calls in measured for call in calls]),
        ]


def write(page: Path, games: Mapping[str, Plan]) -> None:
    """Replace these games' rows, each game as soon as it is done, and keep the others."""
    for game, plan in games.items():
        lines = []
        for line in map(table_row, rows(game, plan)):
            print(line, flush=True)
            lines.append(line)
        text, _, table = read_text(page).partition(MARK)
        lines += [line for line in table.splitlines() if line.startswith("| `") and _game_of(line) != game]
        setting = f"{machine()}. Seed {SEED}."
        whole = [text + MARK, "", setting, "", table_head(HEADER), *sorted(lines, key=_game_of), ""]
        write_whole(page, "\n".join(whole).encode())


def _game_of(line: str) -> str:
    return line.split("`")[1]


if __name__ == "__main__":
    print(table_head(HEADER))
    write(PAGE, plans(sys.argv[1:]))
