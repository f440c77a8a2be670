"""A replay: one game, finished or not, and the small JSON file that reproduces it exactly."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from seatview.core.actions import agent_name
from seatview.core.bits import members, set_of
from seatview.core.contract import Position
from seatview.core.files import check_format, read_text, save_file, user_path
from seatview.core.game import Game
from seatview.core.history import History
from seatview.core.naming import MAX_TEXT, shown, unknown
from seatview.core.options import check_whole
from seatview.core.positions import KEYS
from seatview.core.record import Array
from seatview.core.tables import Tables
from seatview.core.world import World
from seatview.errors import InvalidInput
from seatview.registry import find_spec

FORMAT = 1
_LARGEST = 2**63 - 2  # of a table's or an episode's number


class Deal(NamedTuple):
    """What all chance in an episode follows from."""

    key: int
    table: int
    episode: int


@dataclass(frozen=True)
class Replay:
    """Privileged, like `state()`: it gives away every hand, and the chance that is still to come."""

    game: Game
    deal: Deal
    position: Position | None
    """Where the episode began, if that was fixed."""
    actions: tuple[int, ...]
    forfeit: tuple[int, ...] = ()
    """The sides that forfeited after the last action."""
    players: tuple[str, ...] = ()
    """Who sat in each seat, if that is known."""

    @classmethod
    def of(cls, game: Game, start: Array, actions: Sequence[int], forfeit: int = 0) -> Self:
        """From an array of one state, in which nobody has moved."""
        deal = Deal(start["seed"].item(), start["table"].item(), start["episode"].item() - 1)
        dealt = cls(game, deal, None, tuple(actions), tuple(members(forfeit)))
        if dealt._first_world().tables.states.tobytes() == start.tobytes():
            return dealt
        return replace(dealt, position=game.spec.position(game.spec.State.read(start[0])))

    def worlds(self) -> Iterator[World]:
        """The game at the start, after each move, and after a forfeit. Each world is a copy of its own."""
        return (world.copy() for world in self._walk())

    def history(self, seat: int) -> list[str]:
        """What `env.history` gave this seat at the end."""
        history = History()
        for world in self._walk():
            history.see(world.view(seat))
        return history.lines

    def to_dict(self) -> dict[str, Any]:
        """The content of its file."""
        movers = []
        for world in self._walk():
            movers.append(world.to_move)
        names = map(self.game.action_name, self.actions)
        return {
            "format": FORMAT,
            "game": self.game.id,
            "rules": self.game.rules.to_dict(),
            "players": list(self.players),
            # As text, because many JSON readers round a number of 63 bits.
            "deal": {**self.deal._asdict(), "key": f"{self.deal.key:016x}"},
            "position": self.position and dict(self.position),
            "moves": [list(move) for move in zip(movers, names, strict=False)],
            "forfeit": list(self.forfeit),
            "result": _result(world),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as JSON, one move to a line."""
        lines = []
        for key, value in self.to_dict().items():
            text = json.dumps(value)
            if key == "moves" and value:
                text = "[\n" + ",\n".join(f"  {json.dumps(move)}" for move in value) + "\n ]"
            lines.append(f' "{key}": {text}')
        save_file(user_path(path), ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    def _first_world(self) -> World:
        tables = Tables(self.game, 1)
        tables.states["seed"], tables.states["table"], tables.states["episode"] = self.deal
        tables.reset(None, self.position)
        return World(tables)

    def _walk(self) -> Iterator[World]:
        yield (world := self._first_world())
        for action in self.actions:
            world.step(action)
            yield world
        if self.forfeit:
            world.forfeit(set_of(self.forfeit))
            yield world


def _result(world: World) -> dict[str, Any]:
    state = world.tables.states[0]
    return {
        "finished": world.done,
        "winners": list(members(int(state["winners"]))) if world.done else [],
        "scores": state["scores"][: world.game.num_sides].tolist(),
    }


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
    game = Game(find_spec(_part(stored, "game", str)[:MAX_TEXT]), _part(stored, "rules", dict))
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

    world = replay._first_world()
    for number, move in enumerate(_part(stored, "moves", list), 1):
        try:
            _play(world, move)
        except InvalidInput as error:
            raise InvalidInput(f"Move {number}: {error}") from None
    if forfeit:
        if world.done:
            raise InvalidInput("It has a forfeit after the end of the game.")
        world.forfeit(set_of(forfeit))
    if _part(stored, "result", dict) != _result(world):
        raise InvalidInput(f"Its result differs from that of its moves: {json.dumps(_result(world))}.")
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
