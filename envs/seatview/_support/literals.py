"""The values in `name(option=value, ...)`: Python's literals, and any other text exactly as it was typed.

Text that cannot be read raises ValueError.
"""

import ast
import os
import re
import warnings
from contextlib import suppress
from typing import Any

_MAX_DEPTH = 50  # of brackets
_WORDS = {"true": True, "false": False, "none": None}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_NAME = r"[^\W\d][\w-]*"
_PYTHON_STRING = r"""[rRuUbB]{0,2}(?P<quote>'{3}|"{3}|'|")(?:\\.|[^\\])*?(?P=quote)"""
_UNESCAPED_STRING = "'[^']*'|\"[^\"]*\"|\u2018.*?\u2019|\u201c.*?\u201d"
# Quotes count only around a whole value, so that a bare path may hold an apostrophe.
_QUOTED = re.compile(rf"(?:{_PYTHON_STRING}|{_UNESCAPED_STRING})(?=\s*(?:[,:)\]}}]|\Z))", re.DOTALL)
_QUOTE_MARKS = "'\"\u2018\u2019\u201c\u201d"
_SINGLE_BACKSLASHES = re.compile(r"(?:\\\\)?(?:[^\\]|\\(?![\\'\"]))*")
_SIGN_OF_A_PATH = re.compile(r"^(?:[A-Za-z]:|\.\.?|~)\\|\.\w+$|\\(?![\\abfnrtv0-7xuUN'\"])")


def read_options(text: str) -> list[tuple[str, Any]]:
    """The pairs in `option=value, ...`."""
    pairs = []
    for item in _items(text):
        name, _, value = map(str.strip, item.partition("="))
        lacks_comma = re.search(rf"[\s;]{_NAME}\s*=", _outline(value))
        if lacks_comma or not re.fullmatch(_NAME, name):
            raise ValueError(item)
        pairs.append((name, read_value(value)))
    return pairs


def read_value(text: str) -> Any:
    """A number, True, False, None, a quoted string, a tuple, set or dict of values, or else the text."""
    text = text.strip()
    outline = _outline(text)
    if _QUOTED.fullmatch(text):
        return _unquoted(text)
    if not text or text[0] in _QUOTE_MARKS:
        raise ValueError(text)
    if re.fullmatch(r"[(\[{]_*[)\]}]", outline):
        return _collection(text)
    if re.fullmatch(r"[-+]?\s*\.?\d[\w.+-]*", text):
        with suppress(ValueError):  # such as a date
            return _literal(text)
    return _WORDS.get(text.lower(), text)


def write_value(value: Any) -> str:
    """The text that `read_value` reads as this value."""
    if not isinstance(value, str | os.PathLike):
        return str(value)
    text = str(value)
    if text.isidentifier() and text.lower() not in _WORDS:
        return text
    # With a prefix, an escape is never taken for part of a path.
    return repr(text) if _unquoted(repr(text)) == text else f"u{text!r}"


def _outline(text: str) -> str:
    """The text with `_` for each character in quotes or between brackets, so only its own commas show."""
    outline, awaited, previous = "", list[str](), "="
    while (place := len(outline)) < len(text):
        letter = text[place]
        if previous in "=,:([{" and (quoted := _QUOTED.match(text, place)):
            outline, previous = outline + "_" * len(quoted[0]), "_"
            continue
        if letter in _CLOSING.values() and (not awaited or awaited.pop() != letter):
            raise ValueError(text)
        outline += "_" if awaited else letter
        awaited += _CLOSING.get(letter, "")
        previous = previous if letter.isspace() else letter
        if len(awaited) > _MAX_DEPTH:
            break
    if awaited:
        raise ValueError(text)
    return outline


def _items(text: str) -> list[str]:
    """What stands between the commas. The last may have one after it."""
    items, start = [], 0
    for part in _outline(text).split(","):
        items.append(text[start : start + len(part)].strip())
        start += len(part) + 1
    return items if items[-1] else items[:-1]


def _collection(text: str) -> Any:
    inside = text[1:-1]
    items, outline = _items(inside), _outline(inside)
    if text[0] == "{" and (":" in outline or not items):
        return dict(map(_entry, items))
    values = tuple(map(read_value, items))
    if text[0] == "{":
        return set(values)
    return values[0] if text[0] == "(" and values and "," not in outline else values


def _entry(text: str) -> tuple[Any, Any]:
    """A key may hold a colon of its own, as in `{bots:Bot: 2}`."""
    outline = _outline(text)
    colon = re.search(r":\s", outline) or re.search(r":(?!.*:)", outline)
    if not colon:
        raise ValueError(text)
    return read_value(text[: colon.start()]), read_value(text[colon.end() :])


def _unquoted(text: str) -> Any:
    """Python's escapes apply, but not in a Windows path, where `\\n` begins a name."""
    inside = text[1:-1]
    is_path = "\\" in inside and _SINGLE_BACKSLASHES.fullmatch(inside) and _SIGN_OF_A_PATH.search(inside)
    if text[0] not in _QUOTE_MARKS:
        return _literal(text)
    if not is_path:
        with suppress(ValueError):
            return _literal(text)
    return inside


def _literal(text: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's own remarks, as on `1if` or a backslash
            return ast.literal_eval(text)
    except SyntaxError:
        raise ValueError(text) from None
