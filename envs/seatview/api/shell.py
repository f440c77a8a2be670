"""What the two PettingZoo environments share: agents, spaces, the game inside, and rendering."""

from typing import Any

from gymnasium import spaces

from seatview.api.render import RENDER_FPS, RENDER_MODES, Renderer
from seatview.api.spaces import observation_space, state_space
from seatview.core.actions import Referee, agent_name
from seatview.core.game import Game
from seatview.core.log import Log
from seatview.core.naming import unknown
from seatview.core.record import Array
from seatview.core.replay import Replay
from seatview.core.rng import check_seed
from seatview.core.seat_view import SeatView
from seatview.core.tables import Observation, Tables
from seatview.core.world import World
from seatview.errors import OutOfOrder


class Shell:
    def __init__(self, game: Game, render_mode: str | None, reveal: bool, referee: Referee) -> None:
        self.game = game
        self.metadata = {
            "name": game.id.replace("-", "_"),
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,  # by PettingZoo's converter; `parallel_env` serves every game
        }
        self.possible_agents = [agent_name(seat) for seat in range(game.num_seats)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space(game) for agent in self.possible_agents}
        self.action_spaces: dict[str, spaces.Discrete[Any]] = {
            agent: spaces.Discrete(game.num_actions) for agent in self.possible_agents
        }
        self.state_space = state_space(game)
        self._renderer = Renderer(render_mode, reveal)
        self.render_mode = self._renderer.mode
        self._referee = referee
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._playing: World | None = None

    @property
    def _world(self) -> World:
        if self._playing is None:
            raise OutOfOrder("No game has begun. Call reset() first.")
        return self._playing

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> None:
        """Start an episode. If the seed or the position is refused, the game in progress stands."""
        world = self._playing or World(Tables(self.game, 1))
        world.tables.reset(None if seed is None and self._playing else check_seed(seed), options)
        self._playing = world
        self.agents = list(self.possible_agents)
        self._begin_log(world)

    def _begin_log(self, world: World) -> None:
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
        return self.observation_spaces[self.possible_agents[self._seat(agent)]]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[self.possible_agents[self._seat(agent)]]

    def observe(self, agent: str) -> Observation:
        """What this agent knows now, on turn or off, in fresh arrays."""
        return self._world.observe(self._seat(agent))

    def view(self, agent: str) -> SeatView:
        """The same as named fields: what `game.decode` makes of the observation."""
        return self._world.view(self._seat(agent))

    def history(self, agent: str) -> list[str]:
        """The events that this agent has witnessed in the episode, in order, worded from its views alone."""
        _ = self._world
        return self._log.history(self._seat(agent))

    def replay(self) -> Replay:
        """Privileged: the episode so far, to `save` or to go through again."""
        _ = self._world
        return self._log.replay()

    def state(self) -> Array:
        """Privileged, for critics: every seat's observation end to end, in seat order."""
        tables = self._world.tables
        return tables.privileged(tables.rows)[0]

    def render(self, agent: str | None = None, *, reveal: bool | None = None) -> Any:
        """The game as `agent` sees it; by default, as the agent to move does."""
        seat = self._viewer() if agent is None else self._seat(agent)
        return self._renderer.render(self._world.tables, 0, seat, reveal)

    def _viewer(self) -> int:
        return self._world.to_move or 0

    def close(self) -> None:
        """There is nothing to release."""
