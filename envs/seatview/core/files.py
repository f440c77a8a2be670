"""Small files, read as people save them and written whole."""

import codecs
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from seatview.core.naming import shown
from seatview.core.options import is_whole
from seatview.errors import InvalidInput

MAX_TEXT_FILE = 2**20  # bytes


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as it was typed. A leading `~` is the home folder, which no shell expands in `--out=~/run`."""
    return Path(os.path.expanduser(path))


def read_text(path: Path, limit: int = MAX_TEXT_FILE) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with any line ends."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > limit:
        raise InvalidInput(f"{path} is over the limit of {limit:,} bytes.")
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_format(what: str, version: Any, newest: int) -> None:
    """Refuse a stored format version that this release cannot read."""
    if not is_whole(version) or version < 1:
        raise InvalidInput(f"{what} is damaged: it has no format version.")
    if version > newest:
        raise InvalidInput(f"{what} has format {shown(version)}, which needs a newer seatview.")


def save_file(path: Path, content: bytes) -> None:
    """`write_whole`, for a path that a user gave."""
    check_savable(path)
    try:
        write_whole(path, content)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None


def check_savable(path: Path) -> None:
    """Refuse a path before the work that is to be saved there, and not after it."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise InvalidInput(f"Cannot write {path}: it is a folder or a device, not a file.")
    if not os.path.isdir(path.parent):
        raise InvalidInput(f"Cannot write {path}: there is no folder {path.parent}.")
    if not os.access(path.parent, os.W_OK):
        raise InvalidInput(f"Cannot write {path}: its folder is read-only.")


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file at one stroke, so that a crash leaves the one before."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:  # such as a full disk, or Ctrl-C
        with suppress(OSError):
            draft.unlink()
        raise
