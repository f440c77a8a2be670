"""Settings from the text of `--opponent` and `--set`, in which a folder's name may hold `=` and commas."""

import os
import re
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from seatview._support.files import user_path
from seatview._support.naming import parse_call, plain, shown
from seatview.engine.game import Game
from seatview.engine.policy import baseline_names, find_policy
from seatview.errors import InvalidInput
from seatview_baselines.loading import is_checkpoint
from seatview_training.config.settings import PAST, POLICY_SETTINGS, SELF, Settings

_WEIGHTED = re.compile(r"(.*)=\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)", re.DOTALL)


def read_opponents(texts: Sequence[str], game: Game) -> list[tuple[str, float]]:
    """Each `policy` or `policy=weight`, as a policy and its weight."""
    return [_opponent(text.strip(), game) for text in texts]


def _opponent(text: str, game: Game) -> tuple[str, float]:
    found = _WEIGHTED.fullmatch(text)
    if not found:
        return text, 1.0
    policy, weight = found[1], float(found[2])
    if is_checkpoint(text):
        if is_checkpoint(policy) or plain(policy) in (SELF, PAST, *baseline_names(game)):
            raise InvalidInput(
                f"--opponent {text} is a checkpoint, and also {policy} with a weight of {found[2]}. "
                f"Write {text}/ for the first, or put a space after the = for the second."
            )
        return text, 1.0
    if "/" in policy.replace(os.sep, "/") and "(" not in policy and not os.path.exists(user_path(policy)):
        raise InvalidInput(f"There is no checkpoint folder at {text}, nor at {policy}.")
    if weight == 0 and plain(policy) not in (SELF, PAST):
        find_policy(policy, game)  # nothing else loads it, and a mistyped folder must not pass for a weight
    return policy, weight


def read_changes(text: str) -> list[tuple[str, Any]]:
    """The settings in `name=value`, or in several such with commas between them."""
    name, equals, value = map(str.strip, text.partition("="))
    try:
        changes = parse_call(f"settings({text})")[1]
    except InvalidInput:
        if not equals:
            raise InvalidInput(f"--set takes name=value, not {shown(text)}.") from None
        return [(name, value)]
    # Options may follow the folder's name.
    folders = value, value.rpartition("(")[0] or value
    if plain(name) not in POLICY_SETTINGS or not value or not any(map(is_checkpoint, folders)):
        return list(changes.items())
    first, names = changes[plain(name)], {field.name for field in fields(Settings)}
    is_list = len(changes) > 1 and changes.keys() <= names and not value.endswith(("/", os.sep))
    if is_list and is_checkpoint(str(first)):
        raise InvalidInput(
            f"--set {text} names a checkpoint, and also {first} with more settings. "
            f"Write {text}/ for the first, or give each setting its own --set for the second."
        )
    return [(name, value)]
