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

from seatview._support.naming import is_import, shown
from seatview.engine.game import Game
from seatview.engine.policy import Policy, policy_name
from seatview.errors import InvalidInput
from seatview_baselines.loading import load
from seatview_baselines.policies import BasePolicy
from seatview_baselines.solvers.table_policy import TablePolicy

MAX_POLICIES = 64

# Our own policies keep their seeded play, so an edit to their source must not void a folder's saved work.
# They count with the fixed hashes that their files had in version 0.1.0.
_OWN_CODE = {
    "BatchPolicy.act": "c6326b73bedd5aa1efc76e15e8bf366f9e1735834f919bc2897bf8d2fb134998",
    "RandomPolicy": "c6326b73bedd5aa1efc76e15e8bf366f9e1735834f919bc2897bf8d2fb134998",
    "LogitsPolicy": "bf505e1c4907602a17aa30c71d9861fdf054c71e0040bf380bf5cb265e9d104e",
    "Bot": "3c23647d232f89b4cb6f3d740ce29d881533f92850af727e04a693ca07661193",
    "Predictor": "97396c3d8c1fc8f0c5cfad98ce5ed719affc20d43d7cb5cf5b376cb5f26cd3ab",
    "NetworkPolicy": "1d5b72322ec3c66f9dfbad734ef06f3c37bb1afbd25f2be8091e7d6a871dc90b",
    "_Function": "0cd2029a8d1a3c0d61eb6d52fcf20d00af7573458b025be0f4fe1146bad91e09",
}


@dataclass(frozen=True)
class Entrant:
    name: str
    given: Any
    policy: Policy
    fingerprint: str
    """Changes with its name, its options, its checkpoint or table, and the user's source files behind it."""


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
    if type(policy) is TablePolicy:  # its table is all that decides its play
        digest.update(policy.digest())
        return digest.hexdigest()
    if isinstance(policy, BasePolicy):  # a checkpoint is named after its folder
        for folder in policy.name, policy.name.rpartition("(")[0] or policy.name:
            for file in "policy.json", "weights.safetensors":
                digest.update(_hash_of_file(Path(folder, file)))
    act = getattr(policy, "act", None)  # a recurrent policy needs none
    for code in type(policy), act, sys.modules.get(typed.partition(":")[0] if ":" in typed else ""):
        digest.update(_hash_of_source(code))
    return digest.hexdigest()


def _hash_of_source(code: Any) -> bytes:
    package = str(getattr(code, "__module__", "")).partition(".")[0]
    if (
        package in ("seatview_baselines", "seatview_training")
        and getattr(code, "__qualname__", "") in _OWN_CODE
    ):
        return bytes.fromhex(_OWN_CODE[code.__qualname__])
    try:
        return _hash_of_file(Path(inspect.getfile(code)))
    except (TypeError, OSError):
        return b""


def _hash_of_file(file: Path) -> bytes:
    """Empty if it cannot be read."""
    with suppress(OSError, ValueError), file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").digest()
    return b""
