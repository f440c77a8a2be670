"""The ways in which a seat can have played a skeleton. A list of them is a range in one shared array."""

from seatview.core import Array, Medium, Record, bit, count, kernel, members


class Fit(Record):
    sequence: Medium
    state: Medium  # in which the seat makes its next try
    tried: Medium


@kernel
def sequence_of(fit: Fit, cell: int) -> int:
    """The sequence that tries this cell next."""
    return fit.state + count(~fit.tried & (bit(cell) - 1))


@kernel
def add_failures(sequences: Array, fits: Array, first: int, stop: int, stones: int, end: int) -> int:
    """Write at `end` each way for a list to fail on one more of these stones, and return the new end."""
    for place in range(first, stop):
        source: Fit = fits[place]
        for cell in members(stones & ~source.tried):
            fit: Fit = fits[end]
            fit.sequence, fit.tried = sequence_of(source, cell), source.tried | bit(cell)
            fit.state = sequences[fit.sequence].if_found
            end += 1
    return end


@kernel
def credit(sequences: Array, fits: Array, first: int, stop: int, value: float) -> None:
    """Add to the value of each sequence in a list."""
    if value:
        for place in range(first, stop):
            sequences[fits[place].sequence].value += value
