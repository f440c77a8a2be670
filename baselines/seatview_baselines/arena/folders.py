"""A folder for saved work, which one process at a time may hold."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from seatview._support.files import read_text, save_file, user_path
from seatview.errors import InvalidInput
from seatview_baselines._folders import locked, visible_files


class HeldFolder:
    """Entering it makes the folder or checks it, and holds it against all others.

    Args:
        path: The folder.
        work: What it is for, such as "tournament". The file of that name and `.json` describes it.
    """

    def __init__(self, path: str | os.PathLike[str], work: str) -> None:
        self.path, self._work = user_path(path), work
        self._description = self.path / f"{work}.json"
        self._held = ExitStack()

    def __enter__(self) -> Self:
        try:
            if self.path.exists():
                names = {each.name for each in visible_files(self.path)}
                if names and self._description.name not in names:
                    raise InvalidInput(
                        f"{self.path} holds other files, and no {self._work}. Choose a new folder."
                    )
            self.path.mkdir(parents=True, exist_ok=True)
            busy = f"Another {self._work} is running in {self.path}. Wait for it, or choose a new folder."
            with ExitStack() as on_failure:
                on_failure.enter_context(locked(self.path, busy))
                self._prepare()
                self._held = on_failure.pop_all()
        except OSError as error:
            raise InvalidInput(f"Cannot keep a {self._work} in {self.path}: {error.strerror}.") from None
        return self

    def __exit__(self, *error: object) -> None:
        self._held.close()

    def _prepare(self) -> None:
        """Write the description, or check the one that is there."""
        raise NotImplementedError


def write_text(file: Path, text: str) -> None:
    """`save_file`, in UTF-8 and with a line end after the last line."""
    save_file(file, (text.removesuffix("\n") + "\n").encode())


def read_object(file: Path) -> dict[str, Any]:
    text = read_text(file)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict):
        raise InvalidInput(f"{file} is damaged: it holds no JSON object.")
    return stored
