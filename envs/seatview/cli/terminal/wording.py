"""What everybody at the table knows, with seats under their own names."""

from collections.abc import Sequence

from seatview._support.naming import MAX_TEXT, printable
from seatview.core.text import agent_name
from seatview.engine.game import Game
from seatview.replays.replay import Replay


def line_up(game: Game, players: Sequence[str]) -> str:
    seats = [f"{agent_name(seat)} is {printable(name[:MAX_TEXT])}" for seat, name in enumerate(players)]
    return f"{game}: {'; '.join(seats)}." if seats else f"{game}."


def outcome(replay: Replay) -> str:
    game, result = replay.game, replay.to_dict()["result"]
    if not result["finished"]:
        return "The game was not finished."
    if game.traits.cooperative:
        return f"The team scored {result['scores'][0]}."
    if len(result["winners"]) == game.num_sides:
        return "The game was a draw."
    seats = (seat for seat in range(game.num_seats) if game.side_of(seat) in result["winners"])
    return f"The game went to {' and '.join(map(agent_name, seats))}."
