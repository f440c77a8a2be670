"""Deals for the audit to examine, played by a mix of a bot's moves and random ones."""

from collections.abc import Iterator

import numpy as np

from seatview.api.aec import AECEnv
from seatview.core.contract import Played
from seatview.core.game import Game
from seatview.core.policy import Policy, baseline_names, find_policy, policy_stream
from seatview.core.rng import derive
from seatview.core.tables import Tables

_RANDOM_SHARES = (0.0, 0.2, 1.0)  # a bot reaches the late phases of a game, and random play the odd corners


def house_bot(game: Game) -> Policy:
    """The game's heuristic, if it has one."""
    return find_policy("heuristic" if "heuristic" in baseline_names(game) else "random", game)


class Dealer:
    def __init__(self, env: AECEnv, bot: Policy, seed: int) -> None:
        self.env = env
        self.game = env.game
        self.seed = seed
        self._bot = bot

    def walk(self, number: int) -> Iterator[int | None]:
        """Play episode `number` in `env`. Before each step yield the action to come, and at the end None."""
        env, rng = self.env, policy_stream(self.seed, "dealer", number)
        env.reset(seed=derive(self.seed, "audit", number))
        while not env.terminations[env.agent_selection]:
            obs = env.observe(env.agent_selection)
            if rng.random() < _RANDOM_SHARES[number % len(_RANDOM_SHARES)]:
                action = int(rng.choice(np.flatnonzero(obs["action_mask"])))
            else:
                action = self._bot.act(obs, rng)
            yield action
            env.step(action)
        yield None

    def first_deal(self, number: int) -> Played:
        """The first deal of episode `number`, less the move that brings its showdown."""
        env, game, moves = self.env, self.game, []
        for action in self.walk(number):
            if action is None or env.view(env.agent_selection).deals:
                break
            moves.append((env.possible_agents.index(env.agent_selection), game.action_name(action)))
        seed, tables = derive(self.seed, "audit", number), Tables(game, 1)
        tables.reset(seed, None)
        return Played(seed, game.spec.position(game.spec.State.read(tables.states[0])), moves[:-1])
