"""Also the mean shots to sink a random fleet: `python -m benchmarks.games.battleship`.

With policies as arguments, it gives their shots at the expert's fleets beside those at random ones.
"""

import sys
from collections.abc import Iterator

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import CrossTable, Exploit, Matchup, Plan, machine, print_table
from benchmarks.strength import SEED
from seatview.core import WAIT, Array
from seatview.engine.policy import Player, policy_stream
from seatview.engine.tables import Tables
from seatview.games.battleship.audits import random_fleets
from seatview.games.battleship.positions import launch
from seatview_baselines.arena.intervals import mean_interval

GAME = "battleship"
FAST = "learned", "hard", "medium", "easy", "random"
VARIANTS = "on_sink=kind", "on_sink=flag", "size=6, ships=(4, 3, 2)", "reward=points"

PLAN = Plan(
    peer=(
        "battleship(board_width=10,board_height=10,ship_sizes=[5;4;3;3;2],ship_values=[1;1;1;1;1],"
        "num_shots=100,allow_repeated_shots=False)"
    ),
    speed_target=150,
    learned=[Matchup("battleship", "learned", "hard", 4000)],
    matchups=[
        Matchup("battleship(on_sink=kind)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "pimc", "hard", 1000),
    ],
    cross_tables=[
        CrossTable(GAME, ("expert", "pimc", *FAST[:-1], "ismcts", "random"), 500, {"pimc": 150, "ismcts": 3})
    ],
    headlines=[
        *(Matchup(f"{GAME}(match=True)", "expert", name, 2000 if name in FAST[:2] else 100) for name in FAST),
        *(Matchup(f"{GAME}({options})", "expert", "heuristic", 600) for options in VARIANTS),
        Matchup(f"{GAME}(placement=random)", "expert", "heuristic", 4000),  # by its shots alone, so closer
        Matchup(GAME, "search", "pimc", 50),
    ],
    exploits=[
        Exploit(GAME, "expert", {"steps": 1_000_000, "deals": 1000}),
        *(Exploit(GAME, name, {"steps": 150_000, "deals": 300}) for name in FAST),
    ],
)

# By `on_sink`: each policy and its number of fleets. Those that are close to `hard` need many.
SHOOTERS = {
    "cells": {
        "hard": 25_000,
        "expert": 25_000,
        "pimc": 25_000,
        "pimc(parity=0)": 25_000,
        "hard(favour=1)": 5000,
        "medium": 5000,
        "easy": 5000,
        "random": 5000,
    },
    "kind": {"hard": 2000, "expert": 2000, "pimc": 2000},
    "flag": {"hard": 2000, "expert": 2000, "pimc": 2000},
}


HIDDEN_FLEETS = 3000


def place_by(hider: Player, tables: Tables, seed: int) -> None:
    """Replace the fleet of seat 1 with one that this policy places."""
    rows, ships, rng = tables.rows, len(tables.game.rules.ships), policy_stream(seed, "hide")
    launch(
        tables.states, tables.states["places"].astype(np.int64), np.tile([ships, 0], (len(rows), 1)), False
    )
    tables.play(rows, np.full(len(rows), WAIT))
    for _ in range(ships):
        tables.play(rows, hider.choose(tables, rows, 1, rng))


def shots_to_sink(game: str, policy: str, fleets: int, seed: int, hider: str | None = None) -> Array:
    """For each of the seed's random fleets, or of the hider's, the shots that the policy takes to sink it."""
    loaded = seatview.load(game)
    tables, player = (
        random_fleets(Tables(loaded, fleets), seed),
        Player(baselines.load(policy, loaded), loaded),
    )
    if hider:
        place_by(Player(baselines.load(hider, loaded), loaded), tables, seed)
    # The other seat fires at all the water before any ship, so that it never ends a game early.
    replies = np.argsort(tables.states["ship_at"][:, 0, : loaded.rules.size**2] > 0, axis=1, kind="stable")
    aim, live = policy_stream(seed, "aim"), tables.rows
    for reply in (replies + loaded.action_id("fire A1")).T:
        tables.play(live, player.choose(tables, live, 0, aim))
        live = live[~tables.states["done"][live]]
        if not len(live):
            break
        tables.play(live, reply[live])
    return tables.states["fired"][:, 0].astype(float)


def mean_shots(shots: Array) -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(shots.mean(), *mean_interval(shots, 1, np.inf))


def hiding(policy: str) -> list[str]:
    both = (shots_to_sink(GAME, policy, HIDDEN_FLEETS, SEED, hider) for hider in (None, "expert"))
    return [f"`{policy}`", f"{HIDDEN_FLEETS:,}", *map(mean_shots, both)]


def rows() -> Iterator[list[str]]:
    for on_sink, shooters in SHOOTERS.items():
        shots: dict[str, Array] = {}
        for policy, fleets in shooters.items():
            shots[policy] = own = shots_to_sink(f"battleship(on_sink={on_sink})", policy, fleets, SEED)
            more = own - shots["hard"][:fleets]
            yield [
                f"`{on_sink}`",
                f"`{policy}`",
                f"{fleets:,}",
                mean_shots(own),
                "{:+.2f} ({:+.2f} to {:+.2f})".format(more.mean(), *mean_interval(more, 1, np.inf))
                * (policy != "hard"),
            ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    if sys.argv[1:]:
        print_table(
            ("Policy", "Fleets", "Random fleets (95%)", "`expert`'s fleets (95%)"), map(hiding, sys.argv[1:])
        )
    else:
        print_table(
            ("`on_sink`", "Policy", "Fleets", "Mean shots (95%)", "Less `hard`'s, paired (95%)"), rows()
        )
