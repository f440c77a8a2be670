"""Who plays the seats of the training games that are not the learner's."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from torch import nn

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy, find_policy, has_memory, is_recurrent
from seatview.engine.tables import Observation
from seatview_baselines.datasets.dataset import names_a_dataset
from seatview_training.config.settings import PAST, SELF, Settings
from seatview_training.networks.policy import policy_of

_LEAGUE = "league"
_LATEST_SHARE = 0.5  # of a league's episodes go to the response in training, before the rest are shared out


class Seating:
    """Against `self` the learner has every seat. Otherwise it has one side, and the opponent all others.

    In a cooperative game it has one seat, and the policy that is drawn plays as its partners.
    """

    def __init__(
        self, game: Game, settings: Settings, past: list[nn.Module], responses: Sequence[Policy] = ()
    ) -> None:
        self.game = game
        self._growing: dict[Any, Sequence[Any]] = {PAST: past, _LEAGUE: responses}
        self._pool = [
            policy if policy in (SELF, PAST) else Player(find_policy(policy, game), game)
            for policy, _ in settings.opponents
        ] + [_LEAGUE] * bool(settings.league)
        weights = [weight * (1 - settings.league) for _, weight in settings.opponents]
        self._weights = np.array(weights + [settings.league] * bool(settings.league))
        self._is_self = np.array([policy == SELF for policy in self._pool])
        self._only_self, self._has_league = bool(self._is_self.all()), bool(settings.league)
        self._players = {
            (place, 0): each for place, each in enumerate(self._pool) if isinstance(each, Player)
        }
        self._sources: dict[tuple[int, int], object] = {}
        self._teams = game.num_sides if game.num_sides > 1 else game.num_seats
        is_taught = settings.clone is not None and not names_a_dataset(settings.clone)
        self.teacher = Player(find_policy(settings.clone, game), game) if is_taught else None
        self.drawn = np.zeros((3, settings.learner_envs), np.int64)
        """For each game: its opponent's place in the pool, which copy or response, and the learner's side."""

    def draw(self, rows: Array, rng: np.random.Generator) -> None:
        """Seat the episodes that start in these games."""
        for player in filter(None, (*self._players.values(), self.teacher)):
            player.forget(rows)
        if not self._only_self:
            places = rng.choice(len(self._pool), len(rows), p=self._weights)
            sizes = np.array([len(self._growing.get(entry, ())) for entry in self._pool])
            copies = rng.integers(np.maximum(sizes[places], 1))
            if self._has_league:
                meets_latest = (places == len(self._pool) - 1) & (rng.random(len(rows)) < _LATEST_SHARE)
                copies[meets_latest] = sizes[-1] - 1
            self.drawn[:, rows] = places, copies, rng.integers(self._teams, size=len(rows))

    def may_join_late(self) -> Array:
        """Whether each game may begin midway. A policy with `reset` may count on seeing a whole episode."""
        entries = [getattr(entry, "policy", None) for entry in (*self._pool, self.teacher)]
        counts = np.array([has_memory(each) and not is_recurrent(each) for each in entries])
        return ~(counts[self.drawn[0]] | counts[-1])

    def is_learners(self, seats: Array) -> Array:
        """Whether the learner has these seats, one in each game."""
        places, _, sides = self.drawn
        if self._only_self:
            return np.ones(len(seats), bool)
        return self._is_self[places] | (seats % self._teams == sides)

    def reply(self, obs: Observation, seats: Array, actions: Array, rng: np.random.Generator) -> None:
        """Write the moves of the opponents that are to move."""
        if self._only_self:
            return
        rows = np.flatnonzero(~self.is_learners(seats))
        places, copies, _ = self.drawn[:, rows]
        for call in np.unique(calls := copies * len(self._pool) + places).tolist():
            copy, place = divmod(call, len(self._pool))
            ask(self._player(place, copy), obs, seats, rows[calls == call], actions, rng)

    def stored(self) -> dict[str, Array]:
        """Who sits where, and what recurrent policies remember."""
        memories = {f"memory.{place}.{copy}": each.memory for (place, copy), each in self._players.items()}
        memories |= {"memory.teacher": self.teacher.memory} if self.teacher else {}
        return {"seating": self.drawn.copy()} | {name: each for name, each in memories.items() if each.size}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        self.drawn[:] = arrays["seating"]
        for name, memory in arrays.items():
            match name.split("."):
                case ["memory", "teacher"] if self.teacher:
                    self.teacher.memory = memory
                case ["memory", place, copy]:
                    self._player(int(place), int(copy)).memory = memory

    def _player(self, place: int, copy: int) -> Player:
        """That of a copy or a response is made when it is first met, and again if that is replaced."""
        key, entry = (place, copy), self._pool[place]
        if isinstance(entry, str) and (source := self._growing[entry][copy]) is not self._sources.get(key):
            policy = policy_of(self.game, source, False, PAST) if isinstance(source, nn.Module) else source
            player = Player(policy, self.game)
            player.memory = self._players.get(key, player).memory
            self._players[key], self._sources[key] = player, source
        return self._players[key]


def ask(
    player: Player, obs: Observation, seats: Array, rows: Array, actions: Array, rng: np.random.Generator
) -> None:
    """Write a player's moves in these games. One with memory must be told which seat it is."""
    for seat in [0] if player.batched else np.unique(seats[rows]).tolist():
        games = rows if player.batched else rows[seats[rows] == seat]
        if len(games):
            actions[games] = player.choose_for({key: obs[key][games] for key in obs}, games, seat, rng)
