"""The results of the bots that predict in layers, in any game that has them."""

from collections.abc import Iterator, Mapping

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment
from seatview.engine.tables import Observation
from seatview_baselines.arena.intervals import mean_interval
from seatview_baselines.search.prediction.bots import Predictor

LAYERS = ("maximin", "yomi(layer=1)", "yomi(layer=2)", "yomi(layer=3)")
POLICIES = ("random", "heuristic", *LAYERS, "yomi", "nash", "pimc", "ismcts")
TURNS = (0, 1, 2, 4, 8, 12)
ESTIMATE_DEALS = 300


def layer_tables(game: str, deals: int, fewer_deals: Mapping[str, int], deep_deals: int) -> list[CrossTable]:
    """The fixed layers against the game's other bots. Then layers 0 and 1 with a turn more of look-ahead."""
    layers = [f"yomi(layer={layer})" for layer in (3, 2, 1)]
    others = "maximin", "yomi", "nash", "heuristic", "pimc", "ismcts", "random"
    deeper = "yomi(layer=1, depth=2)", "maximin(depth=2)"
    return [
        CrossTable(game, layers, deals, fewer_deals, against=others),
        CrossTable(game, deeper, deep_deals, against=(*layers[1:], "maximin", "nash", "heuristic")),
    ]


def share(mean: float, low: float, high: float, decimals: int = 0) -> str:
    return "{} ({}-{})".format(*(f"{100 * part:.{decimals}f}" for part in (mean, low, high)))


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


def _estimate_rows(game: str) -> Iterator[list[str]]:
    yomi, rng = baselines.load("yomi", game), np.random.default_rng(SEED)
    assert isinstance(yomi, Predictor)

    def row(foe: str, truth: str) -> list[str]:
        chances = [
            [yomi.explain(seen[min(turn, len(seen) - 1)], rng).estimate[truth] for turn in TURNS]
            for seen in turns_seen(game, "yomi", foe, ESTIMATE_DEALS)
        ]
        by_turn = np.transpose(chances)
        return [f"`{foe}`", *(share(turn.mean(), *mean_interval(turn, 0.0, 1.0)) for turn in by_turn)]

    foes = {name: f"layer {layer}" for layer, name in enumerate(LAYERS)} | {"random": "none"}
    return map(row, foes, foes.values())


def estimates(game: str) -> Experiment:
    return Experiment(
        f"How soon `yomi` knows its foe in {game}",
        f"The mean probability, in percent, that it gives to the truth about a fixed foe, over "
        f'{ESTIMATE_DEALS} deals. The truth about `random` is "none". A deal that ends keeps its estimate.',
        ("Foe, and turns played", *map(str, TURNS)),
        lambda: _estimate_rows(game),
    )
