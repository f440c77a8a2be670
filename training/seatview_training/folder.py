"""A run's folder: who may write in it, and what it says about how the run was made."""

import json
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import filelock

import seatview
from seatview.core.files import user_path, write_whole
from seatview.errors import InvalidInput
from seatview_training.settings import Settings, read_settings

FORMAT = 1
SETTINGS = "settings.toml"
VERSIONS = "versions.json"
RESUME = "resume.safetensors"
_LOCK = ".lock"
_LIBRARIES = "torch", "numpy", "numba", "gymnasium", "pettingzoo"


def stored_settings(out: str | os.PathLike[str]) -> dict[str, Any]:
    """The settings of a run that is to go on."""
    folder = user_path(out)
    _check_is_run(folder)
    return read_settings(folder / SETTINGS)


def _check_is_run(folder: Path) -> None:
    if not (folder / SETTINGS).is_file():
        raise InvalidInput(f"There is no run to resume in {folder}: it has no {SETTINGS}.")


@contextmanager
def claim(folder: Path, resume: bool) -> Iterator[None]:
    """Hold a folder that is new or empty, or with `resume` one that has a run, against all other runs."""
    if resume:
        _check_is_run(folder)
    lock = filelock.FileLock(folder / _LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not resume and any(not file.name.startswith(".") for file in folder.iterdir()):
            advice = ", or go on with it by --resume" * (folder / SETTINGS).exists()
            raise InvalidInput(
                f"{folder} is not empty, and a run is never overwritten. Choose a new folder{advice}."
            )
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InvalidInput(f"Another process is training in {folder}.") from None
    try:
        yield
    finally:
        lock.release()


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
