"""The batched Gymnasium seat as a Stable-Baselines3 `VecEnv`.

Stable-Baselines3 loads torch, so nothing else in seatview imports this module.
"""

import time
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from seatview._support.locks import Lock
from seatview._support.naming import shown
from seatview.api.seat import Info, SeatVectorEnv
from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.engine.game import GameLike
from seatview.errors import InvalidInput, MissingExtra, OutOfOrder

try:
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices
except ImportError as error:
    raise MissingExtra(
        f"SeatVecEnv needs Stable-Baselines3 ({error}). "
        'Install seatview with its sb3 extra: run pip install ".[sb3]" in its folder.'
    ) from error

_PER_GAME_METHODS = ("action_masks", "render", "state")


class SeatVecEnv(VecEnv):
    """Many games of one seat in one array, as a Stable-Baselines3 `VecEnv`.

    Args:
        game, opponent, partner, seat, render_mode, reveal, on_illegal: As for `seatview.api.seat.SeatEnv`.
        num_envs: The number of games.
        max_episode_steps: Truncate an episode after this many of the caller's steps.
        **options: The game's options.
    """

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 64,
        *,
        opponent: Any = "random",
        partner: Any = None,
        seat: int | None = None,
        render_mode: str | None = None,
        reveal: bool = False,
        on_illegal: str = "forfeit",
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        if "autoreset_mode" in options:
            raise InvalidInput("A VecEnv always restarts a game in the same step: omit autoreset_mode.")
        self._lock = Lock()
        self._envs = envs = SeatVectorEnv(
            game,
            num_envs,
            opponent=opponent,
            partner=partner,
            seat=seat,
            render_mode=render_mode,
            reveal=reveal,
            on_illegal=on_illegal,
            autoreset_mode=AutoresetMode.SAME_STEP,
            max_episode_steps=max_episode_steps,
            **options,
        )
        self.game = envs.game
        self.render_mode = envs.render_mode
        self.state_space = envs.single_state_space
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata: Info = {**self.metadata, "render_fps": envs.metadata["render_fps"]}
        self._next_seed: int | None = None
        self._next_options: Info | None = None
        self._actions: Array | None = None
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._began = time.monotonic()

    def seed(self, seed: int | None = None) -> list[int]:
        """Seed the next reset. All games share the one seed, so runs of nearby seeds share no deals.

        Args:
            seed: By default the operating system gives one.
        """
        self._next_seed = check_seed(seed)
        return [self._next_seed] * self.num_envs

    def set_options(self, options: list[Info] | Info | None = None) -> None:
        """Fix the position of the next reset, in every game alike.

        Args:
            options: One dict, with `hands`, `stock` and `first`. A list is refused.
        """
        if isinstance(options, list):
            raise InvalidInput("The games share their reset options: give one dict, not a list.")
        self._next_options = options

    def reset(self) -> Array:
        with self._lock:
            seed, options = self._next_seed, self._next_options
            self._next_seed = self._next_options = self._actions = None
            observations, info = self._envs.reset(seed=seed, options=options)
            self.reset_infos = _by_game(info)
            self._returns[:], self._lengths[:] = 0.0, 0
            return observations

    def step(self, actions: Array) -> Any:
        with self._lock:  # so that no other thread's actions come between the two halves
            return super().step(actions)

    def step_async(self, actions: Array) -> None:
        with self._lock:
            self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[Info]]:
        """A finished game restarts at once. Its info describes the end, and `reset_infos` the new start."""
        with self._lock:
            actions, self._actions = self._actions, None
            if actions is None:
                raise OutOfOrder("There is no step to wait for. Call step_async(actions) first.")
            observations, rewards, terminated, truncated, info = self._envs.step(actions)
            self._returns += rewards
            self._lengths += 1
            dones, infos = terminated | truncated, _by_game(info)
            for row in np.flatnonzero(dones).tolist():
                self.reset_infos[row], infos[row] = (
                    infos[row],
                    self._last_info(info, row, not terminated[row]),
                )
            self._returns[dones], self._lengths[dones] = 0.0, 0
            return observations, rewards.astype(np.float32), dones, infos

    def _last_info(self, info: Info, row: int, truncated: bool) -> Info:
        final = info["final_info"]
        last = {
            "action_mask": final["action_mask"][row],
            "seat": int(final["seat"][row]),
            "terminal_observation": info["final_obs"][row],
            "TimeLimit.truncated": truncated,
            # What SB3's Monitor would add, and its logger reads.
            "episode": {
                "r": float(self._returns[row]),
                "l": int(self._lengths[row]),
                "t": time.monotonic() - self._began,
            },
        }
        if "forfeit" in final and final["forfeit"][row]:
            last["forfeit"] = True
        return last

    def action_masks(self) -> Array:
        """The legal actions in each game, as bools."""
        return self._envs.action_masks()

    def state(self) -> Array:
        """Privileged, for critics: in each row, every seat's observation end to end, in seat order."""
        return self._envs.state()

    def get_images(self) -> list[Any]:
        return list(self._envs.render())

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        """Each game's result of a method, from one call for all games.

        Args:
            method_name: "action_masks", "render" or "state".
            *method_args: Passed on to it.
            indices: The games. By default, all.
            **method_kwargs: Passed on to it.
        """
        if method_name not in _PER_GAME_METHODS:
            known = ", ".join(_PER_GAME_METHODS)
            raise AttributeError(f"The games have no method {shown(method_name)}. They have {known}.")
        results = getattr(self._envs, method_name)(*method_args, **method_kwargs)
        return [results[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """An attribute that the games share, once for each.

        Args:
            attr_name: Such as "game".
            indices: The games. By default, all.
        """
        value = getattr(self, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Refuse, since settings are fixed when the environment is made."""
        raise InvalidInput(f"Cannot set {shown(attr_name)}: settings are fixed when a SeatVecEnv is made.")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """There are no single environments to wrap."""
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._envs.close()


def _by_game(info: Info) -> list[Info]:
    pairs = zip(info["action_mask"], info["seat"].tolist(), strict=True)
    return [{"action_mask": mask, "seat": seat} for mask, seat in pairs]
