"""Duplicate play: the same deals under several seatings, in chunks that do not depend on the workers."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from seatview.api.batch import MAX_THREADS
from seatview.console import Progress
from seatview.core.game import Game
from seatview.core.options import check_whole
from seatview.core.policy import Player, Policy, PolicyFault, play_to_the_end, policy_stream, win_shares
from seatview.core.record import Array
from seatview.core.rng import derive
from seatview.core.tables import Tables
from seatview.errors import PolicyError

MAX_DEALS = 100_000_000
CHUNK = 256  # deals; the policies' random streams are per chunk, so another size gives other results

Seating = Sequence[Policy]
"""One policy for each side."""


@dataclass(frozen=True)
class Outcomes:
    """The arrays are [deal, seating, side]."""

    wins: Array
    scores: Array
    last_rewards: Array
    alike: bool
    """Whether the seatings of each group left each deal in the very same state."""


@dataclass(frozen=True)
class Figures:
    """One figure of each kind for each deal."""

    wins: Array
    points: Array
    alike: bool


def check_effort(deals: int, workers: int) -> tuple[int, int]:
    return check_whole("deals", deals, 1, MAX_DEALS), check_whole("workers", workers, 1, MAX_THREADS)


def play_duplicate(
    game: Game,
    seatings: Sequence[Seating],
    summarise: Callable[[Outcomes], tuple[Array, Array]],
    deals: int,
    seed: int,
    workers: int,
    report: Progress,
    tested: Sequence[tuple[int, ...]] = (),
) -> Figures:
    """Play every deal under every seating, and keep only what `summarise` makes of each deal.

    `tested` lists, for each seating, the sides of the policies under test; by default all sides. Seatings
    with the same list are a group, within which the other sides get the same random streams.
    """
    deals, workers = check_effort(deals, workers)
    wins, points = np.empty((2, deals))
    done, alike = 0, True
    for chunk in in_chunks(partial(play_chunk, game, seatings, tested, seed), deals, workers):
        span = slice(done, done := done + len(chunk.wins))
        wins[span], points[span] = summarise(chunk)
        alike &= chunk.alike
        report(done / deals, f"{done:,} deals")
    return Figures(wins, points, alike)


def play_chunk(
    game: Game, seatings: Sequence[Seating], tested: Sequence[tuple[int, ...]], seed: int, deals: range
) -> Outcomes:
    """Play these deals under each seating in turn."""
    tables, seats, sides = Tables(game, len(deals)), range(game.num_seats), game.num_sides
    wins, scores, last_rewards = np.empty((3, len(deals), len(seatings), sides))
    endings: defaultdict[tuple[int, ...], set[bytes]] = defaultdict(set)
    for number, seating in enumerate(seatings):
        tables.seed(derive(seed, "arena"), deals.start)  # apart from the deals of any environment's seed
        tables.begin(tables.rows)
        players = [Player(seating[seat % sides], game) for seat in seats]
        group = tested[number] if tested else tuple(range(sides))
        streams = [
            policy_stream(seed, deals.start, number if seat % sides in group else str(group), seat)
            for seat in seats
        ]
        try:
            play_to_the_end(tables, players, streams)
        except PolicyFault as fault:
            where = f"deals {deals[0]} to {deals[-1]}" if fault.row is None else f"deal {deals[fault.row]}"
            raise PolicyError(f"{fault} ({game}, seed {seed}, {where})") from fault.__cause__
        wins[:, number], scores[:, number] = win_shares(tables), tables.states["scores"][:, :sides]
        last_rewards[:, number] = tables.states["rewards"][:, :sides]
        endings[group].add(tables.states.view(np.uint8).tobytes())
    return Outcomes(wins, scores, last_rewards, alike=all(len(group) == 1 for group in endings.values()))


def own_lead(figures: Array) -> Array:
    """From [deal, seating, side], with a policy on side k in seating k: its mean lead over the others."""
    sides = figures.shape[2]
    return (sides * np.trace(figures, axis1=1, axis2=2) - figures.sum(axis=(1, 2))) / (sides * (sides - 1))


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
