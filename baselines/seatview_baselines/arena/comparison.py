"""Two versions of a bot on the same deals: an experiment on one decision."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from itertools import permutations
from typing import Any

import numpy as np

from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.policy import Policy, policy_name
from seatview_baselines.arena.cooperation import CooperativeReport, score_interval, score_range
from seatview_baselines.arena.differences import (
    Comparison,
    CooperativeComparison,
    Difference,
    StakesComparison,
)
from seatview_baselines.arena.duplicate import (
    Outcomes,
    Seating,
    one_against_all,
    own_lead,
    play_deals,
    step_between,
)
from seatview_baselines.arena.equity import check_equity
from seatview_baselines.arena.figures import own_points
from seatview_baselines.arena.report import Report, widest_lead
from seatview_baselines.arena.stakes import in_milli_stakes, is_for_stakes, stakes_fields
from seatview_baselines.arena.workers import Workers
from seatview_baselines.loading import load

_SIXTIETHS = 60  # every share of a tied win is a whole number of these, so equal play cancels exactly

_Design = tuple[Sequence[Seating], Sequence[tuple[int, ...]], Callable[[Outcomes], dict[str, Array]]]
"""The `seatings`, `tested` and `summarise` of `play_deals`."""


def compare(
    game: GameLike,
    a: Any,
    b: Any,
    others: Any = None,
    deals: int = 2000,
    seed: int = 0,
    *,
    workers: int = 1,
    executor: Executor | None = None,
    all_in_equity: bool = False,
    progress: bool = False,
    **options: Any,
) -> Comparison | Any:  # as in `evaluate`
    """Seat `a` and `b` at one table in every way, on the same deals, and report how much better `a` does.

    In a cooperative game one table has one score, so each plays the deals at a table of its own, and the
    result is a `CooperativeComparison`. A game for stakes gives a `StakesComparison`.

    Args:
        game: A name, a spec or a loaded game.
        a: Anything that `load` takes.
        b: The same.
        others: Fills the remaining sides; by default `b` does. In a cooperative game `a` and `b` each take
            every seat in turn beside it, and by default each plays with copies of itself.
        deals: How many deals, each played under every seating. With `match=True` a "deal" is a whole match.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They do not change the result.
        executor: Plays in place of the threads, with the same result.
        all_in_equity: Average each deal's points over the chance that came after its last decision. The
            estimate stays unbiased, and is less noisy. The game needs `expected_points`.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, seed = load_game(game, **options), check_seed(seed)
    all_in_equity = check_equity(loaded, all_in_equity)
    one, two = load(a, loaded), load(b, loaded)
    rest = None if others is None else load(others, loaded)
    crew = Workers(workers, executor)
    first, second = crew.carry(one, a, loaded), crew.carry(two, b, loaded)
    filler = None if rest is None else crew.carry(rest, others, loaded)
    design = _at_two_tables if loaded.traits.cooperative else _at_one_table
    seatings, tested, summarise = design(loaded, first, second, filler)

    with progress_bar(f"{policy_name(one)} beside {policy_name(two)}", progress) as report:
        figures, alike = play_deals(
            loaded, seatings, summarise, deals, seed, crew, report, tested, all_in_equity=all_in_equity
        )

    step, size = step_between(one, two, alike, len(seatings)), (len(figures["points"]), len(seatings), seed)
    fields: dict[str, Any] = {"a": policy_name(one), "b": policy_name(two), "identical_play": alike}
    if loaded.traits.cooperative:
        least, most = score_range(loaded)
        for name in "a_points", "b_points":
            fields |= {name: float(figures[name].mean()), f"{name}_ci": score_interval(loaded, figures[name])}
        return CooperativeComparison(
            **CooperativeReport.heading(loaded, *size),
            **fields,
            others=None if rest is None else policy_name(rest),
            points=Difference.of(figures["points"], 2 * step, float(most - least)),  # each has half the games
        )
    points = Difference.of(figures["points"], step, widest_lead(loaded))
    fields |= Report.heading(loaded, *size) | {
        "others": policy_name(two if rest is None else rest),
        "points": points,
        "wins": Difference.of(figures["wins"], step, 1.0),
    }
    if not is_for_stakes(loaded, all_in_equity):
        return Comparison(**fields)
    return StakesComparison(
        **fields,
        **stakes_fields(loaded, [figures], all_in_equity),
        **in_milli_stakes(loaded, points.mean, points.ci),
    )


def _at_one_table(game: Game, a: Policy, b: Policy, others: Policy | None) -> _Design:
    sides, places = range(game.num_sides), list(permutations(range(game.num_sides), 2))

    def lead(figures: Array, are_points: bool = True) -> Array:
        if others is None:
            return own_points(game, figures) if are_points else own_lead(figures)
        gaps = [figures[:, n, i] - figures[:, n, j] for n, (i, j) in enumerate(places)]
        return np.sum(gaps, axis=0) / len(places)

    def summarise(chunk: Outcomes) -> dict[str, Array]:
        wins, plain = (
            lead(np.rint(chunk.wins * _SIXTIETHS), are_points=False) / _SIXTIETHS,
            lead(chunk.scores),
        )
        if chunk.expected is None:
            return {"wins": wins, "points": plain}
        return {"wins": wins, "points": lead(chunk.expected), "plain": plain}

    if others is None:  # only A's side tells seatings apart, and B's figure is the mean of all its sides
        return one_against_all(a, b, len(sides)), (), summarise
    seatings = [[a if side == i else b if side == j else others for side in sides] for i, j in places]
    return seatings, [tuple(sorted(place)) for place in places], summarise


def _at_two_tables(game: Game, a: Policy, b: Policy, others: Policy | None) -> _Design:
    seats = game.num_seats

    def summarise(chunk: Outcomes) -> dict[str, Array]:
        of_a, of_b = (half.mean(axis=1) for half in np.split(chunk.scores[:, :, 0], 2, axis=1))
        return {"points": of_a - of_b, "a_points": of_a, "b_points": of_b}

    if others is None:
        return [[a] * seats, [b] * seats], (), summarise
    seatings = [*one_against_all(a, others, seats), *one_against_all(b, others, seats)]
    return seatings, [(seat,) for seat in range(seats)] * 2, summarise
