"""A replay: one game, finished or not, and the small JSON file that reproduces it exactly."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

from seatview._support.files import save_file, user_path
from seatview.core import Array
from seatview.core.bits import members, set_of
from seatview.core.contract import Position
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.game import Game
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview.replays.history import History, follow

FORMAT = 1


class Deal(NamedTuple):
    """What all chance in an episode follows from."""

    key: int
    table: int
    episode: int


@dataclass(frozen=True)
class Replay:
    """One episode, finished or not, as `env.replay` and `seatview.load_replay` give it.

    It is privileged, like `state()`: it gives away every hand, and the chance that is still to come.
    """

    game: Game
    """The game, with its options."""
    deal: Deal
    """What all chance in the episode follows from."""
    position: Position | None
    """Where the episode began, if that was fixed."""
    actions: tuple[int, ...]
    """The id of each move, in order."""
    forfeit: tuple[int, ...] = ()
    """The sides that forfeited after the last action."""
    players: tuple[str, ...] = ()
    """Who sat in each seat, if that is known."""

    @classmethod
    def of(cls, game: CompiledGame, start: Array, actions: Sequence[int], forfeit: int = 0) -> Self:
        """From an array of one state, in which nobody has moved."""
        deal = Deal(start["seed"].item(), start["table"].item(), start["episode"].item() - 1)
        dealt = cls(cast(Game, game), deal, None, tuple(actions), tuple(members(forfeit)))
        if dealt.first_world().tables.states.tobytes() == start.tobytes() or not game.spec.position:
            return dealt
        return replace(dealt, position=game.spec.position(game.spec.State.read(start[0])))

    def worlds(self) -> Iterator[World]:
        """The game at the start, after each move, and after a forfeit. Each world is a copy of its own."""
        return (world.copy() for world in self._walk())

    def history(self, seat: int) -> list[str]:
        """What `env.history` gave a seat at the end.

        Args:
            seat: Its number, from 0.
        """
        world, history = self.first_world(), History()
        history.see(world.view(seat))
        for action in self.actions:
            follow(world, action, {seat: history})
        if self.forfeit:
            world.forfeit(set_of(self.forfeit))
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
            "result": result_of(world),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as JSON, one move to a line.

        Args:
            path: The file. One that exists is replaced.
        """
        lines = []
        for key, value in self.to_dict().items():
            text = json.dumps(value)
            if key == "moves" and value:
                text = "[\n" + ",\n".join(f"  {json.dumps(move)}" for move in value) + "\n ]"
            lines.append(f' "{key}": {text}')
        save_file(user_path(path), ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    def first_world(self) -> World:
        """The game before any move."""
        tables = Tables(self.game, 1)
        tables.states["seed"], tables.states["table"], tables.states["episode"] = self.deal
        tables.reset(None, self.position)
        return World(tables)

    def _walk(self) -> Iterator[World]:
        yield (world := self.first_world())
        for action in self.actions:
            world.step(action)
            yield world
        if self.forfeit:
            world.forfeit(set_of(self.forfeit))
            yield world


def result_of(world: World) -> dict[str, Any]:
    state = world.tables.states[0]
    return {
        "finished": world.done,
        "winners": list(members(int(state["winners"]))) if world.done else [],
        "scores": state["scores"][: world.game.num_sides].tolist(),
    }
