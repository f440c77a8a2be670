"""Battleship's match-ups, and the shots that its bots take to sink a fleet."""

import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment, Exploit, Matchup, Plan
from seatview.core import WAIT, Array
from seatview.engine.policy import Player, policy_stream
from seatview.engine.tables import Tables
from seatview.games.battleship.audits import random_fleets
from seatview.games.battleship.positions import launch
from seatview_baselines.arena.intervals import mean_interval

GAME = "battleship"
FAST = "learned", "hard", "medium", "easy", "random"
VARIANTS = "on_sink=kind", "on_sink=flag", "size=6, ships=(4, 3, 2)", "reward=points"
RESPONSE: dict[str, Any] = {"steps": 1_000_000, "deals": 1000}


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


def hiding() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as response:
        baselines.exploitability(GAME, "expert", out=response, **RESPONSE)
        for name, policy in ("The response", response), ("`hard`", "hard"), ("`expert`", "expert"):
            both = (shots_to_sink(GAME, policy, HIDDEN_FLEETS, SEED, hider) for hider in (None, "expert"))
            yield [name, f"{HIDDEN_FLEETS:,}", *map(mean_shots, both)]


def shooting() -> Iterator[list[str]]:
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


PLAN = Plan(
    peer=(
        "battleship(board_width=10,board_height=10,ship_sizes=[5;4;3;3;2],ship_values=[1;1;1;1;1],"
        "num_shots=100,allow_repeated_shots=False)"
    ),
    speed_target=150,
    others=[
        Matchup("battleship(on_sink=kind)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "hard", "medium", 1000),
        Matchup("battleship(on_sink=flag)", "pimc", "hard", 1000),
    ],
    cross_tables=[
        CrossTable(
            GAME, ("expert", "pimc", *FAST[:-1], "ismcts", "random"), 2000, {"pimc": 1000, "ismcts": 25}
        )
    ],
    headlines=[
        *(Matchup(f"{GAME}(match=True)", "expert", name, 2000) for name in FAST),
        *(Matchup(f"{GAME}({options})", "expert", "hard", 600) for options in VARIANTS),
        Matchup(f"{GAME}(placement=random)", "expert", "hard", 4000),  # by its shots alone, so closer
        Matchup(GAME, "search", "pimc", 200),
    ],
    exploits=[
        Exploit(GAME, "expert", RESPONSE),
        *(Exploit(GAME, name, {"steps": 150_000, "deals": 300}) for name in FAST),
    ],
    experiments=[
        Experiment(
            "Shots to sink a fleet",
            "Each policy fires at the same random fleets. One game's count varies by about 9 shots.",
            ("`on_sink`", "Policy", "Fleets", "Mean shots", "Less `hard`'s, paired"),
            shooting,
        ),
        Experiment(
            "Shots to sink the expert's fleets",
            "The response is the one that is trained against `expert` above.",
            ("Policy", "Fleets", "Random fleets", "`expert`'s fleets"),
            hiding,
        ),
    ],
)
