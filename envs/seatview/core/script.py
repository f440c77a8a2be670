"""Chance by script: how a game tree decides the draws of a game's own `deal` and `step`.

A draw is known by its name, which follows from its stream and its place in it. The script lists the outcome
of each draw so far. The first draw that it does not list is the next chance node. From there on the kernel
runs to its end on random draws, and what it leaves is thrown away.
"""

from seatview._compiler.jit import inline_kernel, kernel
from seatview._compiler.memory import at_address
from seatview._compiler.record import Large, Record

FORGOTTEN = -1  # the outcome of a draw that differs among paths which have been merged

# Why a game's chance cannot be listed.
LISTABLE, FRACTION, REDRAWN, FORGOTTEN_DRAW, OWN_STREAM = range(5)


class Draw(Record):
    name: Large
    limit: Large
    outcome: Large


DRAW_WORDS = len(Draw.members)  # Python holds draws as int64, end to end
_DRAW_SIZE = Draw.dtype.itemsize


class Script(Record):
    draws: Large  # the address of an array of Draw
    length: Large
    cursor: Large  # where the next draw most likely stands
    offset: Large  # of every stream, so that a kernel which reads a stream's position gives itself away
    next_name: Large
    next_limit: Large  # 0 until the script runs out
    fault: Large


@inline_kernel
def _draw_at(script: Script, index: int) -> Draw:
    return at_address(Draw, script.draws + index * _DRAW_SIZE)


@kernel
def scripted_draw(script: Script, name: int, limit: int, at_random: int) -> int:
    """The outcome that the script gives this draw, or `at_random` if it gives none."""
    if limit < 2:
        return at_random
    for _ in range(script.length):
        draw = _draw_at(script, script.cursor)
        script.cursor = (script.cursor + 1) % script.length
        if draw.name == name:
            if draw.outcome != FORGOTTEN and draw.limit == limit:
                return draw.outcome
            refuse(script, FORGOTTEN_DRAW if draw.outcome == FORGOTTEN else REDRAWN)
            return at_random
    if not script.next_limit:
        script.next_name, script.next_limit = name, limit
    return at_random


@kernel
def refuse(script: Script, fault: int) -> None:
    """Note why the game's chance cannot be listed, unless the script has run out before."""
    if not script.next_limit and not script.fault:
        script.fault = fault
