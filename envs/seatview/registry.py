"""Which games there are. It imports no game until one is asked for, so that `import seatview` is quick."""

import importlib.util
import pkgutil
import re
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import gymnasium
import pettingzoo

from seatview._support.naming import describe_failure, plain, shown, unknown
from seatview.errors import InvalidInput, SeatviewError

if TYPE_CHECKING:
    from seatview.core.contract import GameSpec

Part = TypeVar("Part")

_ID = re.compile(r"[a-z][a-z0-9_]*-v\d+")


def _as_id(name: str) -> str:
    """`dominoes` is version 0, and `dominoes_v1` version 1."""
    versioned, found = re.subn(r"_v(\d+)$", r"-v\1", plain(name))
    return versioned if found else f"{versioned}-v0"


def _name_in(game_id: str) -> str:
    """An id without its version."""
    return game_id.rpartition("-v")[0]


BUILT_IN = {
    _as_id(package.name): f"seatview.games.{package.name}:SPEC"
    for package in pkgutil.iter_modules([str(Path(__file__).with_name("games"))])
    if not package.name.startswith("_")  # what several games share
}
# No other game may take these names. The set never grows: a user's game may have any other, and keeps it.
_RESERVED = {
    "battleship",
    "contract_rummy",
    "dominoes",
    "duel",
    "gin_rummy",
    "goofspiel",
    "hokm",
    "liars_dice",
}

_games: "dict[str, GameSpec | str]" = {}
_imported: "dict[GameSpec, str]" = {}  # those that were named as `module:attribute`


def register(spec: "GameSpec") -> None:
    """Make a game known by name here, to Gymnasium and to PettingZoo, as `seatview/<name>-v<version>`.

    Args:
        spec: The game. It keeps its name even if seatview comes to ship a game of the same one.
    """
    if not _ID.fullmatch(spec.id):
        raise InvalidInput(f"A game's name has lower-case letters, digits and _, unlike {spec.name!r}.")
    if _is_reserved(spec.id) and not is_registered(spec):
        raise InvalidInput(f"{spec.id} is built in. Give a changed game a name or a version of its own.")
    _add(spec.id, spec)


def game_names() -> list[str]:
    """The names of all registered games."""
    return list(dict.fromkeys(_name_in(game_id) for game_id in _games))


def game_ids() -> list[str]:
    """Every version of every registered game."""
    return list(_games)


def find_spec(name: str) -> "GameSpec":
    """The game with this name or id, however it is typed. A bare name means the latest version."""
    typed = plain(name).removeprefix("seatview/")
    matches = [game_id for game_id in _games if typed in (plain(game_id), _name_in(game_id))]
    if not matches:
        raise unknown("game", name, game_ids() if re.search(r"_v\d+$", typed) else game_names())
    found = _games[max(matches, key=lambda game_id: (_is_own(game_id), int(game_id.rpartition("-v")[2])))]
    return _import(found) if isinstance(found, str) else found


def import_spec(source: str) -> "GameSpec":
    """The game at `module:attribute`. It is registered, so that what is stored of it can be opened."""
    spec = _import(source)
    if not is_built_in(spec):
        register(spec)
        _imported[spec] = source
    return spec


def _import(source: str) -> "GameSpec":
    from seatview.core.contract import GameSpec

    spec = _resolve(source, "game")
    if not isinstance(spec, GameSpec):
        raise InvalidInput(f"{source} is {shown(spec)}, not a GameSpec.")
    return spec


def locator(spec: "GameSpec") -> "str | GameSpec":
    """What another process needs to load this game."""
    if spec in _imported:
        return _imported[spec]
    if is_built_in(spec):
        return spec.id if is_registered(spec) else BUILT_IN[spec.id]
    return spec.id if is_registered(spec) else spec


def is_built_in(spec: "GameSpec") -> bool:
    return spec.id in BUILT_IN and _import(BUILT_IN[spec.id]) is spec


def takes_after_built_in(spec: "GameSpec") -> bool:
    """Whether the bots, agents and presets that ship under this game's name are meant for it.

    They are for a changed copy of a built-in game too, but not for a game that only has its name.
    """
    namesakes = [source for game_id, source in BUILT_IN.items() if _name_in(game_id) == spec.name]
    return spec.name in _RESERVED or any(_import(source).State is spec.State for source in namesakes)


def _is_reserved(game_id: str) -> bool:
    return game_id in BUILT_IN and _name_in(game_id) in _RESERVED


def _is_own(game_id: str) -> bool:
    """Whether it is a user's game."""
    return _games[game_id] != BUILT_IN.get(game_id)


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
    gymnasium.register(f"seatview-text/{game_id}", "seatview.api.text_seat:TextEnv", kwargs=kwargs)
    if hasattr(pettingzoo, "register"):
        pettingzoo.register("aec", full_id, "seatview:env", kwargs=kwargs)
        pettingzoo.register("parallel", full_id, "seatview:parallel_env", kwargs=kwargs)


def _discover() -> None:
    offered = {entry.name: entry.value for entry in entry_points(group="seatview.games")}
    for name, source in [*BUILT_IN.items(), *offered.items()]:
        game_id = _as_id(name)
        if game_id not in _games or not _is_reserved(game_id):
            _add(game_id, source)


def supplied(spec: "GameSpec", given: Any, built_in: str, kind: type[Part]) -> Part | None:
    """What a game offers another package, such as its bots.

    Args:
        spec: The game.
        given: What its spec holds: the thing itself, `module:attribute`, or None.
        built_in: Where a built-in game has it, as `module:attribute` with `{}` for the game's name.
        kind: The class that it must have.
    """
    if given is None:
        given = built_in.format(spec.name)
        if not takes_after_built_in(spec) or not importlib.util.find_spec(given.partition(":")[0]):
            return None
    found = _resolve(given, f"{kind.__name__} of {spec.name},") if isinstance(given, str) else given
    if not isinstance(found, kind):
        raise InvalidInput(f"{spec.name} must supply a {kind.__name__}, not {shown(found)}.")
    return found


def _resolve(source: str, what: str) -> Any:
    try:
        return pkgutil.resolve_name(source)
    except SeatviewError:
        raise
    except (Exception, SystemExit) as error:
        raise InvalidInput(f"Cannot import the {what} {source}: {describe_failure(error)}") from error


_discover()
