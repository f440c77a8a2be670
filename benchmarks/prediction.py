"""The bots that predict in layers, in any game that has them.

python -m benchmarks.prediction table GAME --deals N      every baseline against every other, and the cycles
python -m benchmarks.prediction estimate GAME --deals N   adaptive yomi's estimate of a fixed foe, by turn
python -m benchmarks.prediction depth GAME --deals N      one more layer against one more turn of look-ahead
"""

import time
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import cyclopts
import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from benchmarks.strength import SEED
from seatview.engine.tables import Observation
from seatview_baselines.arena.intervals import mean_interval
from seatview_baselines.search.prediction.bots import Predictor

LAYERS = ("maximin", "yomi(layer=1)", "yomi(layer=2)", "yomi(layer=3)")
SEARCHES = ("pimc", "ismcts")
POLICIES = ("random", "heuristic", *LAYERS, "yomi", "nash", *SEARCHES)
TURNS = (0, 1, 2, 4, 8, 12)
NAMED_CYCLES = 5
TIMED_DEALS = 20

app = cyclopts.App(help=__doc__, help_format="plaintext")

Edges = dict[tuple[str, str], float]
"""(winner, loser): the win share, where its interval is clear of a half."""


def share(mean: float, low: float, high: float, decimals: int = 0) -> str:
    return "{} ({}-{})".format(*(f"{100 * part:.{decimals}f}" for part in (mean, low, high)))


def versus(game: str, policy: str, opponent: str, deals: int) -> str:
    result = baselines.evaluate(game, policy, opponent, deals, SEED)
    return share(result.win_share, *result.win_share_ci)


def shortest_cycles(edges: Edges) -> list[tuple[str, ...]]:
    """The cycles of the least length that has any, those whose weakest link is strongest first."""

    def weakest_link(cycle: tuple[str, ...]) -> float:
        return min(edges.get(link, 0.0) for link in zip(cycle, (*cycle[1:], cycle[0]), strict=True))

    names = sorted({winner for winner, _ in edges} & {loser for _, loser in edges})
    for length in range(3, len(names) + 1):
        rings = (ring for ring in permutations(names, length) if ring[0] == min(ring))
        if cycles := sorted(filter(weakest_link, rings), key=weakest_link, reverse=True):
            return cycles
    return []


@app.command
def table(game: str, *, deals: int = 1000) -> None:
    """The row's win share against the column. A pair with pimc or ismcts plays a quarter of the deals."""
    cells, edges = {(name, name): "" for name in POLICIES}, {}
    for row, column in combinations(POLICIES, 2):
        result = baselines.evaluate(game, row, column, deals // 4 if column in SEARCHES else deals, SEED)
        mean, (low, high) = result.win_share, result.win_share_ci
        cells[row, column], cells[column, row] = share(mean, low, high), share(1 - mean, 1 - high, 1 - low)
        if low > 0.5 or high < 0.5:
            edges[(row, column) if mean > 0.5 else (column, row)] = max(mean, 1 - mean)
    print_table(
        ("", *(f"`{name}`" for name in POLICIES)),
        ([f"`{row}`", *(cells[row, column] for column in POLICIES)] for row in POLICIES),
    )
    cycles = shortest_cycles(edges)
    print(f"\nShortest cycles in which each beats the next with an interval clear of 50%: {len(cycles)}.")
    for cycle in cycles[:NAMED_CYCLES]:
        print("-", " > ".join(f"`{name}`" for name in (*cycle, cycle[0])))


def turns_seen(
    game: str, policy: str, opponent: str, deals: int, seed: int = SEED
) -> Iterator[list[Observation]]:
    """For each deal, what the policy sees before each turn and at the end."""
    env = seatview.parallel_env(game)
    bots = dict(
        zip(env.possible_agents, (baselines.load(name, game) for name in (policy, opponent)), strict=True)
    )
    own, rng = env.possible_agents[0], np.random.default_rng(seed)
    for deal in range(deals):
        seen = [env.reset(seed=None if deal else seed)[0]]
        while env.agents:
            seen.append(env.step({agent: bot.act(seen[-1][agent], rng) for agent, bot in bots.items()})[0])
        yield [obs[own] for obs in seen]


@app.command
def estimate(game: str, *, deals: int = 300) -> None:
    """The mean chance, in percent, given to the truth. A game that is over keeps its last estimate."""
    yomi, rng = baselines.load("yomi", game), np.random.default_rng(SEED)
    assert isinstance(yomi, Predictor)

    def row(foe: str, truth: str) -> list[str]:
        chances = [
            [yomi.explain(seen[min(turn, len(seen) - 1)], rng).estimate[truth] for turn in TURNS]
            for seen in turns_seen(game, "yomi", foe, deals)
        ]
        by_turn = np.transpose(chances)
        return [f"`{foe}`", *(share(turn.mean(), *mean_interval(turn, 0.0, 1.0)) for turn in by_turn)]

    foes = {name: f"layer {layer}" for layer, name in enumerate(LAYERS)} | {"random": "none"}
    print_table(("Foe, and turns played", *map(str, TURNS)), map(row, foes, foes.values()))


def ms_a_move(game: str, policy: str, positions: Sequence[Observation]) -> float:
    """Processor time, as the least of three runs."""
    bot, rng, runs = baselines.load(policy, game), np.random.default_rng(SEED), []
    assert isinstance(bot, Predictor)
    batch = {key: np.stack([obs[key] for obs in positions]) for key in positions[0]}
    for _ in range(3):
        began = time.process_time()
        bot.act_batch(batch, rng)
        runs.append(time.process_time() - began)
    return 1000 * min(runs) / len(positions)


@app.command
def depth(game: str, *, deals: int = 1000) -> None:
    """From layer 0 and from layer 1: the cost of each step, on the same positions, and its win shares."""
    positions = [obs for seen in turns_seen(game, "nash", "nash", TIMED_DEALS) for obs in seen[:-1]]

    def rows() -> Iterator[list[str]]:
        for base, layered, deeper in (
            ("maximin", "yomi(layer=1)", "maximin(depth=2)"),
            ("yomi(layer=1)", "yomi(layer=2)", "yomi(layer=1, depth=2)"),
        ):
            for step, policy in (("Start", base), ("A layer more", layered), ("A turn more", deeper)):
                yield [
                    step,
                    f"`{policy}`",
                    f"{ms_a_move(game, policy, positions):.2g}",
                    "" if policy == base else versus(game, policy, base, deals),
                    versus(game, policy, deeper, deals) if policy == layered else "",
                    *(versus(game, policy, outsider, deals) for outsider in ("heuristic", "nash")),
                ]

    print_table(
        ("Step", "Policy", "ms a move", "v the start", "v a turn more", "v `heuristic`", "v `nash`"), rows()
    )


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    app()
