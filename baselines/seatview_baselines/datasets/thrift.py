"""Thrift's compact protocol, in which Parquet describes its pages and columns."""

from typing import Any

_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12
_LONG_LIST = 15  # from this length on, it does not fit in the first byte


class Long(int):
    """A field of 64 bits. A plain int has 32."""


def varint(number: int) -> bytes:
    """Seven bits to a byte, lowest first."""
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    digits.append(number)
    return bytes(digits)


def struct(fields: dict[int, Any]) -> bytes:
    """By rising number, in steps of at most 15. A value is an int, a str, a struct or a list of these."""
    parts, last = [], 0
    for number, value in fields.items():
        kind, content = _typed(value)
        parts += [bytes([(number - last) << 4 | kind]), content]
        last = number
    return b"".join([*parts, b"\0"])


def _typed(value: Any) -> tuple[int, bytes]:
    if isinstance(value, int):
        return _I64 if isinstance(value, Long) else _I32, varint(value << 1 ^ value >> 63)
    if isinstance(value, str):
        return _BINARY, varint(len(text := value.encode())) + text
    if isinstance(value, bytes):
        return _STRUCT, value
    kinds, contents = zip(*map(_typed, value), strict=True)
    head = bytes([min(len(value), _LONG_LIST) << 4 | kinds[0]])
    return _LIST, b"".join([head, varint(len(value)) if len(value) >= _LONG_LIST else b"", *contents])
