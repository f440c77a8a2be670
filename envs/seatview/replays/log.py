"""What an environment keeps of its episode: the first state and the actions. The rest is played again on
demand, so that an environment which is never asked for a history or a replay pays one list append a move.
"""

import copy

import numpy as np

from seatview.engine.tables import Tables
from seatview.engine.world import World, world_at
from seatview.replays.history import History, follow
from seatview.replays.replay import Replay


class Log:
    """Make it when an episode begins in `tables`, of one row, and add each legal action to `actions`."""

    def __init__(self, tables: Tables, actions: list[int]) -> None:
        self.actions = actions
        self._tables = tables
        self._start = tables.states.tobytes()
        self._readers: dict[int, tuple[World, History]] = {}

    def copy_for(self, tables: Tables, actions: list[int]) -> "Log":
        """The log of a copy of the episode, given the copy's own tables and actions."""
        other = copy.copy(self)
        other._tables, other.actions, other._readers = tables, actions, {}
        return other

    def history(self, seat: int) -> list[str]:
        """It goes on from where the last call for this seat stopped."""
        if seat not in self._readers:
            world, history = self._readers[seat] = self._first_world(), History()
            history.see(world.view(seat))
        world, history = self._readers[seat]
        for action in self.actions[len(world.actions) :]:
            follow(world, action, {seat: history})
        if self._forfeit and not world.done:
            world.forfeit(self._forfeit)
            history.see(world.view(seat))
        return list(history.lines)

    def replay(self) -> Replay:
        return Replay.of(self._tables.game, self._first_world().tables.states, self.actions, self._forfeit)

    @property
    def _forfeit(self) -> int:
        return self._tables.states["forfeit"].item()

    def _first_world(self) -> World:
        return world_at(self._tables.game, np.frombuffer(self._start, self._tables.states.dtype))
