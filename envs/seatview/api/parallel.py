"""The PettingZoo Parallel environment: every seat with a decision moves in one step, and the rest wait."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo

from seatview._support.naming import shown
from seatview.api.limits import MAX_STEPS, load_limited
from seatview.api.shell import Shell
from seatview.core.base import WAIT
from seatview.core.bits import bit
from seatview.engine.actions import Referee, as_action
from seatview.engine.game import GameLike
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput

Infos = dict[str, dict[str, Any]]


class ParallelEnv(Shell, pettingzoo.ParallelEnv):
    """A PettingZoo environment in which every seat with a decision moves in one step.

    An illegal action forfeits by default, because PettingZoo's own checks step without the mask.
    `seatview.parallel_env` makes one, and documents the arguments. `Shell` has its other methods.
    """

    def __init__(
        self,
        game: GameLike,
        *,
        render_mode: str | None = None,
        reveal: bool = False,
        on_illegal: str = "forfeit",
        max_cycles: int | None = None,
        **options: Any,
    ) -> None:
        game, self.max_cycles = load_limited(game, options, "max_cycles", max_cycles)
        super().__init__(game, render_mode, reveal, Referee(on_illegal, warn=True))

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Start an episode.

        Args:
            seed: It fixes this episode's deals and those of the unseeded resets after it.
            options: It may fix the position, with `hands`, `stock` and `first`.
        """
        with self._lock:
            self._begin(seed, options)
            self._cycles = 0
            return self._show(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play the moves of the seats that have a decision.

        Args:
            actions: An id by agent. That of a waiting seat is ignored, and may be left out.
        """
        with self._lock:
            world, agents = self._check_running(), self.possible_agents
            chosen, offenders = self._judge(actions)
            rewards = np.zeros(len(agents))
            if offenders:
                world.forfeit(offenders)
                rewards += world.rewards
            while (seat := world.to_move) in chosen:
                world.step(chosen.pop(seat))
                rewards += world.rewards
            self._cycles += 1
            terminated = seat is None
            truncated = not terminated and self._cycles >= (self.max_cycles or MAX_STEPS)
            if terminated or truncated:
                self.agents = []
            return (
                self._show(),
                dict(zip(agents, rewards.tolist(), strict=True)),
                dict.fromkeys(agents, terminated),
                dict.fromkeys(agents, truncated),
                self._final_infos(),
            )

    def _judge(self, actions: Mapping[str, Any]) -> tuple[dict[int | None, int], int]:
        """Each deciding seat's action, and the set of sides that forfeit. Nothing is played yet."""
        if not isinstance(actions, Mapping):
            raise InvalidInput(f"step takes a dict from agent to action, not {shown(actions)}.")
        given = {self._seat(agent): action for agent, action in actions.items()}
        missing = [self.possible_agents[seat] for seat in self._legal if seat not in given]
        if missing:
            raise InvalidInput(f"No action was given for {missing[0]}, who has a decision to make.")
        chosen: dict[int | None, int] = {seat: as_action(given[seat]) for seat in self._legal}
        offenders = 0
        for seat, legal in self._legal.items():
            if chosen[seat] not in legal:
                self._referee.object_to(self.game.illegal(seat, chosen[seat], legal))
                offenders |= bit(self.game.side_of(seat))
        return chosen, offenders

    def _show(self) -> dict[str, Observation]:
        seen = {agent: self._world.observe(seat) for agent, seat in self._seats.items()}
        masks = (obs["action_mask"] for obs in seen.values())
        self._legal: dict[int, list[int]] = {
            seat: np.flatnonzero(mask).tolist() for seat, mask in enumerate(masks) if not mask[WAIT]
        }
        if self.render_mode == "human":
            self.render()
        return seen
