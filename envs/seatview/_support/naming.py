"""Names as people type them: `Liars-Dice(dice=1, ones=plain)`. The text is parsed, never evaluated."""

import difflib
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from seatview._support.literals import read_options, write_value
from seatview.errors import InvalidInput

MAX_TEXT = 1000  # far beyond any real name

_IMPORT = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*")
_CALL = re.compile(r"([^()]*)(?:\((.*)\))?", re.DOTALL)


def plain(name: str) -> str:
    """A name in lower case, with `_` for every dash or space."""
    return re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", name).strip().lower())


def is_import(name: str) -> bool:
    """Whether it has the form `module:attribute`."""
    return bool(_IMPORT.fullmatch(name))


def printable(text: str) -> str:
    """With control characters spelt out, so that a name can neither steer a terminal nor break a line."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def shown(value: Any) -> str:
    """A value for an error message: on one line, and cut short if it is long."""
    huge = isinstance(value, int) and value.bit_length() > 200
    try:
        text = "a huge number" if huge else " ".join(repr(value).split())
    except (ValueError, RecursionError):  # it holds a huge number, or is nested too deeply
        text = f"a huge {type(value).__name__}"
    return text if len(text) <= 60 else f"{text[:57]}..."


def command_line(words: Iterable[str]) -> str:
    """A command to paste into this system's shell. That of Windows knows only double quotes."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w./\\:-]+", word) else _double_quoted(word) for word in words)


def _double_quoted(word: str) -> str:
    """Backslashes are special only before a quote, the closing one included."""
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def describe_failure(error: BaseException) -> str:
    """What went wrong in a user's code, for a message: its type, and what it says."""
    if isinstance(error, SystemExit):
        return f"SystemExit: it called exit({'' if error.code is None else repr(error.code)})"
    return f"{type(error).__name__}: {error}"


def unknown(kind: str, name: Any, known: Iterable[str]) -> InvalidInput:
    """The error for a name that is not among the known ones."""
    names = list(known)
    close = difflib.get_close_matches(plain(str(name)[:MAX_TEXT]), names, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none."
    return InvalidInput(f"Unknown {kind} {shown(name)}.{guess} {choices}")


def parse_call(text: str) -> tuple[str, dict[str, Any]]:
    """Split `name(option=value, ...)` into the name and its options. No text in a value is changed."""
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"A name with its options has at most {MAX_TEXT} characters, not {len(text)}.")
    problem = InvalidInput(f"Cannot read {shown(text)}. Write it as name or name(option=value, ...).")
    found = _CALL.fullmatch(text.strip())
    if not found:
        raise problem
    try:
        pairs = read_options(found[2] or "")
    except (ValueError, TypeError):  # the latter for a dict as a key
        raise problem from None
    return found[1].rstrip(), merge_options(pairs)


def merge_options(*sources: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Options under their plain names. One that is given twice must have the same value both times."""
    merged: dict[str, Any] = {}
    for source in sources:
        for name, value in source:
            earlier = merged.setdefault(plain(name), value)
            if earlier is not value and _listed(earlier) != _listed(value):
                raise InvalidInput(f"{name} is given twice, as {shown(earlier)} and as {shown(value)}.")
    return merged


def _listed(value: Any) -> Any:
    """Lists, tuples and arrays alike, so that two values compare as a whole."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(_listed, value)) if isinstance(value, list | tuple) else value


def format_call(name: str, options: Mapping[str, Any]) -> str:
    """The inverse of `parse_call`. The word `none` stays bare: an option that has it reads None as it."""
    listed = ", ".join(
        f"{option}={value if isinstance(value, str) and value == 'none' else write_value(value)}"
        for option, value in options.items()
    )
    return f"{name}({listed})" if listed else name


def is_whole(value: Any) -> bool:
    """Whether this is a Python or NumPy integer. Bools are not."""
    return isinstance(value, Integral) and not isinstance(value, bool)
