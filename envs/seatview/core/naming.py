"""Names as people type them: `Liars-Dice(dice=1, ones=plain)`. The text is parsed, never evaluated."""

import ast
import difflib
import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from seatview.errors import InvalidInput

MAX_TEXT = 1000  # far beyond any real name, and short enough for Python's parser to stay shallow

_CALL = re.compile(r"([^()]*)(?:\((.*)\))?", re.DOTALL)
_WORDS = {"true": True, "false": False, "none": None}
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def plain(name: str) -> str:
    """A name in lower case, with `_` for every dash or space."""
    return re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", name).strip().lower())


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


def unknown(kind: str, name: Any, known: Iterable[str]) -> InvalidInput:
    """The error for a name that is not among the known ones."""
    names = list(known)
    close = difflib.get_close_matches(plain(str(name)[:MAX_TEXT]), names, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none."
    return InvalidInput(f"Unknown {kind} {shown(name)}.{guess} {choices}")


def parse_call(text: str) -> tuple[str, dict[str, Any]]:
    """Split `name(option=value, ...)` into the name as typed and its options."""
    if len(text) > MAX_TEXT:
        raise InvalidInput(f"A name with its options has at most {MAX_TEXT} characters, not {len(text)}.")
    problem = InvalidInput(f"Cannot read {shown(text)}. Write it as name or name(option=value, ...).")
    found = _CALL.fullmatch(text.strip())
    if not found:
        raise problem
    # A dash inside a word is part of the word, as in `on-sink=flag`.
    arguments = re.sub(r"(?<=[A-Za-z]{2})-(?=[A-Za-z])", "_", (found[2] or "").translate(_STRAIGHT_QUOTES))
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's own remarks, as on `1if` or a backslash
            call = ast.parse(f"f({arguments})", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args:
            raise problem
        pairs = [(keyword.arg or "", _value(keyword.value)) for keyword in call.keywords]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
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
    """The inverse of `parse_call`."""
    listed = ", ".join(f"{option}={value}" for option, value in options.items())
    return f"{name}({listed})" if listed else name


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Name):
        return _WORDS.get(node.id.lower(), node.id)
    if isinstance(node, ast.Tuple | ast.List):
        return tuple(map(_value, node.elts))
    if isinstance(node, ast.Dict) and all(node.keys):
        return {_value(key): _value(value) for key, value in zip(node.keys, node.values, strict=True) if key}
    return ast.literal_eval(node)
