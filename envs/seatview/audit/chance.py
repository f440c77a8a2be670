"""The deal is uniform, and no seat is favoured."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import bdtr, bdtrc, ndtri

from seatview._support.interrupts import stop_if_asked
from seatview.audit.face_up import dealt_by_chance
from seatview.audit.records import house_bot
from seatview.audit.report import Outcome, Unchecked, for_lack_of
from seatview.core.contract import Finding, Position
from seatview.core.rng import derive
from seatview.engine.game import Game, load_game
from seatview.engine.policy import Player, Policy, play_to_the_end, policy_stream, win_shares
from seatview.engine.tables import Tables

FALSE_ALARM = 1e-5  # the most that a fair game risks in each check, split among its comparisons (Bonferroni)


def sigmas(comparisons: int) -> float:
    """How many standard errors a normal figure stays within. For a count, `fair_counts` is exact."""
    return float(-ndtri(FALSE_ALARM / comparisons / 2))


def p_value(count: Any, trials: int, share: float) -> Any:
    """The exact two-sided p-value of a binomial count, or of each in an array: twice its smaller tail."""
    return 2 * np.minimum(bdtr(count, trials, share), bdtrc(count - 1, trials, share))


def fair_counts(trials: int, share: float, comparisons: int) -> tuple[int, int]:
    """The lowest and highest binomial count that passes, in each of so many comparisons."""
    passing = np.flatnonzero(p_value(np.arange(trials + 1), trials, share) >= FALSE_ALARM / comparisons)
    return int(passing[0]), int(passing[-1])


def check_deals(game: Game, seed: int, deals: int) -> Outcome:
    """Count each label in each hand and at each depth of the stock, and each first seat."""
    if game.spec.position is None:
        return for_lack_of("positions", game, "uniform deals")
    tables, pack = Tables(game, deals), game.spec.pack(game.rules_record)
    tables.reset(derive(seed, "uniform"), None)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for state in tables.states:
        stop_if_asked()
        for place, labels in _places(game.spec.position(game.spec.State.read(state)), game, bool(pack)):
            tallies[place].update(labels)

    tails = {}
    for place, tally in tallies.items():
        labels = [str(seat) for seat in range(game.num_seats)] if place == "the first seat" else list(pack)
        total = tally.total()
        for label, copies in Counter(labels).items():
            # Binomial tails: exact for dice and single places, and on the safe side for a hand of cards.
            times, share = tally[label], copies / len(labels)
            event = f"{label} came up {times:,} times in {place}, against {total * share:,.0f} expected"
            tails[event] = p_value(times, total, share)
    if not tails:
        if any(dealt_by_chance(game, tables.states)):
            return Unchecked("uniform deals", "The game has no labels to count (pack in its spec).")
        return Finding("uniform deals", True, "This game deals nothing that is meant to be uniform.")
    worst, bound = min(tails, key=tails.__getitem__), FALSE_ALARM / len(tails)
    detail = f"Of {len(tails)} counts over {deals:,} deals, the least likely: {worst}"
    return Finding(
        "uniform deals", bool(tails[worst] >= bound), f"{detail} (p = {tails[worst]:.1e}, bound {bound:.1e})."
    )


def _places(position: Position, game: Game, with_labels: bool) -> Iterator[tuple[str, list[str]]]:
    if "first" in position and not game.traits.fixed_seats:
        yield "the first seat", [str(position["first"])]
    if with_labels:
        yield from ((f"hand {seat}", hand) for seat, hand in enumerate(position.get("hands", ())))
        yield from (
            (f"stock place {depth}", [label]) for depth, label in enumerate(position.get("stock", ()))
        )


def check_seats(game: Game, bot: Policy, seed: int, episodes: int) -> Outcome:
    """Let one bot play every seat, with no deal replayed."""
    if game.traits.cooperative:
        return Unchecked("seat shares", "The game has one side, so there are no wins to share out.")
    if game.traits.fixed_seats:
        return Unchecked("seat shares", "The game's seats are fixed, so they need not win alike.")
    tables, seats = Tables(game, episodes), range(game.num_seats)
    tables.reset(derive(seed, "seats"), None)
    play_to_the_end(
        tables, [Player(bot, game) for _ in seats], [policy_stream(seed, "seats", s) for s in seats]
    )
    wins = win_shares(tables).sum(axis=0)  # a tie is a split win, which only narrows their spread
    low, high = fair_counts(episodes, 1 / game.num_sides, game.num_sides)
    listed = ", ".join(f"{count / episodes:.1%}" for count in wins)
    bounds = f"bounds {low / episodes:.1%} to {high / episodes:.1%}"
    detail = f"Against itself, {episodes:,} times, a bot's sides won {listed} ({bounds})."
    return Finding("seat shares", bool(low <= wins.min() and wins.max() <= high), detail)


def check_matches(game: Game, seed: int, matches: int) -> Outcome:
    """The same over whole matches, whose later deals a single deal never reaches."""
    match = load_game(game, match=True)
    return replace(
        check_seats(match, house_bot(match), derive(seed, "matches"), matches), check="match shares"
    )
