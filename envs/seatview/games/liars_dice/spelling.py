"""Moves of liar's dice as people say them: `call` and `dudo`, `4 2s` and `four twos`."""

import re

from seatview.core import contract

_CALLS = ("call", "callliar", "dudo")
_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen")
_TENS = (tens + unit for tens in ("twenty", "thirty") for unit in ("", *_UNITS))
_NUMBERS = {word: str(number) for number, word in enumerate((*_UNITS, *_TEENS, "nineteen", *_TENS), 1)}
_FACES = {word: _NUMBERS[word] for word in _UNITS} | {"ace": "1"}

# Two numbers in digits need a sign or a space between them, so that `42s` is no bid.
_BID = re.compile(
    rf"(?:bid)?([0-9]+(?![0-9])|{'|'.join(_NUMBERS)})[x ]?([0-9]|{'|'.join(_FACES)})(?:['\u2019]?e?s)?"
)


def tidy(text: str) -> str:
    """Reads each of those as `liar` or `bid 4x2`, and a multiplication sign or a star as the `x`."""
    typed = re.sub(r"[*\u00d7\u2715\u2716]", "x", contract.tidy(text)).removesuffix("!")
    if bid := _BID.fullmatch(typed.replace("ty-", "ty")):
        quantity, face = bid.groups()
        return f"bid{_NUMBERS.get(quantity, quantity)}x{_FACES.get(face, face)}"
    return "liar" if typed in _CALLS else typed
