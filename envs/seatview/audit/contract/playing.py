"""What the checks of the contract share: episodes to look at, and the way to fail."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import numpy as np

from seatview.api.aec import AECEnv
from seatview.audit.records import house_bot
from seatview.core import WAIT
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview.engine.tables import Observation

MOST_MOVES = 100_000  # an episode that lasts longer is taken for endless


class Breach(AssertionError):
    """One check of the contract has failed."""


def require(condition: Any, otherwise: str) -> None:
    """Unlike `assert`, this holds under `python -O` too."""
    if not condition:
        raise Breach(otherwise)


def legal_ids(obs: Observation) -> list[int]:
    return np.flatnonzero(obs["action_mask"]).tolist()


def same(one: Any, other: Any) -> bool:
    """Whether two dicts of arrays are equal."""
    return one.keys() == other.keys() and all(np.array_equal(one[key], other[key]) for key in one)


def close(one: Any, other: Any) -> bool:
    """Whether two sums of rewards are equal, but for the rounding of a float32."""
    return np.allclose(one, other, rtol=1e-6, atol=1e-9)


def moves() -> Iterator[int]:
    """Counts the moves of an episode, and fails the check if they never end."""
    yield from range(MOST_MOVES)
    raise Breach(f"An episode has not ended after {MOST_MOVES:,} moves.")


def random_move(obs: Observation, rng: np.random.Generator) -> int:
    legal = legal_ids(obs)
    require(legal != [WAIT], "The seat to move has no legal action, though the episode is not over.")
    return legal[rng.integers(len(legal))]


def playing(env: AECEnv, seed: int, bot: Policy | None = None) -> Iterator[tuple[str, Observation, int]]:
    """Reset, then yield (agent, observation, action) before each move of an episode; by default at random."""
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)
    for _ in moves():
        if env.terminations[env.agent_selection]:
            return
        obs = env.observe(env.agent_selection)
        action = bot.act(obs, rng) if bot and not obs["action_mask"][WAIT] else random_move(obs, rng)
        yield env.agent_selection, obs, action
        env.step(action)


def turns(game: Game, seed: int, wanted: int, bot: Policy | None = None) -> list[Observation]:
    """Observations of the seats to move, from as many episodes as it takes."""
    env = AECEnv(game)
    return list(islice((obs for each in count(seed) for _, obs, _ in playing(env, each, bot)), wanted))


def both_ways(game: Game) -> list[Policy | None]:
    """Random play reaches the odd corners of a game, and its heuristic the late phases."""
    return [None, house_bot(game)]


def in_mid_game(game: Game, seed: int, **settings: Any) -> AECEnv:
    env = AECEnv(game, **settings)
    length = sum(1 for _ in playing(env, seed))
    next(islice(playing(env, seed), length // 2, None))
    return env


def everything(env: AECEnv) -> Any:
    """All that the agents can read of an environment, to compare."""
    seen = [array.tobytes() for agent in env.possible_agents for array in env.observe(agent).values()]
    return seen, env.agent_selection, dict(env.rewards), dict(env.terminations), env.last()[1]


def finish(env: AECEnv) -> list[tuple[str, bytes, float]]:
    """Play on at random, alike on each call, and return what `last` gave each agent."""
    trace, rng = [], np.random.default_rng(0)
    for _, agent in zip(moves(), env.agent_iter(), strict=False):
        obs: Any
        obs, reward, done, _truncated, _info = env.last()
        trace.append((agent, obs["observation"].tobytes(), reward))
        env.step(None if done else random_move(obs, rng))
    return trace
