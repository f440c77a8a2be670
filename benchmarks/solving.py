"""CFR+ beside OpenSpiel's C++, and a plain Python walk of a tree beside the same walk of OpenSpiel's."""

import statistics
import time
from collections.abc import Mapping
from functools import cache
from typing import Any

import pyspiel

import seatview
import seatview_baselines as baselines
from benchmarks.plan import Plan
from benchmarks.timing import Figure, Table, median_rate, race, ratios
from seatview.engine.node import Node
from seatview_baselines.solvers.budget import CHECK_POINTS, Budget
from seatview_baselines.solvers.run import Run
from seatview_baselines.solvers.tree import build_tree

GAMES = {  # by the name that both libraries use: our game, and the ratio to reach
    "leduc_poker": ("leduc_poker", 100),
    "liars_dice": ("liars_dice(dice=1)", 200),
}
EXPLOITABILITY = 0.001
SOLVES = 3
PATIENCE = 30  # seconds for the peer to reach that exploitability
WALKED, WALK_TARGET = "leduc_poker", 0.5


@cache
def iteration_rates(name: str) -> list[list[float]]:
    """Our iterations a second in each round, and the peer's. Ours include the run's own checks."""
    game, peer = seatview.load(GAMES[name][0]), pyspiel.CFRPlusSolver(pyspiel.load_game(name))
    run, unlimited = Run(game, build_tree(game), "cfr+"), Budget()

    def ours() -> int:
        before = run.iterations
        run.advance(unlimited)
        return run.iterations - before

    def theirs() -> int:
        peer.evaluate_and_update_policy()
        return 1

    return race(ours, theirs)


def iteration_table(games: Mapping[str, Plan]) -> Table:
    rows: list[list[str | Figure]] = []
    for name in filter(games.__contains__, GAMES):
        ours, theirs = iteration_rates(name)
        ratio = Figure(ratios(ours, theirs), "{:.0f}x", least=GAMES[name][1])
        times = (f"{1000 / statistics.median(rates):.3g} ms" for rates in (ours, theirs))
        rows.append([f"`{GAMES[name][0]}`", *times, ratio, ratio.target])
    return Table(("Game", "An iteration", "Peer's iteration", "Ratio", "Target"), rows)


def peer_time(name: str, iterations: int) -> str:
    """Of its iterations alone. Where they would take minutes, from their rate and the number that we need."""
    if (expected := iterations / statistics.median(iteration_rates(name)[1])) > PATIENCE:
        return f"{expected:.0f} s, extrapolated"
    game = pyspiel.load_game(name)
    peer, done, seconds = pyspiel.CFRPlusSolver(game), 0, 0.0
    for check in CHECK_POINTS:
        began = time.process_time()
        for _ in range(check - done):
            peer.evaluate_and_update_policy()
        done, seconds = check, seconds + time.process_time() - began
        if done > iterations / 2 and pyspiel.exploitability(game, peer.average_policy()) <= EXPLOITABILITY:
            break
    return f"{seconds:.1f} s, for {done:,}"


def target_table(games: Mapping[str, Plan]) -> Table:
    rows: list[list[str | Figure]] = []
    for name in filter(games.__contains__, GAMES):
        game, seconds = GAMES[name][0], []
        iterations = baselines.solve(game, "cfr+", target=EXPLOITABILITY).iterations  # compiles
        for _ in range(SOLVES):
            began = time.process_time()
            baselines.solve(game, "cfr+", target=EXPLOITABILITY)
            seconds.append(time.process_time() - began)
        rows.append(
            [f"`{game}`", f"{iterations:,}", Figure(seconds, "{:.2f} s"), peer_time(name, iterations)]
        )
    return Table(("Game", "Iterations", "The whole of `solve`", "Peer's iterations"), rows)


def walk(node: Node) -> int:
    """Count the nodes, and read at each what a solver reads."""
    if node.done:
        _ = node.returns
        return 1
    if node.is_chance:
        return 1 + sum(walk(node.child(outcome)) for outcome, _ in node.chance_outcomes())
    node.key()
    return 1 + sum(walk(node.child(action)) for action in node.legal_actions())


def peer_walk(state: Any) -> int:
    if state.is_terminal():
        state.returns()
        return 1
    if state.is_chance_node():
        return 1 + sum(peer_walk(state.child(outcome)) for outcome, _ in state.chance_outcomes())
    state.information_state_string()
    return 1 + sum(peer_walk(state.child(action)) for action in state.legal_actions())


def walk_table(games: Mapping[str, Plan]) -> Table:
    rows: list[list[str | Figure]] = []
    if WALKED in games:
        root, peer = seatview.load(WALKED).root(), pyspiel.load_game(WALKED).new_initial_state()
        ours, theirs = race(lambda: walk(root), lambda: peer_walk(peer))
        ratio = Figure(ratios(ours, theirs), "{:.2f}x", least=WALK_TARGET)
        rows.append([f"`{WALKED}`", median_rate(ours), median_rate(theirs), ratio, ratio.target])
    return Table(("Game", "Nodes/s", "Peer's nodes/s", "Ratio", "Target"), rows)
