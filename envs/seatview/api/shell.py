"""What the two PettingZoo environments share: agents, spaces, the game inside, and rendering."""

import copy
import os
from collections.abc import Callable
from typing import Any

from gymnasium import spaces

from seatview._support.locks import Lock
from seatview._support.naming import shown, unknown
from seatview.api.render import RENDER_FPS, RENDER_MODES, Renderer
from seatview.api.spaces import observation_space, state_space
from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.core.text import agent_name
from seatview.engine.actions import Referee
from seatview.engine.game import Game
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation, Tables
from seatview.engine.world import World
from seatview.errors import InvalidInput, OutOfOrder
from seatview.replays.log import Log
from seatview.replays.replay import Replay


class _Restoring(dict[str, Any]):
    """The options with which `restore` calls `reset`, so that a subclass begins its episode as always."""

    def __init__(self, states: Array) -> None:
        self.states = states


class Shell:
    """What `AECEnv` and `ParallelEnv` share. Every public call holds a lock, so threads may share one."""

    reset: Callable[..., Any]
    _containers: tuple[str, ...] = ("agents",)  # the lists and dicts that a step changes in place
    _restored = False  # whether the episode began at a snapshot
    _new_observation_space: Callable[[Game], Any] = staticmethod(observation_space)

    def __init__(self, game: Game, render_mode: str | None, reveal: bool, referee: Referee) -> None:
        self._lock = Lock()
        self.game = game
        self.metadata = {
            "name": game.id.replace("-", "_"),
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,  # by PettingZoo's converter; `parallel_env` serves every game
        }
        self.possible_agents = [agent_name(seat) for seat in range(game.num_seats)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._new_observation_space(game) for agent in self.possible_agents}
        self.action_spaces: dict[str, spaces.Discrete[Any]] = {
            agent: spaces.Discrete(game.num_actions) for agent in self.possible_agents
        }
        self.state_space = state_space(game)
        self._renderer = Renderer(render_mode, reveal)
        self.render_mode = self._renderer.mode
        self._referee = referee
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._playing: World | None = None
        self._log: Log  # from the first reset on
        self._seed_given = False
        self._seeded_in: int | None = None  # a process id, and None in a copy

    def __getstate__(self) -> dict[str, Any]:
        # Pickle reads the members after this returns, when another thread may be stepping again.
        with self._lock:
            members: dict[str, Any] = vars(self) | {"_seeded_in": None}
            if self._playing:
                members["_playing"] = world = copy.copy(self._playing)
                members["_log"] = self._log.copy_for(world.tables, world.actions)
                members |= {name: members[name].copy() for name in self._containers}
            return members

    def __setstate__(self, members: dict[str, Any]) -> None:
        vars(self).update(members)
        if world := self._playing:  # it has taken a snapshot of its own, which the log does not point to
            self._log = self._log.copy_for(world.tables, world.actions)

    @property
    def _world(self) -> World:
        if self._playing is None:
            raise OutOfOrder("No game has begun. Call reset() first.")
        return self._playing

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """Start an episode. If the seed or the position is refused, the game in progress stands."""
        world = self._playing or World(Tables(self.game, 1), self._lock)
        restored = isinstance(options, _Restoring)
        if isinstance(options, _Restoring):
            world.tables.restore(options.states)
            self._seeded_in = None  # unseeded environments that restore one snapshot part again after it
        elif seed is None and (self._seed_given or self._seeded_in == os.getpid()):
            world.tables.reset(None, options)
        else:  # so unseeded copies and forks each draw a seed of their own
            world.tables.reset(check_seed(seed), options)
            self._seed_given, self._seeded_in = seed is not None, os.getpid()
        self._playing, self._restored = world, restored
        self.agents = list(self.possible_agents)
        world.actions = []
        self._log = Log(world.tables, world.actions)

    def _check_running(self) -> World:
        if self._playing and not self.agents:
            raise OutOfOrder("The episode is over. Call reset() to start another.")
        return self._playing or self._world

    def _seat(self, agent: str) -> int:
        try:
            return self._seats[agent]
        except (KeyError, TypeError):
            raise unknown("agent", agent, self.possible_agents) from None

    def _final_infos(self) -> dict[str, dict[str, Any]]:
        forfeited = self._world.tables.states["forfeit"].item()
        return {agent: {"forfeit": True} if forfeited else {} for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Dict:
        """The space of what `observe` gives.

        Args:
            agent: A name such as "player_0".
        """
        return self.observation_spaces[self.possible_agents[self._seat(agent)]]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        """Every action id, legal or not.

        Args:
            agent: A name such as "player_0".
        """
        return self.action_spaces[self.possible_agents[self._seat(agent)]]

    def observe(self, agent: str) -> Observation:
        """What an agent knows now, in fresh arrays.

        Args:
            agent: Any agent, on turn or off.
        """
        try:
            world, seat = self._playing or self._world, self._seats[agent]
        except (KeyError, TypeError):
            world, seat = self._world, self._seat(agent)
        return world.observe(seat)

    def view(self, agent: str) -> SeatView:
        """What an agent knows now as named fields: what `game.decode` makes of its observation.

        Args:
            agent: Any agent, on turn or off.
        """
        return self._world.view(self._seat(agent))

    def history(self, agent: str) -> list[str]:
        """The events that an agent has witnessed in the episode, in order, worded from its views alone.

        Args:
            agent: Any agent, on turn or off.
        """
        with self._lock:
            _ = self._world
            return self._log.history(self._seat(agent))

    def replay(self) -> Replay:
        """Privileged: the episode so far, to `save` or to go through again."""
        with self._lock:
            _ = self._world
            if self._restored:
                raise OutOfOrder("A replay begins with the deal, and this episode began at a snapshot.")
            return self._log.replay()

    def snapshot(self) -> World:
        """Privileged: a copy of the true game, with every hand and the chance that is still to come."""
        return self._world.copy()

    def restore(self, snapshot: World) -> Any:
        """Privileged: `reset`, but to the position of a snapshot. The histories begin there.

        Args:
            snapshot: An unfinished world of this game, from `snapshot` or `game.sample_world`. It is copied.

        Returns:
            What `reset` returns.
        """
        if not isinstance(snapshot, World) or snapshot.game != self.game:
            raise InvalidInput(f"Expected a snapshot of {self.game}, not {shown(snapshot)}.")
        own = snapshot.copy()
        if own.done:
            raise InvalidInput("The game in this snapshot is over, so no episode can begin there.")
        return self.reset(options=_Restoring(own.tables.states))

    def state(self) -> Array:
        """Privileged, for critics: every seat's observation end to end, in seat order."""
        with self._lock:
            tables = self._world.tables
            return tables.privileged(tables.rows)[0]

    def render(self, agent: str | None = None, *, reveal: bool | None = None) -> Any:
        """The game as one agent sees it, in the environment's `render_mode`.

        Args:
            agent: By default, the agent to move.
            reveal: Whether to show what is hidden from it too. By default, as the environment was made.
        """
        with self._lock:
            seat = self._viewer() if agent is None else self._seat(agent)
            return self._renderer.render(self._world.tables, 0, seat, reveal)

    def _viewer(self) -> int:
        return self._world.to_move or 0

    def close(self) -> None:
        """There is nothing to release."""
