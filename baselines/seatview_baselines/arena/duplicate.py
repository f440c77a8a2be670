"""Duplicate play: the same deals under several seatings, in chunks that do not depend on the workers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from seatview._support.console import Progress
from seatview.api.batch import MAX_THREADS
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy, play_to_the_end, policy_stream, win_shares
from seatview.engine.tables import Tables
from seatview.errors import PolicyError
from seatview.replays.replay import Replay
from seatview_baselines.arena.equity import expected_points
from seatview_baselines.arena.players import ArenaPlayer, SeatFault
from seatview_baselines.arena.recording import RecordedTables
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.arena.workers import Workers

MAX_DEALS = 100_000_000
CHUNK = 256  # deals; the policies' random streams are per chunk, so another size gives other results

Seating = Sequence[Policy]
"""One policy for each place. A place is a side, or in a cooperative game a seat."""


@dataclass(frozen=True)
class Outcomes:
    """The arrays are [deal, seating, side]."""

    wins: Array
    scores: Array
    last_rewards: Array
    alike: bool
    """Whether the seatings of each group left each deal in the very same state."""
    effort: Array
    """[seating, place]: the seconds that the policy took, and its moves."""
    replays: Sequence[Sequence[Replay]] = ()
    """[seating, deal], if they were asked for."""
    expected: Array | None = None
    """The scores with all-ins settled by equity, if they were asked for."""


@dataclass(frozen=True)
class Figures:
    """One figure of each kind for each deal."""

    wins: Array
    points: Array
    alike: bool


class DealFault(PolicyError):
    """A policy's fault, with its place."""

    seating: int
    side: int
    """The policy's place in the seating."""
    deal: int | None
    """None if `act_batch` failed on several deals together, and on none of them alone."""


def check_effort(deals: int, workers: int) -> tuple[int, int]:
    return check_whole("deals", deals, 1, MAX_DEALS), check_whole("workers", workers, 1, MAX_THREADS)


def count_places(game: Game) -> int:
    """How many policies a seating has."""
    return game.num_seats if game.traits.cooperative else game.num_sides


def play_duplicate(
    game: Game,
    seatings: Sequence[Seating],
    summarise: Callable[[Outcomes], tuple[Array, Array]],
    deals: int,
    seed: int,
    workers: Workers,
    report: Progress,
    tested: Sequence[tuple[int, ...]] = (),
    record: bool = False,
) -> Figures:
    """`play_deals`, for a `summarise` that gives wins and points."""

    def by_name(chunk: Outcomes) -> dict[str, Array]:
        return dict(zip(("wins", "points"), summarise(chunk), strict=True))

    figures, alike = play_deals(game, seatings, by_name, deals, seed, workers, report, tested, record)
    return Figures(figures["wins"], figures["points"], alike)


def play_deals(
    game: Game,
    seatings: Sequence[Seating],
    summarise: Callable[[Outcomes], Mapping[str, Array]],
    deals: int,
    seed: int,
    workers: Workers,
    report: Progress,
    tested: Sequence[tuple[int, ...]] = (),
    record: bool = False,
    all_in_equity: bool = False,
) -> tuple[dict[str, Array], bool]:
    """Play every deal under every seating. Return what `summarise` makes of each deal, and `Outcomes.alike`.

    `tested` lists, for each seating, the places of the policies under test; by default all places. Seatings
    with the same list are a group. Within a group the untested places get the same random streams, so that
    their luck cancels.
    """
    deals = check_whole("deals", deals, 1, MAX_DEALS)
    figures: defaultdict[str, Array] = defaultdict(lambda: np.empty(deals))
    alike = True
    play = partial(play_chunk, game, seatings, tested, seed, record=record, all_in_equity=all_in_equity)
    tasks = ((span, partial(play, span)) for span in chunks_of(deals))
    with workers:
        for span, chunk in workers.run(tasks):
            for name, values in summarise(chunk).items():
                figures[name][span.start : span.stop] = values
            alike &= chunk.alike
            report(span.stop / deals, f"{span.stop:,} deals")
    return dict(figures), alike


def chunks_of(deals: int) -> Iterator[range]:
    return (range(first, min(first + CHUNK, deals)) for first in range(0, deals, CHUNK))


def play_chunk(
    game: Game,
    seatings: Sequence[Seating],
    tested: Sequence[tuple[int, ...]],
    seed: int,
    deals: range,
    warm_up: bool = False,
    record: bool = False,
    all_in_equity: bool = False,
) -> Outcomes:
    """Play these deals under each seating in turn. `warm_up` keeps compiling out of the times."""
    tables, replays = (RecordedTables if record else Tables)(game, len(deals)), []
    seats, sides, places = range(game.num_seats), game.num_sides, count_places(game)
    wins, scores, last_rewards = np.empty((3, len(deals), len(seatings), sides))
    expected = np.empty_like(scores) if all_in_equity else None
    effort = np.zeros((len(seatings), places, 2))
    endings: defaultdict[tuple[int, ...], set[bytes]] = defaultdict(set)
    for number, seating in enumerate(seatings):
        tables.seed(derive(seed, "arena"), deals.start)  # apart from the deals of any environment's seed
        tables.begin(tables.rows)
        players = [ArenaPlayer(seating[seat % places], game, warm_up) for seat in seats]
        group = tested[number] if tested else tuple(range(places))
        streams = [
            policy_stream(seed, deals.start, number if seat % places in group else str(group), seat)
            for seat in seats
        ]
        try:
            play_to_the_end(tables, players, streams)
        except SeatFault as fault:
            deal = None if fault.row is None else deals[fault.row]
            where = f"deals {deals[0]} to {deals[-1]}" if deal is None else f"deal {deal}"
            error = DealFault(f"{fault} ({game}, seed {seed}, {where})")
            error.seating, error.side, error.deal = number, fault.seat % places, deal
            raise error from fault.__cause__
        for seat, player in enumerate(players):
            effort[number, seat % places] += player.seconds, player.moves
        wins[:, number], scores[:, number] = win_shares(tables), tables.states["scores"][:, :sides]
        last_rewards[:, number] = tables.states["rewards"][:, :sides]
        if expected is not None:
            expected[:, number] = expected_points(tables)
        endings[group].add(tables.states.view(np.uint8).tobytes())
        if isinstance(tables, RecordedTables):
            replays.append(tables.replays())
    alike = all(len(group) == 1 for group in endings.values())
    return Outcomes(wins, scores, last_rewards, alike, effort, replays, expected)


def one_against_all(policy: Policy, opponent: Policy, sides: int) -> list[Seating]:
    """Seating k has the policy in place k, and the opponent on all the others."""
    return [[policy if side == own else opponent for side in range(sides)] for own in range(sides)]


def step_between(one: Policy, other: Policy, alike: bool, seatings: int) -> float:
    """The `step` of their intervals. Two policies that played `alike` may still differ in other deals."""
    return 0.0 if alike and is_same_policy(one, other) else 1 / seatings


def own_figures(chunk: Outcomes) -> tuple[Array, Array]:
    """Under those seatings: the policy's share of the wins, and its lead in points, in each deal."""
    return np.trace(chunk.wins, axis1=1, axis2=2) / chunk.wins.shape[2], own_lead(chunk.scores)


def own_lead(figures: Array) -> Array:
    """From [deal, seating, side], with a policy on side k in seating k: its mean lead over the others."""
    sides = figures.shape[2]
    return (sides * np.trace(figures, axis1=1, axis2=2) - figures.sum(axis=(1, 2))) / (sides * (sides - 1))
