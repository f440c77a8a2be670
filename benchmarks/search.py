"""Simulations a second of `ismcts` in gin rummy, beside OpenSpiel's C++ IS-MCTS in the same positions."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pyspiel

import seatview
import seatview_baselines as baselines
from benchmarks.games.gin_rummy import PEER_CARDS, PEER_MOVES
from benchmarks.plan import Plan
from benchmarks.timing import Figure, Table, median_rate, rate, ratios
from seatview.engine.tables import Observation

GAME = "gin_rummy"
TARGET = 15
SIMULATIONS = 500
EXPLORATION = 0.7
POSITIONS = 5  # of each kind; each is a round
KINDS = {
    "The first upcard": ("pass", 31),
    "A draw, with 20 cards in the stock": ("draw", 20),
    "A discard, with 10 cards in the stock": ("discard", 10),
}


def position(verb: str, stock: int, rng: np.random.Generator) -> tuple[Observation, Any]:
    """Play one deal in both libraries, at random but with no knock, up to a choice of this kind."""
    env, state = seatview.env(GAME), pyspiel.load_game(GAME).new_initial_state()
    undealt = rng.permutation(len(PEER_CARDS)).tolist()
    labels = [PEER_CARDS[card] for card in undealt]
    env.reset(options={"hands": [labels[:10], labels[10:20]], "stock": labels[20:], "first": 0})
    while True:
        while state.is_chance_node():
            state.apply_action(undealt.pop(0))
        obs = env.observe(env.agent_selection)
        names = map(env.game.action_name, np.flatnonzero(obs["action_mask"]))
        moves = [name for name in names if not name.startswith("knock")]
        if len(undealt) == stock and any(move.startswith(verb) for move in moves):
            return obs, state
        move = moves[rng.integers(len(moves))]
        env.step(env.game.action_id(move))
        word, _, label = move.partition(" ")
        state.apply_action(PEER_CARDS.index(label) if label else PEER_MOVES[word])


def peer_search(state: Any, inconsistent: bool) -> None:
    """Its gin rummy has no information-state strings, so its tree is keyed by observations."""
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0)
    settings = {"use_observation_string": True, "allow_inconsistent_action_sets": inconsistent}
    pyspiel.ISMCTSBot(0, evaluator, EXPLORATION, SIMULATIONS, **settings).step(state)


def simulations_a_second(search: Callable[[], object]) -> float:
    def work() -> int:
        search()
        return SIMULATIONS

    return rate(work)


def row(kind: str, rng: np.random.Generator) -> list[str | Figure]:
    bot = baselines.load("ismcts", GAME, simulations=SIMULATIONS, exploration=EXPLORATION, playout="random")
    ours, theirs = [], []
    for _ in range(POSITIONS):
        obs, state = position(*KINDS[kind], rng)
        bot.act(obs, rng)  # compiles
        ours.append(simulations_a_second(partial(bot.act, obs, rng)))
        theirs.append(max(simulations_a_second(partial(peer_search, state, way)) for way in (False, True)))
    ratio = Figure(ratios(ours, theirs), "{:.1f}x", least=TARGET)
    return [kind, median_rate(ours), median_rate(theirs), ratio, ratio.target]


def table(games: Mapping[str, Plan]) -> Table:
    rng = np.random.default_rng(0)
    rows = [row(kind, rng) for kind in KINDS if GAME in games]
    return Table(("Position", "Simulations/s", "Peer's simulations/s", "Ratio", "Target"), rows)
