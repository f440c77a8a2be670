"""Every policy against every other, on the same duplicate deals."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from itertools import combinations, combinations_with_replacement, permutations, product
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support.console import Progress, progress_bar
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.policy import Policy
from seatview.errors import InvalidInput
from seatview_baselines.arena.duplicate import chunks_of, count_places
from seatview_baselines.arena.equity import check_equity
from seatview_baselines.arena.figures import further_figures
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.arena.tournaments.entrants import Entrant, enter
from seatview_baselines.arena.tournaments.folder import Folder, save_chunk, saved_chunk
from seatview_baselines.arena.tournaments.pairings import Fault, Pairing, Played, play_pair
from seatview_baselines.arena.tournaments.result import Tournament
from seatview_baselines.arena.tournaments.tally import tally, tally_cross_play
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
    all_in_equity: bool = False,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Tournament | Any:  # as in `evaluate`
    """Play every pair of `policies` as `evaluate` would, and rate them.

    A game for stakes is rated by points. A cooperative game gives a `CrossPlay` matrix, with self-play on
    its diagonal and no ratings. A policy that raises, exits or plays illegally ends only that pairing, and is
    listed in the result's `failures`.

    Args:
        game: A name, a spec or a loaded game.
        policies: A list of anything that `load` takes, or a dict of such by name.
        deals: How many deals for each pairing. With `match=True` a "deal" is a whole match.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They change only the times.
        executor: Plays in place of the threads.
        all_in_equity: Average each deal's points over the chance that came after its last decision. The
            estimate stays unbiased, and is less noisy. The game needs `expected_points`.
        out: A folder that keeps the work as it is done and gets the reports. The same call resumes from it.
            It takes one tournament at a time.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, seed, crew = load_game(game, **options), check_seed(seed), Workers(workers, executor)
    all_in_equity = check_equity(loaded, all_in_equity)
    deals, entrants = check_whole("deals", deals, 2, MAX_PAIRED_DEALS), enter(policies, loaded)
    pairs = _pairs(loaded, range(len(entrants)))
    if len(pairs) * deals > MAX_PAIRED_DEALS:
        raise InvalidInput(
            f"{len(pairs):,} pairings of {deals:,} deals are over the limit of {MAX_PAIRED_DEALS:,} in all."
        )
    pairings = [Pairing(one, other, np.zeros(deals), np.zeros(deals)) for one, other in pairs]
    for each in pairings:
        each.further = {name: np.zeros(deals) for name in further_figures(loaded, all_in_equity)}
    carried = [crew.carry(each.policy, each.given, loaded) for each in entrants]
    folder = None if out is None else Folder(out, loaded, seed, all_in_equity)
    with folder or nullcontext():
        with progress_bar(f"{len(entrants)} policies in {loaded}", progress) as report, crew:
            _play(loaded, seed, pairings, entrants, carried, crew, folder, report, all_in_equity)
        for each in pairings:
            each.alike = each.alike and is_same_policy(entrants[each.one].policy, entrants[each.other].policy)
        standings = (
            tally_cross_play(loaded, entrants, pairings, deals, seed)
            if loaded.traits.cooperative
            else tally(loaded, entrants, pairings, deals, seed, all_in_equity)
        )
        if folder:
            folder.save_reports(standings)
    return standings


def _pairs(game: Game, entrants: range) -> list[tuple[int, ...]]:
    """With more than two places, one A among Bs is another contest than one B among As."""
    ordered = count_places(game) > 2
    if game.traits.cooperative:
        return list(product(entrants, repeat=2) if ordered else combinations_with_replacement(entrants, 2))
    return list((permutations if ordered else combinations)(entrants, 2))


def _play(
    game: Game,
    seed: int,
    pairings: Sequence[Pairing],
    entrants: Sequence[Entrant],
    carried: Sequence[Policy],
    crew: Workers,
    folder: Folder | None,
    report: Progress,
    all_in_equity: bool,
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
                elif file and (saved := saved_chunk(file, len(span), list(each.further))):
                    each.add(span, saved)
                    done, resumed = done + len(span), resumed + len(span)
                else:
                    seated = carried[each.one], carried[each.other]
                    yield (each, span, file), partial(play_pair, game, *seated, seed, span, all_in_equity)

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
