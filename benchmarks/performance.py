"""Speed, start-up and scaling: `python -m benchmarks.performance [TABLE...] [--games GAME...]`.

A whole run writes the tables of docs/performance.md and its chart. A part of one only prints.
"""

import argparse
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    datasets,
    decoding,
    phantom,
    sb3,
    scaling,
    search,
    solving,
    speed,
    startup,
    threads,
    training_speed,
)
from benchmarks.chart import chart
from benchmarks.plan import Plan, machine, plans, table_head, table_row
from benchmarks.timing import Figure, Table
from seatview._support.files import read_text, write_whole
from seatview._support.naming import unknown
from seatview.errors import SeatviewError

DOCS = Path(__file__).parents[1] / "docs"
PAGE, CHART = DOCS / "performance.md", DOCS / "pictures" / "performance.png"

TABLES: dict[str, Callable[[Mapping[str, Plan]], Table]] = {
    "training": training_speed.release_table,
    "workers": training_speed.threads_table,
    "learning": sb3.learning_table,
    "batch": speed.batch_table,
    "aec": speed.aec_table,
    "threads": threads.table,
    "decoding": decoding.table,
    "sb3": sb3.vector_table,
    "datasets": datasets.table,
    "search": search.table,
    "solving": solving.iteration_table,
    "target": solving.target_table,
    "walk": solving.walk_table,
    "phantom": phantom.table,
    "startup": startup.first_step_table,
    "help": startup.help_table,
    "steps": scaling.steps_table,
    "deals": scaling.deals_table,
}
PANELS = {
    "batch": "Batch, against OpenSpiel (log scale)",
    "aec": "AEC loop, against tictactoe_v3",
    "threads": "Two threads, against two processes",
    "search": "ismcts in gin, against OpenSpiel's",
}


def markdown(table: Table) -> str:
    return "\n".join([table_head(table.header), *(table_row(list(map(str, row))) for row in table.rows)])


def summary(tables: Mapping[str, Table]) -> str:
    rows_missed = {
        name: [
            str(row[0])
            for row in table.rows
            if any(isinstance(cell, Figure) and not cell.met for cell in row)
        ]
        for name, table in tables.items()
    }
    missed = [f"`{name}` ({'; '.join(dict.fromkeys(rows))})" for name, rows in rows_missed.items() if rows]
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numba", "open-spiel", "pettingzoo", "sb3-contrib")
    )
    verdict = f"Targets missed: {', '.join(missed)}." if missed else "Every target is met."
    return f"Measured on {machine()}, {packages}.\n{verdict}"


def filled(page: str, blocks: Mapping[str, str]) -> str:
    """The page with each block between its two marks, and all else as it was."""
    for name, block in blocks.items():
        opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
        before, _, rest = page.partition(opening)
        _, closed, after = rest.partition(closing)
        if not closed:
            raise SystemExit(f"{PAGE.name} needs the marks {opening} and {closing}.")
        page = f"{before}{opening}\n\n{block}\n\n{closing}{after}"
    return page


def run(names: list[str], games: list[str]) -> None:
    for name in set(names) - set(TABLES):
        raise unknown("table", name, list(TABLES))
    chosen, tables = plans(games), {}
    filled(read_text(PAGE), dict.fromkeys([*TABLES, "summary"], ""))  # a lost mark should cost no run
    for name in names or TABLES:
        tables[name] = TABLES[name](chosen)
        print(f"{name}\n\n{markdown(tables[name])}\n", flush=True)
    print(summary(tables))
    if not names and not games:
        blocks = {name: markdown(table) for name, table in tables.items()} | {"summary": summary(tables)}
        write_whole(PAGE, filled(read_text(PAGE), blocks).encode())
        write_whole(CHART, chart({title: tables[name] for name, title in PANELS.items()}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.performance", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--games", nargs="+", default=[], metavar="GAME")
    arguments = parser.parse_args()
    try:
        run([name.lower() for name in arguments.tables], arguments.games)
    except SeatviewError as error:
        raise SystemExit(str(error)) from None
