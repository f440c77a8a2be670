"""The PettingZoo environments with the bare observation array, and each agent's mask in its info.

This is the form that SuperSuit's observation wrappers take.
"""

from typing import Any

from seatview.api.aec import AECEnv
from seatview.api.parallel import Infos, ParallelEnv
from seatview.api.shell import Shell
from seatview.api.spaces import flat_space
from seatview.core import Array
from seatview.core.options import Switch
from seatview.engine.tables import Observation

FLAT = Switch(False, "Whether an observation is the bare array.")


class _Flat(Shell):
    _new_observation_space = staticmethod(flat_space)

    def observe(self, agent: str) -> Any:
        """What this agent knows now, on turn or off, in a fresh array."""
        return super().observe(agent)["observation"]


class FlatAECEnv(_Flat, AECEnv):
    """What `seatview.env(game, flat=True)` makes."""

    def _pass_the_turn(self, seat: int) -> None:
        self.infos = {
            agent: info | {"action_mask": self._world.observe(self._seats[agent])["action_mask"]}
            for agent, info in self.infos.items()
        }
        super()._pass_the_turn(seat)


class FlatParallelEnv(_Flat, ParallelEnv):
    """What `seatview.parallel_env(game, flat=True)` makes."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], Infos]:
        return _split(*super().reset(seed, options))

    def step(
        self, actions: Any
    ) -> tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        seen, rewards, terminations, truncations, infos = super().step(actions)
        observations, infos = _split(seen, infos)
        return observations, rewards, terminations, truncations, infos


def _split(seen: dict[str, Observation], infos: Infos) -> tuple[dict[str, Array], Infos]:
    return (
        {agent: obs["observation"] for agent, obs in seen.items()},
        {agent: infos[agent] | {"action_mask": obs["action_mask"]} for agent, obs in seen.items()},
    )
