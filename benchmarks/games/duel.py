"""Duel's match-ups.

To measure the balance of its numbers: `python -m benchmarks.games.duel ["duel(ambush=5)"]`.
"""

import sys
from itertools import combinations_with_replacement

import numpy as np

import seatview
import seatview_baselines as baselines
from benchmarks.plan import CrossTable, Exploit, Matchup, Plan, machine, print_table
from benchmarks.prediction import POLICIES, share, turns_seen
from benchmarks.strength import SEED
from seatview.engine.tables import Observation
from seatview_baselines.arena.intervals import share_interval
from seatview_baselines.search.prediction.bots import Predictor

FAST = "learned", "nash", "maximin", "heuristic", "random"
FEWER_DEALS = {"yomi": 150, "pimc": 400, "ismcts": 25}

PLAN = Plan(
    peer="goofspiel",
    speed_target=18,
    learned=[Matchup("duel", "learned", "heuristic", 10_000), Matchup("duel", "learned", "nash", 2000)],
    matchups=[
        *(Matchup("duel", f"yomi(layer={layer + 1})", f"yomi(layer={layer})", 4000) for layer in range(3)),
        *(Matchup("duel", "yomi", f"yomi(layer={layer})", 1500) for layer in range(3)),
    ],
    cross_tables=[CrossTable("duel", ("expert", *FAST[:-1], *FEWER_DEALS, "random"), 2000, FEWER_DEALS)],
    headlines=[
        *(Matchup("duel(match=True)", "expert", name, 3000) for name in FAST),
        Matchup("duel(match=True)", "expert", "yomi", 150),
        *(
            Matchup(f"duel({options})", "expert", "heuristic", 2000)
            for options in ("reward=points", "turns=8")
        ),
        Matchup("duel", "search", "pimc", 40),
    ],
    exploits=[
        *(Exploit("duel", name, {"steps": 10_000_000}) for name in ("expert", "learned")),
        *(Exploit("duel", name, {"steps": 400_000, "deals": 2000}) for name in FAST[1:]),
    ],
)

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


def balance(game: str) -> None:
    """Every pair of baselines plays, each against itself too, and each game gives one random position."""
    limit, rng = seatview.load(game).rules.turns, np.random.default_rng(SEED)
    positions, at_limit = [], {}
    for number, pair in enumerate(combinations_with_replacement(POLICIES, 2)):
        games = list(turns_seen(game, *pair, GAMES_A_PAIR, SEED + number))
        positions += [seen[rng.integers(len(seen) - 1)] for seen in games]
        at_limit[pair] = [float(len(seen) > limit) for seen in games]

    worst = max(at_limit, key=lambda pair: sum(at_limit[pair]))
    overall = percent([outcome for outcomes in at_limit.values() for outcome in outcomes])
    print(f"\nOf {len(positions):,} games, {overall}% reach the turn limit.")
    print(f"The most is {percent(at_limit[worst])}%, for {' against '.join(worst)}.")
    header = [f"`{kind}` {what}" for what in ("dominates", "in equilibrium") for kind in KINDS]
    print_table(("Depth", "No saddle point", *header), (matrix_figures(game, positions, d) for d in (1, 2)))


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    balance(sys.argv[1] if sys.argv[1:] else "duel")
