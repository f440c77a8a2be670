"""Who plays the seats of the training games that are not the learner's."""

import numpy as np
from torch import nn

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Player, find_policy
from seatview.engine.tables import Observation
from seatview_training.config.settings import PAST, SELF, Settings
from seatview_training.networks.policy import NetworkPolicy


class Seating:
    """Against `self` the learner has every seat. Otherwise it has one side, and the opponent all others."""

    def __init__(self, game: Game, settings: Settings, past: list[nn.Module]) -> None:
        self.game, self._past = game, past
        self._pool = [
            policy if policy in (SELF, PAST) else Player(find_policy(policy, game), game)
            for policy, _ in settings.opponents
        ]
        self._weights = np.array([weight for _, weight in settings.opponents])
        self._is_self = np.array([policy == SELF for policy in self._pool])
        self._is_past = np.array([policy == PAST for policy in self._pool])
        self.teacher = None if settings.clone is None else Player(find_policy(settings.clone, game), game)
        self.drawn = np.zeros((3, settings.num_envs), np.int64)
        """For each game: the place of its opponent in the pool, which past copy, and the learner's side."""

    def draw(self, rows: Array, rng: np.random.Generator) -> None:
        """Seat the episodes that start in these games."""
        for player in (*self._pool, self.teacher):
            if isinstance(player, Player):
                player.forget(rows)
        if not self._is_self.all():
            places = rng.choice(len(self._pool), len(rows), p=self._weights)
            copies = rng.integers(max(len(self._past), 1), size=len(rows)) * self._is_past[places]
            self.drawn[:, rows] = places, copies, rng.integers(self.game.num_sides, size=len(rows))

    def is_learners(self, seats: Array) -> Array:
        """Whether the learner has these seats, one in each game."""
        places, _, sides = self.drawn
        return self._is_self[places] | (self.game.side_of(seats) == sides)

    def reply(self, obs: Observation, seats: Array, actions: Array, rng: np.random.Generator) -> None:
        """Write the moves of the opponents that are to move."""
        rows = np.flatnonzero(~self.is_learners(seats))
        places, copies, _ = self.drawn[:, rows]
        for call in np.unique(calls := copies * len(self._pool) + places).tolist():
            copy, place = divmod(call, len(self._pool))
            player = self._pool[place]
            if not isinstance(player, Player):
                player = Player(NetworkPolicy(self.game, self._past[copy], False, PAST), self.game)
            ask(player, obs, seats, rows[calls == call], actions, rng)


def ask(
    player: Player, obs: Observation, seats: Array, rows: Array, actions: Array, rng: np.random.Generator
) -> None:
    """Write a player's moves in these games. One with memory must be told which seat it is."""
    for seat in [0] if player.batched else np.unique(seats[rows]).tolist():
        games = rows if player.batched else rows[seats[rows] == seat]
        if len(games):
            actions[games] = player.choose_for({key: obs[key][games] for key in obs}, games, seat, rng)
