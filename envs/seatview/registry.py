"""Which games there are. It imports no game until one is asked for, so that `import seatview` is quick."""

import pkgutil
import re
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING

import gymnasium
import pettingzoo

from seatview.core.naming import plain, unknown
from seatview.errors import InvalidInput

if TYPE_CHECKING:
    from seatview.core.contract import GameSpec

_ID = re.compile(r"[a-z][a-z0-9_]*-v\d+")


def _as_id(name: str) -> str:
    """`dominoes` is version 0, and `dominoes_v1` version 1."""
    versioned, found = re.subn(r"_v(\d+)$", r"-v\1", plain(name))
    return versioned if found else f"{versioned}-v0"


BUILT_IN = {
    _as_id(package.name): f"seatview.games.{package.name}:SPEC"
    for package in pkgutil.iter_modules([str(Path(__file__).with_name("games"))])
}
_games: "dict[str, GameSpec | str]" = {}


def register(spec: "GameSpec") -> None:
    """Make a game known by name here, to Gymnasium and to PettingZoo, as `seatview/<name>-v<version>`."""
    if not _ID.fullmatch(spec.id):
        raise InvalidInput(f"A game's name has lower-case letters, digits and _, unlike {spec.name!r}.")
    if spec.id in BUILT_IN and not is_registered(spec):
        raise InvalidInput(f"{spec.id} is built in. Give a changed game a name or a version of its own.")
    _add(spec.id, spec)


def game_names() -> list[str]:
    """The names of all registered games."""
    return list(dict.fromkeys(game_id.rpartition("-v")[0] for game_id in _games))


def game_ids() -> list[str]:
    """Every version of every registered game."""
    return list(_games)


def find_spec(name: str) -> "GameSpec":
    """The game with this name or id, however it is typed. A bare name means the latest version."""
    typed = plain(name).removeprefix("seatview/")
    matches = [game_id for game_id in _games if typed in (plain(game_id), game_id.rpartition("-v")[0])]
    if not matches:
        raise unknown("game", name, game_ids() if re.search(r"_v\d+$", typed) else game_names())
    found = _games[max(matches, key=lambda game_id: int(game_id.rpartition("-v")[2]))]
    return pkgutil.resolve_name(found) if isinstance(found, str) else found


def is_registered(spec: "GameSpec") -> bool:
    return spec.id in _games and find_spec(spec.id) is spec


def _add(game_id: str, source: "GameSpec | str") -> None:
    known = game_id in _games
    _games[game_id] = source
    if known:
        return
    full_id, kwargs = f"seatview/{game_id}", {"game": game_id}
    gymnasium.register(
        full_id,
        entry_point="seatview.api.seat:SeatEnv",
        vector_entry_point="seatview.api.seat:SeatVectorEnv",
        kwargs=kwargs,
    )
    if hasattr(pettingzoo, "register"):
        pettingzoo.register("aec", full_id, "seatview:env", kwargs=kwargs)
        pettingzoo.register("parallel", full_id, "seatview:parallel_env", kwargs=kwargs)


def _discover() -> None:
    offered = {entry.name: entry.value for entry in entry_points(group="seatview.games")}
    for name, source in [*BUILT_IN.items(), *offered.items()]:
        game_id = _as_id(name)
        if game_id not in _games:
            _add(game_id, source)


_discover()
