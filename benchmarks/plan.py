"""What a game's benchmarks consist of, and what every benchmark prints."""

import importlib
import os
import platform
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, combinations_with_replacement, product
from pathlib import Path
from typing import Any

import seatview
from seatview.registry import BUILT_IN

SEED = 1000  # no bot was tuned on these deals


@dataclass(frozen=True)
class Matchup:
    game: str
    policy: str
    opponent: str
    deals: int


@dataclass(frozen=True)
class CrossTable:
    """Each policy against each that follows it. Partners in a cooperative game meet themselves too."""

    game: str
    policies: Sequence[str]
    deals: int
    fewer_deals: Mapping[str, int] = field(default_factory=dict)
    """For the contests of a slow policy."""
    against: Sequence[str] = ()
    """Further opponents, which have no row: their contests with each other stand in another table."""

    def matchups(self) -> list[Matchup]:
        pairs = combinations_with_replacement if seatview.load(self.game).num_sides == 1 else combinations
        contests = [*pairs(self.policies, 2), *product(self.policies, self.against)]
        return [
            Matchup(self.game, a, b, min(self.fewer_deals.get(policy, self.deals) for policy in (a, b)))
            for a, b in contests
        ]


@dataclass(frozen=True)
class Exploit:
    game: str
    policy: str
    method: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `exploitability`, such as `steps` or `depth`. With none it is exact."""


@dataclass(frozen=True)
class Experiment:
    """A table of the results that has a method of its own."""

    title: str
    method: str
    header: Sequence[str]
    rows: Callable[[], Iterable[Sequence[str]]]


@dataclass(frozen=True, kw_only=True)
class Section:
    """What a section of docs/results.md shows."""

    cross_tables: Sequence[CrossTable] = ()
    headlines: Sequence[Matchup] = ()
    """Contests beside those: of the expert in matches and variants, and of `search`."""
    others: Sequence[Matchup] = ()
    """Contests of the other bots, in variants or with options."""
    exploits: Sequence[Exploit] = ()
    experiments: Sequence[Experiment] = ()

    def matchups(self) -> list[Matchup]:
        crossed = [each for table in self.cross_tables for each in table.matchups()]
        return [*crossed, *self.headlines, *self.others]


@dataclass(frozen=True, kw_only=True)
class Plan(Section):
    """A game's section of the results, and the peer of its speed."""

    peer: str
    """The OpenSpiel game, with its parameters, that the batch is timed against."""
    speed_target: float
    """How many times the peer's steps a second the batch should take."""
    pettingzoo_peer: str | None = None
    """A PettingZoo environment of the same game. The target then refers to it, and OpenSpiel has none."""


def plans(games: Sequence[str]) -> dict[str, Plan]:
    """The plans of these games, or of all."""
    names = [seatview.load(game).name for game in games or BUILT_IN]
    return {name: importlib.import_module(f"benchmarks.games.{name}").PLAN for name in names}


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def table_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(header: Sequence[str]) -> str:
    return f"{table_row(header)}\n|{'---|' * len(header)}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, row by row as the results come in."""
    print(f"\n{table_head(header)}")
    for row in rows:
        print(table_row(row), flush=True)
