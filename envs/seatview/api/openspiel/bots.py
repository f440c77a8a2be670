"""A seatview policy as an OpenSpiel bot. It gets its own player's observation, and nothing else."""

from typing import Any

import numpy as np
import pyspiel

from seatview.api.openspiel.game import SpielGame, SpielState, load_game
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.engine.game import GameLike
from seatview.engine.policy import Player, find_policy, policy_stream

_ONLY_GAME = np.zeros(1, np.int64)


def as_bot(game: GameLike | SpielGame, policy: Any, player: int, *, seed: int | None = None) -> "PolicyBot":
    """A `pyspiel.Bot` for one player. The policy's memory, if any, lasts until `restart` or `restart_at`.

    Args:
        game: What `load_game` gave, or whatever it takes.
        policy: A baseline's name, a checkpoint folder, `module:attribute` or a policy.
        player: The player that it moves for.
        seed: Of the policy's random stream.
    """
    loaded = load_game(game).game
    seat = check_whole("player", player, 0, loaded.num_seats - 1)
    return PolicyBot(Player(find_policy(policy, loaded), loaded), seat, policy_stream(check_seed(seed), seat))


class PolicyBot(pyspiel.Bot):
    """What `as_bot` gives."""

    def __init__(self, player: Player, seat: int, rng: np.random.Generator) -> None:
        pyspiel.Bot.__init__(self)
        self._player, self._seat, self._rng = player, seat, rng

    def player_id(self) -> int:
        return self._seat

    def restart(self) -> None:
        self._player.forget(_ONLY_GAME)

    def restart_at(self, state: SpielState) -> None:
        self.restart()

    def step(self, state: SpielState) -> int:
        obs = {key: value[np.newaxis] for key, value in state.observe(self._seat).items()}
        return self._player.choose_for(obs, _ONLY_GAME, self._seat, self._rng).item()
