"""Duel's match-ups, and the balance of its numbers."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment, Exploit, Matchup, Plan
from benchmarks.prediction import POLICIES, estimates, layer_tables, share, turns_seen
from seatview.engine.tables import Observation
from seatview_baselines.arena.intervals import share_interval
from seatview_baselines.search.prediction.bots import Predictor

FAST = "learned", "nash", "maximin", "heuristic", "random"
FEWER_DEALS = {"yomi": 1000, "pimc": 1000, "ismcts": 250}


GAMES_A_PAIR = 60
KINDS = ("strike", "ambush", "switch")
_TIE = 1e-9


def percent(outcomes: list[float]) -> str:
    values = np.array(outcomes, float)
    return share(values.mean(), *share_interval(values, 1.0), decimals=1)


def matrix_figures(game: str, positions: list[Observation], depth: int) -> list[str]:
    """No saddle point; then for each kind of move, how often it dominates and its share of equilibrium."""
    bot, rng = baselines.load("yomi", game, layer=0, layers=1, depth=depth), np.random.default_rng(SEED)
    assert isinstance(bot, Predictor)
    figures = []
    for obs in positions:
        why = bot.explain(obs, rng)
        matrix = np.array(why.matrix)
        mixed = matrix.min(axis=1).max() < matrix.max(axis=0).min() - _TIE
        unbeaten = np.array(why.moves)[(matrix >= matrix.max(axis=0) - _TIE).all(axis=1)]
        dominates = [any(move.startswith(kind) for move in unbeaten) for kind in KINDS]
        played = [sum(p for move, p in why.equilibrium.items() if move.startswith(kind)) for kind in KINDS]
        figures.append([mixed, *dominates, *played])
    return [str(depth), *map(percent, np.transpose(figures).tolist())]


@cache
def round_robin(game: str) -> tuple[list[Observation], dict[tuple[str, str], list[float]]]:
    """One random position from each game of each pair of bots, and which games reached the turn limit."""
    limit, rng = seatview.load(game).rules.turns, np.random.default_rng(SEED)
    positions, at_limit = [], {}
    for number, pair in enumerate(combinations_with_replacement(POLICIES, 2)):
        games = list(turns_seen(game, *pair, GAMES_A_PAIR, SEED + number))
        positions += [seen[rng.integers(len(seen) - 1)] for seen in games]
        at_limit[pair] = [float(len(seen) > limit) for seen in games]
    return positions, at_limit


def at_the_turn_limit() -> Iterator[list[str]]:
    at_limit = round_robin("duel")[1]
    worst = max(at_limit, key=lambda pair: sum(at_limit[pair]))
    every = [outcome for outcomes in at_limit.values() for outcome in outcomes]
    yield ["All", f"{len(every):,}", percent(every)]
    yield ["The most: `{}` against `{}`".format(*worst), str(GAMES_A_PAIR), percent(at_limit[worst])]


PLAN = Plan(
    peer="goofspiel",
    speed_target=18,
    cross_tables=[
        CrossTable("duel", ("expert", *FAST[:-1], *FEWER_DEALS, "random"), 2000, FEWER_DEALS),
        *layer_tables("duel", 2000, FEWER_DEALS, 2000),
    ],
    headlines=[
        *(Matchup("duel(match=True)", "expert", name, 3000) for name in FAST),
        Matchup("duel(match=True)", "expert", "yomi", 1000),
        *(
            Matchup(f"duel({options})", "expert", "heuristic", 2000)
            for options in ("reward=points", "turns=8")
        ),
        Matchup("duel", "search", "pimc", 150),
    ],
    exploits=[
        *(Exploit("duel", name, {"steps": 10_000_000}) for name in ("expert", "learned")),
        *(Exploit("duel", name, {"steps": 400_000, "deals": 2000}) for name in FAST[1:]),
    ],
    experiments=[
        estimates("duel"),
        Experiment(
            "Games that reach the turn limit",
            f"Each pair of {len(POLICIES)} bots plays {GAMES_A_PAIR} games, as does each against itself. "
            "They are the fixed layers of `yomi`, and every baseline but `expert`, `search` and `learned`.",
            ("Pairs", "Games", "Percent at the limit"),
            at_the_turn_limit,
        ),
        Experiment(
            "Balance of the moves",
            "The payoff matrix of one random position from each of those games, in percent, by turns of "
            "look-ahead. A move dominates if no other does better against any of the foe's.",
            (
                "Depth",
                "No saddle point",
                *(f"`{kind}` {what}" for what in ("dominates", "in equilibrium") for kind in KINDS),
            ),
            lambda: (matrix_figures("duel", round_robin("duel")[0], depth) for depth in (1, 2)),
        ),
    ],
)
