"""What tells one policy from another in saved work."""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from seatview.engine.policy import Policy, policy_name
from seatview.engine.policy_mixture import Mixture
from seatview_baselines.experts import ExpertPolicy
from seatview_baselines.mixtures import members_of
from seatview_baselines.networks.checkpoint import DESCRIPTION, WEIGHTS
from seatview_baselines.networks.learned import shipped
from seatview_baselines.outside.agent import Agent
from seatview_baselines.policies import BasePolicy
from seatview_baselines.search.improvement.policy import Search
from seatview_baselines.solvers.table_policy import TablePolicy

# Our own policies keep their seeded play, so an edit to their source must not void a folder's saved work.
# Those of version 0.1.0 count with the hashes that their files had then, and later ones add nothing.
_OWN_CODE = {
    "BatchPolicy.act": "c6326b73bedd5aa1efc76e15e8bf366f9e1735834f919bc2897bf8d2fb134998",
    "RandomPolicy": "c6326b73bedd5aa1efc76e15e8bf366f9e1735834f919bc2897bf8d2fb134998",
    "LogitsPolicy": "bf505e1c4907602a17aa30c71d9861fdf054c71e0040bf380bf5cb265e9d104e",
    "Bot": "3c23647d232f89b4cb6f3d740ce29d881533f92850af727e04a693ca07661193",
    "Predictor": "97396c3d8c1fc8f0c5cfad98ce5ed719affc20d43d7cb5cf5b376cb5f26cd3ab",
    "NetworkPolicy": "1d5b72322ec3c66f9dfbad734ef06f3c37bb1afbd25f2be8091e7d6a871dc90b",
    "_Function": "0cd2029a8d1a3c0d61eb6d52fcf20d00af7573458b025be0f4fe1146bad91e09",
}
# That version left the files of `learned` out. Its own agents still add nothing, so that its work is kept.
_FIRST_AGENTS = {
    "d811f8ab",
    "0e709693",
    "92330d74",
    "2d3e4e95",
    "f5f57153",
    "48901294",
    "6134ee71",
    "6d7246b1",
    "ffe186f7",
}
_NAMED_MODULE = re.compile(r"\b(?!cmd:)([A-Za-z_][\w.]*):[A-Za-z_]", re.IGNORECASE)
_SAVED_WORK = {"tournament.json", "contest.json"}


def fingerprint(name: str, given: Any, policy: Policy) -> str:
    """Changes with its name, its options, its data, and the user's source files behind it."""
    typed = os.fspath(given) if isinstance(given, str | os.PathLike) else ""
    digest = hashlib.sha256(ascii((name, policy_name(policy), typed)).encode())
    for part in _parts(policy, typed):
        digest.update(part)
    return digest.hexdigest()


def _parts(policy: Policy, typed: str) -> Iterator[bytes]:
    if type(policy) is TablePolicy:  # its table is all that decides its play
        yield policy.digest()
    elif isinstance(policy, Agent):
        yield from (
            _hash_of_file(each) if isinstance(each, Path) else ascii(each).encode()
            for each in policy.identity()
        )
    elif isinstance(policy, Mixture | Search):
        inner = members_of(policy) if isinstance(policy, Mixture) else [(policy.policy, 1.0)]
        yield ascii([(fingerprint("", None, member), weight) for member, weight in inner]).encode()
        yield from (_hash_of_source(sys.modules.get(module)) for module in _NAMED_MODULE.findall(typed))
        yield _hash_of_source(type(policy)) if isinstance(policy, Search) else b""
    elif isinstance(policy, ExpertPolicy):
        yield _hash_of_source(type(policy.inner))
        for file in sorted(_files_under(policy.folder)):
            yield ascii(file.relative_to(policy.folder).parts).encode() + _hash_of_file(file)
    else:
        if isinstance(policy, BasePolicy):
            yield from _checkpoints_of(policy)
        act = getattr(policy, "act", None)  # a recurrent policy needs none
        module = sys.modules.get(typed.partition(":")[0] if ":" in typed else "")
        yield from map(_hash_of_source, (type(policy), act, module))


def _checkpoints_of(policy: BasePolicy) -> Iterator[bytes]:
    """A checkpoint is named after its folder, with or without options."""
    stem = policy.name.rpartition("(")[0] or policy.name
    yield from (_hash_of_checkpoint(Path(folder)) for folder in (policy.name, stem))
    if stem == "learned":
        for trained_on, folder in shipped(policy.game.id).items():
            files = _hash_of_checkpoint(folder) if trained_on.plays_like(policy.game) else b""
            yield b"" if hashlib.sha256(files).hexdigest()[:8] in _FIRST_AGENTS else files


def _hash_of_checkpoint(folder: Path) -> bytes:
    return _hash_of_file(folder / DESCRIPTION) + _hash_of_file(folder / WEIGHTS)


def _files_under(folder: Path) -> Iterator[Path]:
    """But for hidden ones, and for the work of a contest that is kept there."""
    for parent, folders, names in os.walk(folder):
        is_work = not _SAVED_WORK.isdisjoint(names)
        folders[:] = [name for name in folders if not (is_work or name.startswith((".", "__pycache__")))]
        yield from (Path(parent, name) for name in names if not (is_work or name.startswith(".")))


def _hash_of_source(code: Any) -> bytes:
    package = str(getattr(code, "__module__", "")).partition(".")[0]
    if package in ("seatview_baselines", "seatview_training"):
        return bytes.fromhex(_OWN_CODE.get(getattr(code, "__qualname__", ""), ""))
    try:
        return _hash_of_file(Path(inspect.getfile(code)))
    except (TypeError, OSError):
        return b""


def _hash_of_file(file: Path) -> bytes:
    """Empty if it cannot be read."""
    if os.path.isfile(file):  # a program's argument may be a device or a pipe
        with suppress(OSError), file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").digest()
    return b""
