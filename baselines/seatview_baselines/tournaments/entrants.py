"""The policies of a tournament, each under a name of its own."""

import hashlib
import inspect
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seatview.core.game import Game
from seatview.core.naming import shown
from seatview.core.policy import Policy, policy_name
from seatview.errors import InvalidInput
from seatview_baselines.loading import is_import, load
from seatview_baselines.policies import BatchPolicy

MAX_POLICIES = 64


@dataclass(frozen=True)
class Entrant:
    name: str
    given: Any
    policy: Policy
    fingerprint: str
    """Changes with its name, its options, its checkpoint, and the files of its class, `act` and module."""


def enter(policies: Iterable[Any] | Mapping[str, Any], game: Game) -> list[Entrant]:
    """Load them all. A name that comes again gets a number: `random`, `random #2`."""
    if isinstance(policies, str) or not isinstance(policies, Iterable):
        raise InvalidInput(f"policies is a list, or a dict from names to policies, not {shown(policies)}.")
    listed = list(policies.items() if isinstance(policies, Mapping) else ((None, each) for each in policies))
    if not 2 <= len(listed) <= MAX_POLICIES:
        raise InvalidInput(f"A tournament takes 2 to {MAX_POLICIES} policies, not {len(listed)}.")
    entrants: dict[str, Entrant] = {}
    for label, given in listed:
        policy = load(given, game)
        name = stem = _name(given, policy) if label is None else str(label)
        copies = 1
        while name in entrants:
            name = f"{stem} #{(copies := copies + 1)}"
        entrants[name] = Entrant(name, given, policy, _fingerprint(name, given, policy))
    return list(entrants.values())


def _name(given: Any, policy: Policy) -> str:
    """`module:attribute` stands as typed, unless the policy has a name that says something else."""
    name = policy_name(policy)
    if isinstance(given, str) and is_import(typed := given.partition("(")[0].strip()):
        automatic = type(policy).__name__, typed.rpartition(":")[2], "<lambda>"
        return given.strip() if name in automatic else name
    return name


def _fingerprint(name: str, given: Any, policy: Policy) -> str:
    typed = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    digest = hashlib.sha256(ascii((name, policy_name(policy), typed)).encode())
    files = []
    if isinstance(policy, BatchPolicy):  # a checkpoint is named after its folder
        for folder in policy.name, policy.name.rpartition("(")[0] or policy.name:
            files += [Path(folder, "policy.json"), Path(folder, "weights.safetensors")]
    for code in type(policy), policy.act, sys.modules.get(typed.partition(":")[0] if ":" in typed else ""):
        with suppress(TypeError, OSError):
            files.append(Path(inspect.getfile(code)))  # type: ignore[arg-type]
    for file in files:
        with suppress(OSError, ValueError), file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
