"""Also the mean shots to sink a random fleet: `python -m benchmarks.games.battleship`."""

from collections.abc import Iterator

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import Matchup, Plan, machine, print_table
from benchmarks.strength import SEED
from seatview.core import Array
from seatview.engine.policy import Player, policy_stream
from seatview.engine.tables import Tables
from seatview.games.battleship.audits import random_fleets
from seatview_baselines.arena.intervals import mean_interval

PLAN = Plan(
    peer=(
        "battleship(board_width=10,board_height=10,ship_sizes=[5;4;3;3;2],ship_values=[1;1;1;1;1],"
        "num_shots=100,allow_repeated_shots=False)"
    ),
    speed_target=150,
    learned=[Matchup("battleship", "learned", "hard", 4000)],
    matchups=[
        Matchup("battleship", "medium", "easy", 1000),
        Matchup("battleship", "hard", "medium", 1000),
        Matchup("battleship", "pimc", "hard", 2000),
        Matchup("battleship(on_sink=kind)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "pimc", "hard", 1000),
    ],
    deals=1000,
    fewer_deals={"pimc": 300, "ismcts": 20, "learned": 300},
)

# By `on_sink`: each policy and its number of fleets. Those that are close to `hard` need many.
SHOOTERS = {
    "cells": {
        "hard": 25_000,
        "pimc": 25_000,
        "pimc(parity=0)": 25_000,
        "hard(favour=1)": 5000,
        "medium": 5000,
        "easy": 5000,
        "random": 5000,
    },
    "kind": {"hard": 2000, "pimc": 2000},
    "flag": {"hard": 2000, "pimc": 2000},
}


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
    for on_sink, shooters in SHOOTERS.items():
        shots: dict[str, Array] = {}
        for policy, fleets in shooters.items():
            shots[policy] = own = shots_to_sink(f"battleship(on_sink={on_sink})", policy, fleets, SEED)
            more = own - shots["hard"][:fleets]
            yield [
                f"`{on_sink}`",
                f"`{policy}`",
                f"{fleets:,}",
                "{:.2f} ({:.2f} to {:.2f})".format(own.mean(), *mean_interval(own, 1, np.inf)),
                "{:+.2f} ({:+.2f} to {:+.2f})".format(more.mean(), *mean_interval(more, 1, np.inf))
                * (policy != "hard"),
            ]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    print_table(("`on_sink`", "Policy", "Fleets", "Mean shots (95%)", "Less `hard`'s, paired (95%)"), rows())
