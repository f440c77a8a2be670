"""The PettingZoo AEC environment. Its checks are built in, so it needs no wrappers."""

from collections.abc import Iterator
from typing import Any

import pettingzoo

from seatview.api.limits import load_limited
from seatview.api.shell import Shell
from seatview.core.base import WAIT
from seatview.engine.actions import Referee, as_action
from seatview.engine.drivers import NOBODY
from seatview.engine.game import GameLike
from seatview.engine.tables import Observation
from seatview.errors import IllegalAction, OutOfOrder


class AECEnv(Shell, pettingzoo.AECEnv):
    """A PettingZoo environment in which one agent acts at a time. Any agent can `observe` at any moment.

    `seatview.env` makes one, and documents the arguments. `Shell` has its other methods.
    """

    _containers = ("agents", "rewards", "_cumulative_rewards", "terminations", "truncations", "infos")

    def __init__(
        self,
        game: GameLike,
        *,
        render_mode: str | None = None,
        reveal: bool = False,
        on_illegal: str = "raise",
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        game, self.max_cycles = load_limited(game, options, "max_cycles", max_cycles)
        super().__init__(game, render_mode, reveal, Referee(on_illegal))
        self.agent_selection = self.possible_agents[0]
        self._zeros = dict.fromkeys(self.possible_agents, 0.0)  # to copy is quicker than to build
        self._falses = dict.fromkeys(self.possible_agents, False)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode.

        Args:
            seed: It fixes this episode's deals and those of the unseeded resets after it.
            options: It may fix the position, with `hands`, `stock` and `first`.
        """
        with self._lock:
            self._begin(seed, options)
            self.rewards, self._cumulative_rewards = self._zeros.copy(), self._zeros.copy()
            self.terminations, self.truncations = self._falses.copy(), self._falses.copy()
            self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
            self._paid = False
            self._pass_the_turn(self._world.tables.states["to_move"].item())

    def last(self, observe: bool = True) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        """The selected agent's observation, its rewards since it last acted, whether it is done, its info.

        Args:
            observe: Whether to make the observation. If not, None stands in its place.
        """
        # `observe` takes the lock, and a step selects the next agent last. A second lock would slow the loop.
        if not self.agents:
            self._check_running()
        agent = self.agent_selection
        try:
            return (
                self.observe(agent) if observe else None,
                self._cumulative_rewards[agent],
                self.terminations[agent],
                self.truncations[agent],
                self.infos[agent],
            )
        except KeyError as error:
            if error.args != (agent,):
                raise
            raise OutOfOrder(f"{agent} has just left the episode, by a step on another thread.") from None

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """The agent to act, until the episode is over and each has been stepped with None.

        Args:
            max_iter: Stop after this many turns.
        """
        _ = self._world
        return self._turns(max_iter)

    def _turns(self, left: int) -> Iterator[str]:
        while self.agents and left > 0:
            left -= 1
            yield self.agent_selection

    def step(self, action: Any) -> None:
        """Play the selected agent's move.

        Args:
            action: Its id. Once the episode is over, it is None or `wait`.
        """
        with self._lock:
            world = self._playing
            if world is None or not self.agents:
                world = self._check_running()
            agent = self.agent_selection
            if self.terminations[agent] or self.truncations[agent]:
                self._retire(agent, action)
                return
            seat, paid = world.submit(action, self._referee)
            self._cumulative_rewards[agent] = 0.0
            if paid or self._paid:  # otherwise the rewards were zero and stay so
                self.rewards = rewards = {}
                earned = world.tables.states["rewards"]
                for name, place in self._seats.items():
                    rewards[name] = reward = earned.item(place)
                    self._cumulative_rewards[name] += reward
                self._paid = paid
            if seat == NOBODY:
                seat, self.infos = 0, self._final_infos()
                self.terminations = dict.fromkeys(self.agents, True)
            elif self.max_cycles and len(world.actions) >= self.max_cycles * len(self._seats):
                self.truncations = dict.fromkeys(self.agents, True)
            self._pass_the_turn(seat)

    def _retire(self, agent: str, action: Any) -> None:
        """PettingZoo's `_was_dead_step`, which is quicker here because all agents finish together."""
        if action is not None and as_action(action) != WAIT:
            if self.terminations[agent]:
                raise self.game.illegal(self._seats[agent], as_action(action), [WAIT])
            raise IllegalAction(f'{agent} is truncated, so its action is None or "wait".')
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.agents.remove(agent)
        self.rewards = {}
        for other in self.agents:
            self.rewards[other] = 0.0
            if not self.terminations[other]:  # a wrapper ended one agent, and no game goes on a seat short
                self.truncations[other] = True
        self.agent_selection = self.agents[0] if self.agents else self.possible_agents[0]

    def _pass_the_turn(self, seat: int) -> None:
        self.agent_selection = self.possible_agents[seat]
        if self.render_mode == "human":
            self.render()

    def _viewer(self) -> int:
        return self._seats[self.agent_selection] if self.agents else 0
