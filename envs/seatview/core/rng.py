"""Seeded random streams for kernels (SplitMix64), and the one-way derivation of their seeds."""

import hashlib
import secrets
from typing import Any

import numpy as np

from seatview._compiler.jit import kernel
from seatview._compiler.memory import at_address
from seatview._compiler.record import Array, Large, Record
from seatview._support.naming import shown
from seatview.core.bits import count, lowest
from seatview.core.script import FRACTION, Script, refuse, scripted_draw
from seatview.errors import InvalidInput

MAX_SEED_BITS = 512
_QUICK_LIMIT = 2**16
_GOLDEN = np.int64(-0x61C8864680B583EB)  # 2**64 over the golden ratio, as a signed step


class Rng(Record):
    """A random stream for kernels (SplitMix64), from which `below`, `pick` and `shuffle` draw.

    The rules get theirs from `stream`, and `sample_world` is given one. A game leaves its members alone.
    """

    position: Large
    script: Large  # the address of the Script that decides this stream's draws, or 0


def derive(seed: int, *purpose: str | int) -> int:
    """A 63-bit seed for one purpose. It is a cryptographic hash, so `seed` cannot be read back from it."""
    text = "/".join([f"{seed:x}", *map(str, purpose)])
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def check_seed(seed: Any) -> int:
    """The seed as a Python int. `None` asks for one from the operating system."""
    if seed is None:
        return secrets.randbits(63)
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise InvalidInput(f"A seed is a whole number of 0 or more, not {shown(seed)}.")
    if int(seed).bit_length() > MAX_SEED_BITS:
        raise InvalidInput(f"A seed has at most {MAX_SEED_BITS} bits, not {int(seed).bit_length():,}.")
    return int(seed)


def draw_keys(rng: np.random.Generator, rows: int) -> Array:
    """One kernel seed per row, so that no row's randomness depends on what the other rows hold."""
    if not isinstance(rng, np.random.Generator):
        raise InvalidInput(
            f"rng must be a NumPy Generator, such as np.random.default_rng(0), not {shown(rng)}."
        )
    return rng.integers(1 << 63, size=rows)


@kernel
def _scramble(value: int) -> int:
    z = np.uint64(value)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def _stride(value: int, steps: int) -> int:
    # Unsigned, because the compiler may assume that signed arithmetic never wraps.
    return np.int64(np.uint64(value) + np.uint64(steps) * np.uint64(_GOLDEN))  # type: ignore[return-value]


@kernel
def mix(key: int, part: int) -> int:
    """A new key from a key and one more part."""
    return _scramble(_stride(_scramble(key), part + 1))


@kernel
def follow_script(rng: Rng, address: int, name: int) -> None:
    """Make a blank stream take its draws from the script at this address, which knows them by `name`."""
    rng.script, rng.position = address, _stride(name, at_address(Script, address).offset)


@kernel
def _next_bits(rng: Rng) -> int:
    rng.position = _stride(rng.position, 1)
    return _scramble(rng.position)


@kernel
def random_key(rng: Rng) -> int:
    """64 random bits."""
    if rng.script:
        refuse(at_address(Script, rng.script), FRACTION)
    return _next_bits(rng)


@kernel
def skip(rng: Rng, draws: int) -> None:
    """Go on as if this many keys had been drawn."""
    rng.position = _stride(rng.position, draws)


@kernel
def below(rng: Rng, limit: int) -> int:
    """A random whole number from 0 to `limit - 1`. Each probability is right to 2**-47.

    Args:
        rng: The stream to draw from.
        limit: How many outcomes there are.
    """
    bits = _next_bits(rng)
    if rng.script or limit > _QUICK_LIMIT:
        return _below_slowly(rng, limit, bits)
    return ((bits & (2**47 - 1)) * limit) >> 47


@kernel
def _below_slowly(rng: Rng, limit: int, bits: int) -> int:
    at_random = (bits & (2**63 - 1)) % max(limit, 1)
    if not rng.script:
        return at_random
    script = at_address(Script, rng.script)
    return scripted_draw(script, _stride(rng.position, -script.offset), limit, at_random)


@kernel
def digits(rng: Rng, limit: int, base: int, used: int) -> int:
    """`below(rng, limit)`, to be read as digits. It rolls several dice with one draw.

    Args:
        rng: The stream to draw from.
        limit: A power of `base`.
        base: The outcomes of one digit, such as 6 for a die.
        used: How many of the last digits the caller reads. A game tree branches on these, and on no other.
    """
    if not rng.script:
        return below(rng, limit)
    number, place = 0, 1
    for _ in range(used):
        number += below(rng, base) * place
        place *= base
    return number


@kernel
def uniform(rng: Rng) -> float:
    """A random number from 0 up to, but not including, 1. A game whose rules draw one has no tree.

    Args:
        rng: The stream to draw from.
    """
    return (random_key(rng) & (2**53 - 1)) * 2.0**-53


@kernel
def shuffle(rng: Rng, items: Array, length: int) -> None:
    """Put the start of an array in random order.

    Args:
        rng: The stream to draw from.
        items: It is changed in place.
        length: How many of its items take part.
    """
    for last in range(length - 1, 0, -1):
        other = below(rng, last + 1)
        items[last], items[other] = items[other], items[last]


@kernel
def pick(rng: Rng, bits: int) -> int:
    """A random item of a set.

    Args:
        rng: The stream to draw from.
        bits: The set, which must not be empty.
    """
    for _ in range(below(rng, count(bits))):
        bits &= bits - 1
    return lowest(bits)
