"""Opening a replay's file, in which nothing is trusted."""

import json
import os
import re
from dataclasses import replace
from typing import Any

from seatview._support.files import check_format, read_text, user_path
from seatview._support.naming import MAX_TEXT, shown, unknown
from seatview.core.bits import set_of
from seatview.core.options import check_whole
from seatview.core.positions import KEYS
from seatview.core.text import agent_name
from seatview.engine.game import stored_game
from seatview.engine.world import World
from seatview.errors import InvalidInput
from seatview.replays.replay import FORMAT, Deal, Replay, result_of

_LARGEST = 2**63 - 2  # of a table's or an episode's number


def read_replay(file: str | os.PathLike[str]) -> Replay:
    """Open a replay, and play it through to check every move and the result."""
    text = read_text(path := user_path(file))
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InvalidInput(f"{path} is not a replay: its JSON cannot be read ({reason}).") from None
    if not isinstance(stored, dict):
        raise InvalidInput(f"{path} is not a replay: it holds no JSON object.")
    check_format(str(path), stored.get("format"), FORMAT)
    try:
        return _checked(stored)
    except InvalidInput as error:
        raise InvalidInput(f"{path} cannot be replayed. {error}") from None
    except RecursionError:
        raise InvalidInput(f"{path} is not a replay: it is nested too deeply.") from None


def _checked(stored: dict[str, Any]) -> Replay:
    game = stored_game(_part(stored, "game", str)[:MAX_TEXT], _part(stored, "rules", dict))
    position = None if stored.get("position") is None else _part(stored, "position", dict)
    for key in (position or {}).keys() - set(KEYS):
        raise unknown("part of a position", key, KEYS)
    players = tuple(_part(stored, "players", list))
    if len(players) not in (0, game.num_seats) or not all(isinstance(name, str) for name in players):
        raise InvalidInput(f'Its "players" must be empty, or a name for each of {game.num_seats} seats.')
    forfeit = tuple(
        check_whole("A side that forfeits", side, 0, game.num_sides - 1)
        for side in _part(stored, "forfeit", list)
    )
    replay = Replay(game, _read_deal(_part(stored, "deal", dict)), position, (), forfeit, players)

    world = replay.first_world()
    for number, move in enumerate(_part(stored, "moves", list), 1):
        try:
            _play(world, move)
        except InvalidInput as error:
            raise InvalidInput(f"Move {number}: {error}") from None
    if forfeit:
        if world.done:
            raise InvalidInput("It has a forfeit after the end of the game.")
        world.forfeit(set_of(forfeit))
    if _part(stored, "result", dict) != result_of(world):
        raise InvalidInput(f"Its result differs from that of its moves: {json.dumps(result_of(world))}.")
    return replace(replay, actions=tuple(world.actions))


def _part(stored: dict[str, Any], key: str, kind: type) -> Any:
    if key not in stored:
        raise InvalidInput(f'It has no "{key}".')
    if not isinstance(stored[key], kind):
        word = {"str": "text", "list": "a list", "dict": "an object"}[kind.__name__]
        raise InvalidInput(f'Its "{key}" must be {word}, not {shown(stored[key])}.')
    return stored[key]


def _read_deal(deal: dict[str, Any]) -> Deal:
    key = _part(deal, "key", str)
    if not re.fullmatch(r"[0-7][0-9a-fA-F]{15}", key):
        raise InvalidInput(f"The deal's key is 16 hexadecimal digits, the first below 8, not {shown(key)}.")
    numbers = (check_whole(f"The deal's {name}", deal.get(name), 0, _LARGEST) for name in Deal._fields[1:])
    return Deal(int(key, 16), *numbers)


def _play(world: World, move: Any) -> None:
    if not isinstance(move, list) or len(move) != 2:
        raise InvalidInput(f"A move is [seat, name], not {shown(move)}.")
    if world.to_move is None:
        raise InvalidInput("The game is already over.")
    if move[0] != world.to_move:
        raise InvalidInput(f"It is the turn of {agent_name(world.to_move)}, not of seat {shown(move[0])}.")
    world.step(world.game.action_id(move[1]))
