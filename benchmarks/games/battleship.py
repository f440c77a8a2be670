"""Also the mean shots to sink a random fleet: `python -m benchmarks.games.battleship`."""

from collections.abc import Iterator

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import Matchup, Plan, machine, print_table
from benchmarks.strength import SEED
from seatview.core.policy import Player, policy_stream
from seatview.core.record import Array
from seatview.core.tables import Tables
from seatview.games.battleship.audits import random_fleets
from seatview_baselines.arena.intervals import mean_interval

PLAN = Plan(
    peer=(
        "battleship(board_width=10,board_height=10,ship_sizes=[5;4;3;3;2],ship_values=[1;1;1;1;1],"
        "num_shots=100,allow_repeated_shots=False)"
    ),
    matchups=[
        Matchup("battleship", "easy", "random", 1000),
        Matchup("battleship", "medium", "easy", 1000),
        Matchup("battleship", "hard", "medium", 1000),
        Matchup("battleship", "pimc", "hard", 500),
        Matchup("battleship(on_sink=kind)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "pimc", "hard", 500),
    ],
)

FLEETS = {"cells": 10_000, "kind": 1000, "flag": 1000}
POLICIES = ("hard", "pimc", "hard(favour=1)", "medium", "easy", "random")


def shots_to_sink(game: str, policy: str, fleets: int, seed: int) -> Array:
    """For each of the seed's random fleets, the shots that the policy takes to sink it."""
    loaded = seatview.load(game)
    tables, player = (
        random_fleets(Tables(loaded, fleets), seed),
        Player(baselines.load(policy, loaded), loaded),
    )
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


def rows() -> Iterator[list[str]]:
    for on_sink, fleets in FLEETS.items():
        game = f"battleship(on_sink={on_sink})"
        shots: dict[str, Array] = {}
        for policy in POLICIES if on_sink == "cells" else POLICIES[:2]:
            shots[policy] = own = shots_to_sink(game, policy, fleets, SEED)
            more = own - shots["hard"]
            yield [
                f"`{on_sink}`",
                f"`{policy}`",
                f"{fleets:,}",
                "{:.2f} ({:.2f} to {:.2f})".format(own.mean(), *mean_interval(own, (0, 100))),
                "{:+.2f} ({:+.2f} to {:+.2f})".format(more.mean(), *mean_interval(more, (-100, 100)))
                * (policy != "hard"),
            ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    print_table(("`on_sink`", "Policy", "Fleets", "Mean shots (95%)", "Less `hard`'s, paired (95%)"), rows())
