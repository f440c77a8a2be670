"""A run's folder: who may write in it, and what it says about how the run was made."""

import json
import os
import platform
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import seatview
from seatview._support.files import check_utf8, user_path, write_whole
from seatview._support.naming import command_line, plain
from seatview.errors import InvalidInput
from seatview_baselines._folders import locked, visible_files
from seatview_training.config.settings import BUDGET, Settings, layered, read_settings

FORMAT = 1
SETTINGS = "settings.toml"
VERSIONS = "versions.json"
RESUME = "resume.safetensors"
# The settings that a resumed run may change.
_SCORING = "score_against", "scores", "score_deals", "score_exploitability"
FREE = *BUDGET, "greedy", *_SCORING, "save_every", "keep_at", "device", "threads", "compiled"
# A colon that is no drive's or time's, a program, a network, or in an option an escape that may spell one.
_CODE = re.compile(r":(?![\\/\d])|cmd_?:|\(.*(?:network|=.*\\(?:[xu0-7]|n\{))", re.DOTALL)
_LIBRARIES = "torch", "numpy", "numba", "gymnasium", "pettingzoo"


def stored_settings(out: str | os.PathLike[str], *changes: Mapping[str, Any]) -> Settings:
    """The settings of a run that is to go on. Any that names code to import must be among the changes."""
    file = user_path(out) / SETTINGS
    _check_is_run(file.parent)
    stored = read_settings(file)
    for name in sorted(stored.keys() - set().union(*changes)):
        if may_import(stored[name]):
            raise InvalidInput(
                f"In {file}, {name} may name code to import, and a stored run never chooses code to run. "
                f"If you trust it, add --config {command_line([str(file)])}, or in Python pass the settings."
            )
    return layered(stored, *changes)


def as_begun(out: str | os.PathLike[str], settings: Settings, preset: Settings) -> Settings:
    """The settings with which to resume. Presets improve, so where these only follow today's, a run that
    began under an earlier version keeps its own values.
    """
    if not (file := user_path(out) / SETTINGS).is_file():
        return settings
    stored, now, usual = read_settings(file), settings.to_dict(), preset.to_dict()
    names = now.keys() - set(FREE)
    if names <= stored.keys():
        return settings
    begun = layered(stored)
    kept = (name for name in names if now[name] == usual[name] and not may_import(stored.get(name)))
    changed = (name for name in kept if now[name] != begun.to_dict()[name])
    return replace(settings, **{name: getattr(begun, name) for name in changed})


def may_import(value: Any) -> bool:
    """Whether it holds `module:attribute`, a program, or a checkpoint with the option `network`."""
    if isinstance(value, Mapping):
        return may_import(list(value.items()))
    if isinstance(value, list | tuple):
        return any(map(may_import, value))
    return isinstance(value, str) and _CODE.search(plain(value)) is not None


def _check_is_run(folder: Path) -> None:
    if not (folder / SETTINGS).is_file():
        raise InvalidInput(f"There is no run to resume in {folder}: it has no {SETTINGS}.")


@contextmanager
def claim(folder: Path, resume: bool) -> Iterator[None]:
    """Hold a folder that is new or empty, or with `resume` one that has a run, against all other runs."""
    check_utf8(folder)  # for safetensors and TensorBoard
    if resume:
        _check_is_run(folder)
    with ExitStack() as held:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if not resume and visible_files(folder):
                advice = ", or go on with it by --resume" * (folder / SETTINGS).exists()
                raise InvalidInput(
                    f"{folder} is not empty, and a run is never overwritten. Choose a new folder{advice}."
                )
            held.enter_context(locked(folder, f"Another process is training in {folder}."))
        yield


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turn a full or forbidden disk into a plain complaint."""
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"Cannot write a run to {folder}: {error.strerror or error}.") from None


def write_settings(folder: Path, settings: Settings) -> None:
    write_whole(folder / SETTINGS, settings.to_toml().encode())


def write_versions(folder: Path, starts: list[dict[str, Any]]) -> None:
    write_whole(folder / VERSIONS, f"{json.dumps({'format': FORMAT, 'starts': starts}, indent=2)}\n".encode())


def versions() -> dict[str, str]:
    """What this process runs on."""
    own = {"seatview": seatview.__version__, "python": platform.python_version()}
    return own | {name: version(name) for name in _LIBRARIES} | {"platform": platform.platform()}
