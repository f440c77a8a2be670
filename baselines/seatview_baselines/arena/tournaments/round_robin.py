"""Every policy against every other, on the same duplicate deals."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from itertools import combinations, combinations_with_replacement, permutations, product
from typing import Any

import numpy as np

from seatview._support.console import progress_bar
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike
from seatview.errors import InvalidInput
from seatview_baselines.arena.equity import check_equity
from seatview_baselines.arena.figures import further_figures
from seatview_baselines.arena.games import Contest
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.arena.seatings import count_places
from seatview_baselines.arena.terms import Terms, read_terms
from seatview_baselines.arena.tournaments.entrants import enter, enter_partner
from seatview_baselines.arena.tournaments.folder import Folder
from seatview_baselines.arena.tournaments.pairings import Pairing, pair_lineup
from seatview_baselines.arena.tournaments.result import Tournament
from seatview_baselines.arena.tournaments.schedule import Schedule
from seatview_baselines.arena.tournaments.tally import tally, tally_cross_play
from seatview_baselines.arena.workers import Workers

MAX_PAIRED_DEALS = 20_000_000  # the intervals need the outcome of every deal of every pairing in memory


def tournament(
    game: GameLike,
    policies: Iterable[Any] | Mapping[str, Any],
    deals: int = 2000,
    seed: int = 0,
    *,
    partner: Any = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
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
        partner: With it, every policy takes one seat of its side, each in turn, and the partner the rest. In
            a cooperative game it joins the matrix, whose column for it has each policy's score beside it.
        on_illegal: With "forfeit", a move that is illegal, late or never made loses only that game.
        timeout: The seconds that any policy has for a move.
        concurrency: How many requests to language models, or games with programs, go on at once.
        workers: Threads. They change only the times.
        executor: Plays in place of the threads.
        all_in_equity: Average each deal's points over the chance that came after its last decision. The
            estimate stays unbiased, and is less noisy. The game needs `expected_points`.
        out: A folder that keeps the work as it is done and gets the reports. The same call resumes from it.
            It takes one tournament at a time.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, terms = read_terms(game, options, Terms(partner, on_illegal, timeout, concurrency))
    seed, crew, all_in_equity = (
        check_seed(seed),
        Workers(workers, executor),
        check_equity(loaded, all_in_equity),
    )
    deals, entrants = check_whole("deals", deals, 2, MAX_PAIRED_DEALS), enter(policies, loaded)
    named = beside = None if terms.partner is None else enter_partner(terms.partner, loaded, entrants)
    if named and loaded.traits.cooperative:
        entrants, beside = entrants + [named] * all(each is not named for each in entrants), None
    pairs = _pairs(loaded, range(len(entrants)))
    if len(pairs) * deals > MAX_PAIRED_DEALS:
        raise InvalidInput(
            f"{len(pairs):,} pairings of {deals:,} deals are over the limit of {MAX_PAIRED_DEALS:,} in all."
        )
    pairings = [Pairing(one, other, np.zeros(deals), np.zeros(deals)) for one, other in pairs]
    for each in pairings:
        each.further = {name: np.zeros(deals) for name in further_figures(loaded, all_in_equity)}
    lineup = pair_lineup(loaded, beside is not None)
    shared = Contest(loaded, {}, lineup, seed, terms.on_illegal, terms.timeout, all_in_equity, warm_up=True)
    folder = None if out is None else Folder(out, loaded, seed, all_in_equity, terms, beside)
    with folder or nullcontext():
        with progress_bar(f"{len(entrants)} policies in {loaded}", progress) as report:
            Schedule(shared, pairings, entrants, beside, folder, report).play(crew, terms.concurrency)
        for each in pairings:
            each.alike = each.alike and is_same_policy(entrants[each.one].policy, entrants[each.other].policy)
        standings = (
            tally_cross_play(loaded, entrants, pairings, deals, seed, terms, named)
            if loaded.traits.cooperative
            else tally(loaded, entrants, pairings, deals, seed, all_in_equity, terms, named)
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
