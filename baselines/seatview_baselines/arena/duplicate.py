"""Duplicate play: the same deals under several seatings, in chunks that do not depend on the workers."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from seatview.core.game import Game
from seatview.core.policy import Player, Policy, PolicyFault, play_to_the_end, policy_stream, win_shares
from seatview.core.record import Array
from seatview.core.rng import derive
from seatview.core.tables import Tables
from seatview.errors import PolicyError

CHUNK = 256  # deals; the policies' random streams are per chunk, so another size gives other results

Seating = Sequence[Policy]
"""One policy for each side."""


@dataclass(frozen=True)
class Outcomes:
    """Both arrays are [deal, seating, side]."""

    wins: Array
    points: Array


def play_chunk(game: Game, seatings: Sequence[Seating], seed: int, deals: range) -> Outcomes:
    """Play these deals under each seating in turn."""
    tables, seats, sides = Tables(game, len(deals)), range(game.num_seats), game.num_sides
    wins, scores = np.empty((2, len(deals), len(seatings), sides))
    for number, seating in enumerate(seatings):
        tables.seed(derive(seed, "arena"), deals.start)  # apart from the deals of any environment's seed
        tables.begin(tables.rows)
        players = [Player(seating[seat % sides], game) for seat in seats]
        try:
            play_to_the_end(
                tables, players, [policy_stream(seed, deals.start, number, seat) for seat in seats]
            )
        except PolicyFault as fault:
            where = f"deals {deals[0]} to {deals[-1]}" if fault.row is None else f"deal {deals[fault.row]}"
            raise PolicyError(f"{fault} ({game}, seed {seed}, {where})") from fault.__cause__
        wins[:, number], scores[:, number] = win_shares(tables), tables.states["scores"][:, :sides]
    return Outcomes(wins, scores - (scores.sum(axis=2, keepdims=True) - scores) / (sides - 1))


def in_chunks(work: Callable[[range], Outcomes], deals: int, workers: int) -> Iterator[Outcomes]:
    """The outcomes of all chunks, in order, on this many threads."""
    chunks = (range(first, min(first + CHUNK, deals)) for first in range(0, deals, CHUNK))
    if workers == 1:
        yield from map(work, chunks)
        return
    pool = ThreadPoolExecutor(workers)
    pending: deque[Future[Outcomes]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(work, chunk))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
