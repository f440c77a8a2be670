"""CSV in which a name stays text, whatever it begins with."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from seatview._support.naming import printable

_NOT_TEXT = tuple("=+-@0123456789")  # a spreadsheet reads a formula, a number or a date


def sheet(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in (header, *rows)
    )
    return text.getvalue()


def _as_text(name: str) -> str:
    """An apostrophe marks text. In many countries a spreadsheet starts a new cell at a semicolon too."""
    return ";".join(
        f"'{part}" if unicodedata.normalize("NFKC", part).lstrip(' "').startswith(_NOT_TEXT) else part
        for part in printable(name).split(";")
    )
