"""Small files, read as people save them and written whole."""

import codecs
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from seatview._support.naming import is_whole, printable, shown
from seatview.errors import InvalidInput

MAX_TEXT_FILE = 2**20  # bytes
_RETRY_PAUSES = 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6  # seconds


class FileInUse(PermissionError):
    """A file that could not be replaced, though its folder can be written to."""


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


def check_utf8(text: str | os.PathLike[str]) -> None:
    """Refuse a name that is bound for a library or a format which takes no other encoding."""
    try:
        os.fspath(text).encode()
    except UnicodeEncodeError:
        raise InvalidInput(f"Cannot use {printable(os.fspath(text))}: the name is not UTF-8.") from None


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file at one stroke, so that a crash leaves the one before."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        replace_file(draft, path)
    except BaseException:  # such as a full disk, or Ctrl-C
        with suppress(OSError):
            draft.unlink()
        raise


def replace_file(draft: Path, path: Path) -> None:
    """Windows refuses while a process has either file open, as a reader or a virus scanner briefly does."""
    for pause in _RETRY_PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    try:
        draft.replace(path)
    except PermissionError as error:
        cause = f"{path.name} is open in another program, or protected"
        raise FileInUse(error.errno, cause, str(path)) from error
