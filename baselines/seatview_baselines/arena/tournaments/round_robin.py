"""Every policy against every other, on the same duplicate deals."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from itertools import combinations, permutations
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support.console import Progress, progress_bar
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.policy import Policy
from seatview.errors import InvalidInput
from seatview_baselines.arena.duplicate import chunks_of
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.arena.tournaments.entrants import Entrant, enter
from seatview_baselines.arena.tournaments.folder import Folder, save_chunk, saved_chunk
from seatview_baselines.arena.tournaments.pairings import Fault, Pairing, Played, play_pair
from seatview_baselines.arena.tournaments.result import Tournament
from seatview_baselines.arena.tournaments.tally import tally
from seatview_baselines.arena.workers import Workers

MAX_PAIRED_DEALS = 20_000_000  # the intervals need the outcome of every deal of every pairing in memory


def tournament(
    game: GameLike,
    policies: Iterable[Any] | Mapping[str, Any],
    deals: int = 2000,
    seed: int = 0,
    *,
    workers: int = 1,
    executor: Executor | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Tournament:
    """Play every pair of `policies`, a list or a dict by name, as `evaluate` would, and rate them.

    The folder `out` keeps the work as it is done and gets the reports; the same call then resumes from it.
    A folder takes one tournament at a time. A policy that raises, exits or plays illegally ends only that
    pairing, and is listed in the result's `failures`.
    Only the times depend on `workers` or `executor`. Further keywords are the game's options.
    """
    loaded, seed, crew = load_game(game, **options), check_seed(seed), Workers(workers, executor)
    loaded.require("zero_sum", "A tournament")
    deals, entrants = check_whole("deals", deals, 2, MAX_PAIRED_DEALS), enter(policies, loaded)
    # With more than two sides, one A among Bs is another contest than one B among As.
    pairs = list((combinations if loaded.num_sides == 2 else permutations)(range(len(entrants)), 2))
    if len(pairs) * deals > MAX_PAIRED_DEALS:
        raise InvalidInput(
            f"{len(pairs):,} pairings of {deals:,} deals are over the limit of {MAX_PAIRED_DEALS:,} in all."
        )
    pairings = [Pairing(one, other, np.zeros(deals), np.zeros(deals)) for one, other in pairs]
    carried = [crew.carry(each.policy, each.given, loaded) for each in entrants]
    folder = None if out is None else Folder(out, loaded, seed)
    with folder or nullcontext():
        with progress_bar(f"{len(entrants)} policies in {loaded}", progress) as report, crew:
            _play(loaded, seed, pairings, entrants, carried, crew, folder, report)
        for each in pairings:
            each.alike = each.alike and is_same_policy(entrants[each.one].policy, entrants[each.other].policy)
        standings = tally(loaded, entrants, pairings, deals, seed)
        if folder:
            folder.save_reports(standings)
    return standings


def _play(
    game: Game,
    seed: int,
    pairings: Sequence[Pairing],
    entrants: Sequence[Entrant],
    carried: Sequence[Policy],
    crew: Workers,
    folder: Folder | None,
    report: Progress,
) -> None:
    """Fill in the pairings, from the folder's saved chunks where it has them."""
    deals = len(pairings[0].wins)
    done = resumed = 0

    def tasks() -> Iterator[tuple[tuple[Pairing, range, Path | None], Callable[[], Played | Fault]]]:
        nonlocal done, resumed
        for span in chunks_of(deals):  # all pairings advance together, so that the time left can be estimated
            for each in pairings:
                file = folder.chunk_file(entrants[each.one], entrants[each.other], span) if folder else None
                if each.fault:
                    done += len(span)
                elif file and (saved := saved_chunk(file, len(span))):
                    each.add(span, saved)
                    done, resumed = done + len(span), resumed + len(span)
                else:
                    seated = carried[each.one], carried[each.other]
                    yield (each, span, file), partial(play_pair, game, *seated, seed, span)

    def show() -> None:
        saved = f", {resumed:,} of them from {folder.path}" if folder and resumed else ""
        report(done / (deals * len(pairings)), f"{done:,} deals{saved}")

    for (pairing, span, file), result in crew.run(tasks(), in_order=False):
        if file and isinstance(result, Played):
            save_chunk(file, result)
        pairing.add(span, result)
        done += len(span)
        show()
    show()
