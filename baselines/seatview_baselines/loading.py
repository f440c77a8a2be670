"""From whatever names a policy to the policy."""

import inspect
import os
import pkgutil
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support.files import user_path
from seatview._support.naming import (
    MAX_TEXT,
    describe_failure,
    is_import,
    merge_options,
    parse_call,
    plain,
    shown,
    unknown,
)
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.policy import POLICY_FAILURES, Policy, is_recurrent, policy_name
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput, SeatviewError
from seatview_baselines.mixtures import is_typed_mixture, mixture, read_mixture
from seatview_baselines.networks.checkpoint import load_policy as load_checkpoint
from seatview_baselines.outside.program import program_policy, typed_command
from seatview_baselines.outside.text import typed_text_policy
from seatview_baselines.registry import LATER_NAMES, available, entries
from seatview_baselines.solvers.folder import holds_solution, solution_folder
from seatview_baselines.solvers.solution import Solution
from seatview_baselines.solvers.solution import load_policy as load_solution
from seatview_baselines.unseated import Unseated

_AS_A_MODEL = "Give a model as text_policy(model), or as text: text(model=module:attribute)."


def load(policy: Any, game: GameLike, **options: Any) -> Policy:
    """A policy for this game, from whatever names or makes one.

    Args:
        policy: A baseline's name, with options if you like, as in `"pimc(samples=100)"`; a checkpoint or
            solution folder; `module:attribute`; or an object. Or a program, `"cmd:python my_bot.py"`; a
            language model, `"text(model=my_models:ask)"`; or a mixture, `"mixture(heuristic=3, random=1)"` or
            `{"heuristic": 3, "random": 1}`.
        game: A name, with options if you like, or a loaded game.
        **options: The policy's options, besides any that follow its name.
    """
    loaded = load_game(game)
    if isinstance(policy, os.PathLike):
        return _open_checkpoint(Path(policy), loaded, options)
    if not isinstance(policy, str):
        return _adopt(policy, loaded, options)
    if (command := typed_command(policy)) is not None:
        return _adopt(program_policy(command), loaded, options)

    known = entries(loaded)
    if is_typed_mixture(policy) and not ("mixture" in known or _is_path(policy) or is_checkpoint("mixture")):
        return _adopt(read_mixture(policy), loaded, options)
    name, typed = _split(policy)
    options = merge_options(typed.items(), options.items())
    if plain(name) in known and not (plain(name) in LATER_NAMES and is_checkpoint(name)):
        try:
            return known[plain(name)].make(loaded, **options)
        except SystemExit as error:  # in a registered factory, or the module of an entry point
            raise InvalidInput(f"Cannot make the policy {name}: {describe_failure(error)}") from error
    if plain(name) == "text" and not is_checkpoint(name):
        return _adopt(typed_text_policy(options), loaded, {})
    if _is_path(name) or _has_slash(name):
        return _open_checkpoint(Path(name), loaded, options)
    if is_import(name):
        return _adopt(_import(name), loaded, options)
    problem = unknown(f"{loaded.name} policy", name, available(loaded))
    raise InvalidInput(f"{problem} Or give a checkpoint folder, module:attribute, or a program as cmd:...")


def _is_path(text: str) -> bool:
    return bool(text) and os.path.exists(user_path(text))


def is_checkpoint(text: str) -> bool:
    """Whether it is the path of a folder that describes a policy."""
    return os.path.isfile(user_path(text) / "policy.json") or holds_solution(user_path(text))


def _has_slash(text: str) -> bool:
    return "/" in text or os.sep in text


def _split(text: str) -> tuple[str, dict[str, Any]]:
    """`parse_call`, but for a folder whose own name may hold brackets, as those of a sweep do."""
    readings = []
    for bracket in re.finditer(r"\(", text[:MAX_TEXT]):
        if _is_path(folder := text[: bracket.start()]):
            with suppress(InvalidInput):
                readings.append((folder, parse_call(f"checkpoint{text[bracket.start() :]}")[1]))
    if _is_path(text):
        for folder, options in readings:
            if is_checkpoint(text) and is_checkpoint(folder) and _suit_a_checkpoint(options):
                raise InvalidInput(
                    f"{text} is a checkpoint, and also {folder} with options. Write {text}/ for the first, "
                    f"or {folder}/{text.removeprefix(folder)} for the second."
                )
        return text, {}
    if readings:
        return readings[-1]
    try:
        return parse_call(text)
    except InvalidInput:
        name = text.partition("(")[0].strip()
        if _has_slash(name) and not _is_path(name):  # a mistyped folder, more likely than mistyped options
            return text.strip(), {}
        raise


def _suit_a_checkpoint(options: dict[str, Any]) -> bool:
    return all(name == "greedy" or (name == "network" and is_import(str(options[name]))) for name in options)


def _open_checkpoint(path: Path, game: Game, options: dict[str, Any]) -> Policy:
    if not _is_path(str(path)):
        raise InvalidInput(f"There is no checkpoint folder at {path}.")
    if holds_solution(solution_folder(user_path(path))):
        return load_solution(user_path(path), game, options)
    return load_checkpoint(user_path(path), game, **options)


def _import(name: str) -> Any:
    try:
        return pkgutil.resolve_name(name)
    except POLICY_FAILURES as error:
        raise InvalidInput(f"Cannot import the policy {name}: {describe_failure(error)}") from error


@dataclass(frozen=True)
class _Function:
    act: Callable[[Observation, np.random.Generator], int]
    name: str


def _adopt(thing: Any, game: Game, options: dict[str, Any]) -> Policy:
    """Take a policy, a bare `act(obs, rng)`, or a class or function that makes a policy."""
    if inspect.isfunction(thing) and not options and _is_a_model(thing):
        raise InvalidInput(f"{thing.__name__} looks like a language model, and not a policy. {_AS_A_MODEL}")
    if inspect.isclass(thing) or inspect.isroutine(thing):
        thing = _build(thing, game, options)
    elif options:
        raise InvalidInput(f"The policy {policy_name(thing)} is already made, so it takes no options.")
    if isinstance(thing, Mapping | list | tuple) and not (hasattr(thing, "act") or is_recurrent(thing)):
        thing = mixture(thing)
    if isinstance(thing, Solution):
        thing = thing.policy
    if isinstance(thing, Unseated):
        thing = thing.seat(game)
    if not (callable(getattr(thing, "act", None)) or is_recurrent(thing)):
        raise InvalidInput(f"{shown(thing)} is not a policy: it has no method act(obs, rng).")
    own_game = getattr(thing, "game", None)
    if isinstance(own_game, Game) and not own_game.plays_like(game):
        raise InvalidInput(f"The policy {policy_name(thing)} is for {own_game}, not for {game}.")
    return thing


def _is_a_model(function: Any) -> bool:
    needed = [
        each.name for each in inspect.signature(function).parameters.values() if each.default is each.empty
    ]
    return needed == ["prompt"] or inspect.iscoroutinefunction(function)


def _build(maker: Any, game: Game, options: dict[str, Any]) -> Any:
    hint = ""
    try:
        parameters = inspect.signature(maker).parameters
        needed = [
            name
            for name, parameter in parameters.items()
            if parameter.default is parameter.empty and parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
            if name not in options
        ]
        if (
            (len(needed) == 2 or "rng" in list(parameters)[1:2])
            and not inspect.isclass(maker)
            and not options
        ):
            return _Function(maker, maker.__name__)
        if needed:
            if inspect.isfunction(maker) and needed != ["game"]:
                hint = f" A function of one argument is called with the game, to make a policy. {_AS_A_MODEL}"
            if isinstance(made := maker(game, **options), str):
                raise InvalidInput(f"{maker.__name__} returned {shown(made)}, which is not a policy.{hint}")
            return made
        return maker(**options, **({"game": game} if "game" in parameters else {}))
    except SeatviewError:
        raise
    except POLICY_FAILURES as error:
        raise InvalidInput(
            f"Cannot make a policy from {maker.__name__}: {describe_failure(error)}{hint and '.' + hint}"
        ) from error
