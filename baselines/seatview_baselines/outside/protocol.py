"""The JSON lines between the arena and a program. `docs/agents.md` describes them for a program's author."""

import json
from typing import Any

from seatview._support.naming import is_whole, shown
from seatview.engine.game import Game
from seatview.engine.seat_view import encode_view
from seatview_baselines.outside.agent import Foul, Turn

VERSION = 1


def greeting(game: Game) -> bytes:
    """The first line that a program gets. All of it is public."""
    rules, actions = game.rules.to_dict(), game.action_names
    return _line({"type": "hello", "protocol": VERSION, "game": game.id, "rules": rules, "actions": actions})


def check_greeting(reply: bytes) -> None:
    answer = _answer(reply, "protocol", f'{{"protocol": {VERSION}}}')
    if not is_whole(answer["protocol"]) or answer["protocol"] != VERSION:
        raise Foul("errors", f"speaks protocol {shown(answer['protocol'])}, and seatview speaks {VERSION}.")


def request(game: Game, turn: Turn, number: int, new_game: bool) -> bytes:
    """The line that asks for a move. `new_game` marks the first of a game."""
    legal = turn.view.legal_actions()
    return _line(
        {
            "type": "move",
            "id": number,
            "new_game": new_game,
            "observation": encode_view(turn.view).tolist(),
            "view": turn.view.to_dict(),
            "legal": legal,
            "legal_names": [game.action_names[action] for action in legal],
        }
    )


def read_action(game: Game, turn: Turn, number: int, reply: bytes) -> int:
    """The legal action in the reply to that line."""
    answer, legal = _answer(reply, "action", f'{{"id": {number}, "action": ...}}'), turn.view.legal_actions()
    if answer.get("id") != number:  # or one line too many would put each later answer in the wrong game
        raise Foul("errors", f"answered request {number} with the id {shown(answer.get('id'))}.")
    given = answer["action"]
    action = game.action_reader.find(given) if isinstance(given, str) else given
    if action is None or not is_whole(action) or abs(action) >= 2**62:
        raise Foul("illegal_moves", f"played {shown(given)}, which is no action's number or name.")
    if action not in legal:
        raise Foul("illegal_moves", game.refusal(action, legal))
    return action


def _line(message: dict[str, Any]) -> bytes:
    return f"{json.dumps(message, separators=(',', ':'))}\n".encode()


def _answer(reply: bytes, key: str, expected: str) -> dict[str, Any]:
    text = reply.decode("utf-8-sig", errors="replace").strip()
    try:
        answer = json.loads(text)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or key not in answer:
        raise Foul("errors", f"wrote {shown(text)} where {expected} was due. Logs go to standard error.")
    return answer
