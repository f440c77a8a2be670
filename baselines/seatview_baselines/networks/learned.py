"""The baseline `learned`: the checkpoints in `agents/`, each for one game under one set of rules."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from seatview._support.naming import format_call, unknown
from seatview.engine.game import Game, load_game
from seatview.engine.policy import Policy
from seatview.errors import InvalidInput
from seatview.registry import BUILT_IN, takes_after_built_in
from seatview_baselines.networks.checkpoint import load_policy

AGENTS = Path(__file__).parents[1] / "agents"
_TRAIN_EXTRA = "torch", "tensorboard", "matplotlib", "tomli_w"


def missing_for_training() -> list[str]:
    """What is not installed of the `train` extra."""
    return [name for name in _TRAIN_EXTRA if not find_spec(name)]


@cache
def shipped(game_id: str) -> dict[Game, Path]:
    """The folders of a game's agents, by the rules that each was trained under."""
    described = {file.parent: json.loads(file.read_bytes()) for file in sorted(AGENTS.glob("*/policy.json"))}
    return {
        load_game(BUILT_IN[game_id], **description["rules"]): folder
        for folder, description in described.items()
        if description["game_id"] == game_id
    }


def _meant_for(game: Game) -> dict[Game, Path]:
    return shipped(game.id) if takes_after_built_in(game.spec) else {}


def can_play(game: Game) -> bool:
    return any(map(game.plays_like, _meant_for(game)))


def learned(game: Game, /, **options: Any) -> Policy:
    for name in options.keys() - {"greedy"}:
        raise unknown("learned option", name, ["greedy"])
    for trained_on, folder in _meant_for(game).items():
        if trained_on.plays_like(game):
            agent = load_policy(folder, game, **options)
            agent.name = format_call("learned", options)
            return agent
    others = " and ".join(map(str, _meant_for(game)))
    raise InvalidInput(
        f"There is no learned agent for {game}{f', only for {others}' if others else ''}. "
        f'To train one: seatview train "{game}"'
    )
