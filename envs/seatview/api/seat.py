"""One seat of a game as a Gymnasium environment, alone or natively batched, with policies in the others."""

import copy
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from seatview._support.locks import Lock
from seatview._support.naming import shown
from seatview.api.limits import MAX_STEPS, load_limited
from seatview.api.opponents import UNKNOWN_SEED, SeatedGames
from seatview.api.render import RENDER_FPS, RENDER_MODES, Renderer
from seatview.api.spaces import flat_space, state_space
from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.engine.actions import Referee, as_action, as_actions
from seatview.engine.game import GameLike, load_game
from seatview.engine.seat_view import SeatView
from seatview.errors import InvalidInput, OutOfOrder
from seatview.replays.replay import Replay

Info = dict[str, Any]


class SeatEnv(gymnasium.Env[Array, Any]):
    """One seat of a game, with policies in the others: what `gymnasium.make("seatview/dominoes-v0")` makes.

    Args:
        game: A name such as "dominoes(seats=4)", a `Game` or a `GameSpec`.
        opponent: A policy, or a pool (a list, or a dict of weights) from which each episode draws one.
        partner: In a team game, the policy of the caller's partner. By default the opponent plays it.
        seat: The caller's seat. By default each episode draws one.
        render_mode: "ansi", "human", "rgb_array" or None.
        reveal: Whether `render` also shows what the other seats see.
        on_illegal: "forfeit" the episode, or "raise" an error and change nothing. It forfeits by default
            because Gymnasium's and SB3's checks step without the mask.
        **options: The game's options.
    """

    metadata: Info = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012
    _warns_of_forfeits = True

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
        self._lock = Lock()
        self.game = load_game(game, **options)
        self._referee = Referee(on_illegal, warn=self._warns_of_forfeits)
        self._games = SeatedGames(self.game, 1, opponent, partner, seat, self._referee)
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

    @property
    def np_random_seed(self) -> Any:
        """The seed, given or drawn, with which `reset` plays again the episodes since the last seeding."""
        return UNKNOWN_SEED if self._np_random_seed == UNKNOWN_SEED else self._games.seed

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start an episode, and let the others move until it is this seat's turn.

        Args:
            seed: It fixes the deals, the seat, the opponent and its luck, until the next seed.
            options: It may fix the position, with `hands`, `stock` and `first`.
        """
        with self._lock:
            began_from = self._games.reset(None if seed is None else check_seed(seed), options)
            if seed is not None or self._np_random_seed != UNKNOWN_SEED:  # else the caller set np_random
                super().reset(seed=began_from)
            self._over = False
            return self._show()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        """Play an action and the others' replies. The reward is all that this seat earned meanwhile.

        Args:
            action: Its id.
        """
        with self._lock:
            self._check_running()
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

    def view(self) -> SeatView:
        """The observation as named fields, which a notebook shows as a picture."""
        return self.game.decode(self._games.observe()["observation"][0])

    def history(self) -> list[str]:
        """The events that this seat has witnessed in the episode, in order, worded from its views alone."""
        self._games.check_begun()
        with self._games.lock:
            return self._games.log.history(self.seat)

    def replay(self) -> Replay:
        """Privileged: the episode so far, to `save` or to go through again."""
        self._games.check_begun()
        with self._games.lock:
            return self._games.log.replay()

    def state(self) -> Array:
        """Privileged, for critics: every seat's observation end to end, in seat order."""
        return self._games.state()[0]

    def render(self, *, reveal: bool | None = None) -> Any:
        """The game as the caller's seat sees it.

        Args:
            reveal: Whether to show what is hidden from it too. By default, as the environment was made.
        """
        self._games.check_begun()
        with self._games.lock:
            return self._renderer.render(self._games.tables, 0, self.seat, reveal)

    def __getstate__(self) -> dict[str, Any]:
        # Pickle reads the members after this returns, when another thread may be stepping again.
        with self._lock:
            return vars(self) | {"_games": copy.copy(self._games)}

    def _check_running(self) -> None:
        if self._over:
            raise OutOfOrder("The episode is over. Call reset() to start another.")

    def _show(self) -> tuple[Array, Info]:
        if self.render_mode == "human":
            self.render()
        seen = self._games.observe()
        return seen["observation"][0], {"action_mask": seen["action_mask"][0], "seat": self.seat}


class SeatVectorEnv(VectorEnv[Array, Any, Array]):
    """Many `SeatEnv` games in one array, with each opponent asked once for all the games where it moves.

    `gymnasium.make_vec` makes one.

    Args:
        game, opponent, partner, seat, render_mode, reveal, on_illegal: As for `SeatEnv`.
        num_envs: The number of games.
        autoreset_mode: When a finished game restarts: "NextStep", "SameStep", or with "Disabled" only
            by `reset`.
        max_episode_steps: Truncate an episode after this many of the caller's steps, as `TimeLimit` does.
        **options: The game's options.
    """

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
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self._lock = Lock()
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(mode.value for mode in AutoresetMode)
            raise InvalidInput(f"autoreset_mode is one of {modes}, not {shown(autoreset_mode)}.") from None
        self.metadata = {**SeatEnv.metadata, "autoreset_mode": self.autoreset_mode}
        limit = None if max_episode_steps == -1 else max_episode_steps  # Gymnasium's word for no limit
        self.game, self.max_episode_steps = load_limited(game, options, "max_episode_steps", limit)
        self._games = SeatedGames(
            self.game, num_envs, opponent, partner, seat, Referee(on_illegal, warn=True)
        )
        self._renderer = Renderer(render_mode, reveal)
        self.render_mode = self._renderer.mode
        self.num_envs = int(num_envs)
        self.single_observation_space = flat_space(self.game)
        self.single_action_space = gymnasium.spaces.Discrete(self.game.num_actions)
        self.single_state_space = state_space(self.game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._ended = np.zeros(self.num_envs, bool)  # and not restarted yet
        self._lengths = np.zeros(self.num_envs, np.int64)

    @cached_property
    def state_space(self) -> gymnasium.Space[Any]:
        """Of `state()`. Its bounds are as large as several batches, so it is made on demand."""
        return batch_space(self.single_state_space, self.num_envs)

    @property
    def np_random_seed(self) -> Any:
        """The seed, given or drawn, with which `reset` plays again the episodes since the last seeding.

        It is a tuple if each game has its own, and -1 once only some games have been seeded anew.
        """
        return UNKNOWN_SEED if self._np_random_seed == UNKNOWN_SEED else self._games.seed

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start an episode in every game, or in those of `options["reset_mask"]`.

        Args:
            seed: One for all these games, or a list with a seed or None for each game.
            options: Besides the mask, it may fix a position, for these episodes only.
        """
        mask = options.get("reset_mask") if isinstance(options, dict) else None
        if mask is None:
            mask = np.ones(self.num_envs, bool)
        elif not (isinstance(mask, np.ndarray) and mask.dtype == bool and mask.shape == (self.num_envs,)):
            raise InvalidInput(f"reset_mask must be an array of {self.num_envs} bools.")
        with self._lock:
            began_from = self._games.reset(seed, options, np.flatnonzero(mask))
            if seed is not None or self._np_random_seed != UNKNOWN_SEED:  # else the caller set np_random
                super().reset(seed=began_from)
            self._ended[mask], self._lengths[mask] = False, 0
            return self._show(mask)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        """Play one action in each game, and the others' replies.

        Args:
            actions: An id for each game. That of a game which restarts in this step is ignored.
        """
        with self._lock:
            games, rows, playing = self._games, self._games.tables.rows, ~self._ended
            if self.autoreset_mode == AutoresetMode.DISABLED and not playing.all():
                raise OutOfOrder(f"Game {playing.argmin()} is over. Call reset() with a reset_mask first.")
            games.step(rows[playing], as_actions(actions, self.num_envs)[playing])
            self._lengths += playing
            rewards, terminated, forfeited = (
                games.collect(rows),
                games.done & playing,
                games.forfeited & playing,
            )
            truncated = playing & (self._lengths >= (self.max_episode_steps or MAX_STEPS))
            ended = terminated | truncated
            outcome: Info = {"forfeit": forfeited, "_forfeit": forfeited.copy()} if forfeited.any() else {}
            if self.autoreset_mode == AutoresetMode.SAME_STEP:
                if ended.any():
                    outcome = self._final(ended, outcome)
                    self._restart(rows[ended])
            else:
                self._restart(rows[~playing])
                self._ended = ended
            observations, info = self._show(np.ones(self.num_envs, bool))
            return observations, rewards, terminated, truncated, info | outcome

    def action_masks(self) -> Array:
        """The legal actions in each game, as bools."""
        return self._games.observe()["action_mask"].astype(bool)

    def state(self) -> Array:
        """Privileged, for critics: in each row, every seat's observation end to end, in seat order."""
        return self._games.state()

    def render(self, *, reveal: bool | None = None) -> tuple[Any, ...]:
        """Each game as the caller's seat sees it.

        Args:
            reveal: Whether to show what is hidden from it too. By default, as the environment was made.
        """
        self._games.check_begun()
        return self._render(self._games.tables.rows, reveal)

    def __getstate__(self) -> dict[str, Any]:
        # Pickle reads the members after this returns, when another thread may be stepping again.
        with self._lock:
            return vars(self) | {
                name: copy.copy(vars(self)[name]) for name in ("_games", "_ended", "_lengths")
            }

    def _render(self, rows: Array, reveal: bool | None) -> tuple[Any, ...]:
        games = self._games
        with games.lock:
            return tuple(
                self._renderer.render(games.tables, row, games.seats.item(row), reveal)
                for row in rows.tolist()
            )

    def _restart(self, rows: Array) -> None:
        self._lengths[rows] = 0
        self._games.restart(rows)

    def _final(self, ended: Array, outcome: Info) -> Info:
        """What SameStep tells of the episodes that have ended, with blanks for the other games."""
        final_obs, (seen, info) = np.full(self.num_envs, None), self._show(ended)
        for row in np.flatnonzero(ended):
            final_obs[row] = seen[row]
        info["action_mask"][~ended], info["seat"][~ended] = 0, 0
        flags = {"_final_obs": ended.copy(), "_final_info": ended.copy()}
        return {"final_obs": final_obs, "final_info": info | outcome, **flags}

    def _show(self, changed: Array) -> tuple[Array, Info]:
        """Every game's observation and info. The info's flags mark the games that there is news of."""
        if self.render_mode == "human":
            self._render(np.flatnonzero(changed), None)
        seen = self._games.observe()
        info = {"action_mask": seen["action_mask"], "seat": self._games.seats.copy()}
        return seen["observation"], info | {f"_{key}": changed.copy() for key in info}
