"""One seat of a game as a Gymnasium environment, alone or natively batched, with policies in the others."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from seatview.api.opponents import SeatedGames
from seatview.api.render import RENDER_FPS, RENDER_MODES, Renderer
from seatview.api.spaces import flat_space, state_space
from seatview.core.actions import Referee, as_action, as_actions
from seatview.core.game import GameLike, load_game
from seatview.core.options import is_whole
from seatview.core.record import Array
from seatview.core.replay import Replay
from seatview.core.rng import check_seed
from seatview.errors import InvalidInput, OutOfOrder

Info = dict[str, Any]


class SeatEnv(gymnasium.Env[Array, Any]):
    """An illegal action forfeits by default, because Gymnasium's and SB3's checks step without the mask.

    `opponent` is a policy or a pool, from which one policy is drawn for each episode. It also plays the
    caller's partner, unless `partner` names another. `seat` is drawn for each episode unless it is given.
    """

    metadata: Info = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike,
        *,
        opponent: Any = "random",
        partner: Any = None,
        seat: int | None = None,
        render_mode: str | None = None,
        reveal: bool = False,
        on_illegal: str = "forfeit",
        **options: Any,
    ) -> None:
        self.game = load_game(game, **options)
        self._games = SeatedGames(self.game, 1, opponent, partner, seat, Referee(on_illegal, warn=True))
        self._renderer = Renderer(render_mode, reveal)
        self.render_mode = self._renderer.mode
        self.observation_space = flat_space(self.game)
        self.action_space = gymnasium.spaces.Discrete(self.game.num_actions)
        self.state_space = state_space(self.game)
        self._over = False

    @property
    def seat(self) -> int:
        """The caller's seat in this episode."""
        return self._games.seats.item()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start an episode, and let the others move until it is this seat's turn."""
        self._games.reset(None if seed is None else check_seed(seed), options)
        super().reset(seed=None if seed is None else int(seed))
        self._over = False
        return self._show()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        """Play an action and the others' replies. The reward is all that this seat earned meanwhile."""
        if self._over:
            raise OutOfOrder("The episode is over. Call reset() to start another.")
        games = self._games
        games.step(games.tables.rows, np.array([as_action(action)]))
        self._over = games.done.item()
        observation, info = self._show()
        if games.forfeited.item():
            info["forfeit"] = True
        return observation, games.collect(games.tables.rows).item(), self._over, False, info

    def action_masks(self) -> Array:
        """The legal actions as bools, under the name that sb3-contrib looks for."""
        return self._games.observe()["action_mask"][0].astype(bool)

    def history(self) -> list[str]:
        """The events that this seat has witnessed in the episode, in order, worded from its views alone."""
        self._games.check_begun()
        return self._games.log.history(self.seat)

    def replay(self) -> Replay:
        """Privileged: the episode so far, to `save` or to go through again."""
        self._games.check_begun()
        return self._games.log.replay()

    def state(self) -> Array:
        """Privileged, for critics: every seat's observation end to end, in seat order."""
        self._games.check_begun()
        return self._games.tables.privileged(self._games.tables.rows)[0]

    def render(self, *, reveal: bool | None = None) -> Any:
        """The game as the caller's seat sees it."""
        self._games.check_begun()
        return self._renderer.render(self._games.tables, 0, self.seat, reveal)

    def _show(self) -> tuple[Array, Info]:
        if self.render_mode == "human":
            self.render()
        seen = self._games.observe()
        return seen["observation"][0], {"action_mask": seen["action_mask"][0], "seat": self.seat}


class SeatVectorEnv(VectorEnv[Array, Any, Array]):
    """Many `SeatEnv` games in one array, with each opponent asked once for all the games where it moves."""

    def __init__(
        self,
        game: GameLike,
        num_envs: int = 1,
        *,
        opponent: Any = "random",
        partner: Any = None,
        seat: int | None = None,
        render_mode: str | None = None,
        reveal: bool = False,
        on_illegal: str = "forfeit",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        modes = (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)
        if autoreset_mode not in (*modes, *(mode.value for mode in modes)):
            raise InvalidInput(f"autoreset_mode must be NextStep or SameStep, not {autoreset_mode!r}.")
        self.metadata = {**SeatEnv.metadata, "autoreset_mode": AutoresetMode(autoreset_mode)}
        self.game = load_game(game, **options)
        self._games = SeatedGames(
            self.game, num_envs, opponent, partner, seat, Referee(on_illegal, warn=True)
        )
        self._renderer = Renderer(render_mode, reveal)
        self.render_mode = self._renderer.mode
        self.num_envs = int(num_envs)
        self.single_observation_space = flat_space(self.game)
        self.single_action_space = gymnasium.spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._ended = np.zeros(self.num_envs, bool)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start an episode in every game, or in those of `options["reset_mask"]`.

        A fixed position in `options` holds for these episodes only.
        """
        mask = options.get("reset_mask") if isinstance(options, dict) else None
        if mask is not None and not (
            isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == (self.num_envs,)
        ):
            raise InvalidInput(f"reset_mask must be an array of {self.num_envs} bools.")
        self._games.reset(seed, options, None if mask is None else np.flatnonzero(mask))
        super().reset(seed=int(seed) if is_whole(seed) else None)
        self._ended[slice(None) if mask is None else mask] = False
        return self._show()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        """Play one action in each game. The action of a game that restarts in this step is ignored."""
        games, rows, ended = self._games, self._games.tables.rows, self._ended
        games.step(rows[~ended], as_actions(actions, self.num_envs)[~ended])
        rewards, terminated, forfeited = games.collect(rows), games.done & ~ended, games.forfeited & ~ended
        outcome: Info = {"forfeit": forfeited, "_forfeit": forfeited.copy()} if forfeited.any() else {}
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            games.restart(rows[ended])
            self._ended = terminated.copy()
        elif terminated.any():
            final_obs, (seen, info) = np.full(self.num_envs, None), self._show()
            for row in rows[terminated]:
                final_obs[row] = seen[row]
            flags = {"_final_obs": terminated.copy(), "_final_info": terminated.copy()}
            outcome = {"final_obs": final_obs, "final_info": info | outcome, **flags}
            games.restart(rows[terminated])
        observations, info = self._show()
        return observations, rewards, terminated, np.zeros(self.num_envs, bool), info | outcome

    def action_masks(self) -> Array:
        """The legal actions in each game, as bools."""
        return self._games.observe()["action_mask"].astype(bool)

    def state(self) -> Array:
        """Privileged, for critics: in each row, every seat's observation end to end, in seat order."""
        self._games.check_begun()
        return self._games.tables.privileged(self._games.tables.rows)

    def render(self, *, reveal: bool | None = None) -> tuple[Any, ...]:
        """Each game as the caller's seat sees it."""
        games = self._games
        games.check_begun()
        return tuple(
            self._renderer.render(games.tables, row, seat, reveal)
            for row, seat in enumerate(games.seats.tolist())
        )

    def _show(self) -> tuple[Array, Info]:
        seen = self._games.observe()
        info = {"action_mask": seen["action_mask"], "seat": self._games.seats.copy()}
        present = {f"_{key}": np.ones(self.num_envs, bool) for key in info}
        return seen["observation"], info | present
