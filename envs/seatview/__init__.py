"""Hidden-information games in which a policy sees only what its seat may know.

Importing this package registers every game with Gymnasium and PettingZoo. The engine itself is imported
on first use, which keeps the command line quick.
"""

from importlib.metadata import version
from os import PathLike
from typing import TYPE_CHECKING, Any

from seatview._support.moved import keep_old_names
from seatview.errors import (
    IllegalAction,
    InvalidInput,
    KernelError,
    MissingExtra,
    OutOfOrder,
    PolicyError,
    SeatviewError,
    Unsupported,
)
from seatview.registry import game_names, register

if TYPE_CHECKING:
    from seatview.api.aec import AECEnv
    from seatview.api.batch import Batch
    from seatview.api.parallel import ParallelEnv
    from seatview.api.text_seat import TextEnv
    from seatview.engine.game import Game, GameLike
    from seatview.language import Template
    from seatview.replays.replay import Replay

__version__ = version("seatview")
__all__ = [
    "IllegalAction",
    "InvalidInput",
    "KernelError",
    "MissingExtra",
    "OutOfOrder",
    "PolicyError",
    "SeatviewError",
    "Unsupported",
    "batch",
    "env",
    "game_names",
    "load",
    "load_replay",
    "parallel_env",
    "register",
    "text_env",
]


def load(game: "GameLike", **options: Any) -> "Game":
    """A game under one set of options: `load("dominoes(seats=4)", match=True)`.

    Args:
        game: A name, which options may follow in brackets, or a `Game` or a `GameSpec`.
        **options: The game's options. `seatview show GAME` lists them.
    """
    from seatview.engine.game import load_game

    return load_game(game, **options)


def load_replay(path: str | PathLike[str]) -> "Replay":
    """A saved game. It is played through on loading, and refused if a move or the result does not hold.

    Args:
        path: A file that `Replay.save` wrote.
    """
    from seatview.replays.reader import read_replay

    return read_replay(path)


def env(
    game: "GameLike",
    *,
    flat: bool = False,
    render_mode: str | None = None,
    reveal: bool = False,
    on_illegal: str = "raise",
    max_cycles: int | None = None,
    **options: Any,
) -> "AECEnv":
    """A PettingZoo AEC environment, in which one agent acts at a time.

    Args:
        game: A name such as "dominoes(seats=4)", a `Game` or a `GameSpec`.
        flat: Whether an observation is the bare array, with the mask in the agent's info.
        render_mode: "ansi", "human", "rgb_array" or None.
        reveal: Whether `render` also shows what the other seats see.
        on_illegal: "raise" an error and change nothing, or "forfeit" the episode.
        max_cycles: Truncate an episode after this many moves for each seat, whoever made them.
        **options: The game's options.
    """
    from seatview.api.aec import AECEnv
    from seatview.api.flat import FLAT, FlatAECEnv

    make = FlatAECEnv if FLAT.check("flat", flat) else AECEnv
    return make(
        game, render_mode=render_mode, reveal=reveal, on_illegal=on_illegal, max_cycles=max_cycles, **options
    )


def parallel_env(
    game: "GameLike",
    *,
    flat: bool = False,
    render_mode: str | None = None,
    reveal: bool = False,
    on_illegal: str = "forfeit",
    max_cycles: int | None = None,
    **options: Any,
) -> "ParallelEnv":
    """A PettingZoo Parallel environment, in which every seat with a decision moves in one step.

    Args:
        game: A name such as "dominoes(seats=4)", a `Game` or a `GameSpec`.
        flat: Whether an observation is the bare array, with the mask in the agent's info.
        render_mode: "ansi", "human", "rgb_array" or None.
        reveal: Whether `render` also shows what the other seats see.
        on_illegal: "forfeit" the episode, or "raise" an error and change nothing.
        max_cycles: Truncate an episode after this many steps.
        **options: The game's options.
    """
    from seatview.api.flat import FLAT, FlatParallelEnv
    from seatview.api.parallel import ParallelEnv

    make = FlatParallelEnv if FLAT.check("flat", flat) else ParallelEnv
    return make(
        game, render_mode=render_mode, reveal=reveal, on_illegal=on_illegal, max_cycles=max_cycles, **options
    )


def text_env(
    game: "GameLike",
    *,
    opponent: Any = "random",
    partner: Any = None,
    seat: int | None = None,
    prompt: "Template | None" = None,
    retries: int = 2,
    on_illegal: str = "forfeit",
    render_mode: str | None = None,
    reveal: bool = False,
    **options: Any,
) -> "TextEnv":
    """A Gymnasium seat for a language model: each observation is a whole prompt, and each action a reply.

    Equal seeds give equal deals, seats and opponents, whatever is played.

    Args:
        game: A name such as "dominoes(seats=4)", a `Game` or a `GameSpec`.
        opponent: A policy, or a pool (a list, or a dict of weights) from which each episode draws one.
        partner: In a team game, the policy of the model's partner. By default the opponent plays it.
        seat: The model's seat. By default each episode draws one.
        prompt: Text with any of `{rules}`, `{history}`, `{view}`, `{moves}` and `{instruction}`, or a
            function from `seatview.language.PromptParts` to the prompt.
        retries: How often, for each move, a refused reply comes back with the reason. Such a step pays 0
            and changes nothing.
        on_illegal: What the next refusal does: "forfeit" the episode, or "raise" and change nothing.
        render_mode: "ansi", "human", "rgb_array" or None.
        reveal: Whether `render` also shows what the other seats see.
        **options: The game's options.
    """
    from gymnasium.envs.registration import EnvSpec

    from seatview.api.text_seat import TextEnv

    seating = {"game": game, "opponent": opponent, "partner": partner, "seat": seat}
    asking = {"prompt": prompt, "retries": retries, "on_illegal": on_illegal}
    arguments: dict[str, Any] = {**seating, **asking, "render_mode": render_mode, "reveal": reveal, **options}
    made = TextEnv(**arguments)
    made.spec = EnvSpec(f"seatview-text/{made.game.id}", "seatview.api.text_seat:TextEnv", kwargs=arguments)
    return made


def batch(
    game: "GameLike",
    num_envs: int = 1024,
    *,
    seed: int | None = None,
    threads: int = 1,
    on_illegal: str = "raise",
    **options: Any,
) -> "Batch":
    """Many games of self-play at once, each showing whichever seat is to move.

    Args:
        game: A name such as "dominoes(seats=4)", a `Game` or a `GameSpec`.
        num_envs: The number of games.
        seed: It fixes the deals and `random_actions`. By default the operating system gives one.
        threads: At most this many threads share each step. The results do not depend on it.
        on_illegal: "raise" an error and move no game, or "forfeit" the offender's episode.
        **options: The game's options.
    """
    from seatview.api.batch import Batch

    return Batch(game, num_envs, seed=seed, threads=threads, on_illegal=on_illegal, **options)


keep_old_names(__name__)
