"""What the folders of checkpoints, solutions, contests, runs and studies have in common."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from seatview._support.files import check_format, read_text
from seatview.errors import InvalidInput


@contextmanager
def locked(folder: Path, refusal: str) -> Iterator[None]:
    """Hold a folder that exists, or raise `refusal` if it is held already. A crash frees it."""
    lock = filelock.FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise InvalidInput(refusal) from None
    try:
        yield
    finally:
        lock.release()


def visible_files(folder: Path) -> list[Path]:
    """A folder without any counts as empty, since a lock or a file manager leaves hidden ones behind."""
    return [file for file in folder.iterdir() if not file.name.startswith(".")]


def read_versioned(
    file: Path, title: str, newest: int, damaged: Callable[[Path, str], InvalidInput]
) -> dict[str, Any]:
    """The JSON object that describes a folder, if its format is known.

    Args:
        file: The JSON file in the folder.
        title: What errors call the folder.
        newest: The latest format that this version reads.
        damaged: (folder, cause) Makes the error for a file that is not JSON.
    """
    text = read_text(file)
    try:
        description = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(file.parent, f"{file.name} cannot be read as JSON ({error})") from None
    check_format(title, description.get("format") if isinstance(description, dict) else None, newest)
    return description
