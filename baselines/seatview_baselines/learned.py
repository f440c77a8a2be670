"""The baseline `learned`: the checkpoints in `agents/`, each for one game under one set of rules."""

import json
import pkgutil
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from seatview.core.game import Game, load_game
from seatview.core.naming import format_call, unknown
from seatview.core.policy import Policy
from seatview.errors import InvalidInput

AGENTS = Path(__file__).with_name("agents")
_TRAIN_EXTRA = "torch", "safetensors", "tensorboard", "matplotlib", "tomli_w", "filelock"


def missing_for_training() -> list[str]:
    """What is not installed of the `train` extra."""
    return [name for name in _TRAIN_EXTRA if not find_spec(name)]


@cache
def shipped(game_id: str) -> dict[Game, Path]:
    """The folders of a game's agents, by the rules that each was trained under."""
    described = {file.parent: json.loads(file.read_bytes()) for file in sorted(AGENTS.glob("*/policy.json"))}
    return {
        load_game(game_id, **description["rules"]): folder
        for folder, description in described.items()
        if description["game_id"] == game_id
    }


def can_play(game: Game) -> bool:
    return any(map(game.plays_like, shipped(game.id))) and not missing_for_training()


def learned(game: Game, /, **options: Any) -> Policy:
    for name in options.keys() - {"greedy"}:
        raise unknown("learned option", name, ["greedy"])
    for trained_on, folder in shipped(game.id).items():
        if trained_on.plays_like(game):
            agent = pkgutil.resolve_name("seatview_training:load_policy")(folder, game, **options)
            agent.name = format_call("learned", options)
            return agent
    others = " and ".join(map(str, shipped(game.id)))
    raise InvalidInput(
        f"There is no learned agent for {game}{f', only for {others}' if others else ''}. "
        f'To train one: seatview train "{game}"'
    )
