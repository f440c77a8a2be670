"""Hold'em's match-ups, and its own checks: `python -m benchmarks.games.holdem [TABLE...]`.

`hands` counts every hand of seven cards, and `equity` checks the bots' estimate. `preflop`, which is not run
by default, prints the bots' table of starting hands.
"""

import sys
import time

import numpy as np

import seatview_baselines as baselines
from benchmarks.plan import SEED, CrossTable, Experiment, Exploit, Matchup, Plan, machine, print_table
from seatview.core import Array, Rng, bit, count, driver, kernel, local, local_array, set_of
from seatview.core.cards import ALL_CARDS, CARDS, LABELS
from seatview.games.holdem.all_ins import list_cards, some_of
from seatview.games.holdem.ranking import CATEGORIES, category, strength
from seatview.games.holdem.rules import BOARD_CARDS, HOLE_CARDS
from seatview_baselines.bots.holdem.equity import equity, standing

GAMES = ("holdem", "holdem(seats=6)", "holdem(betting=no_limit)", "holdem(seats=6, betting=no_limit)")


ALL_IN_DEALS = 20_000
ALL_IN_MATCHUPS = (
    ("holdem(betting=no_limit)", "heuristic", "random"),
    ("holdem(betting=no_limit)", "heuristic", "raiser"),
    ("holdem(betting=no_limit)", "heuristic", "heuristic(wariness=0)"),
    ("holdem(betting=no_limit, stack=20)", "heuristic", "heuristic(wariness=0)"),
    ("holdem(seats=6, betting=no_limit)", "heuristic", "random"),
    ("holdem", "heuristic", "raiser"),
    ("holdem(stack=20)", "heuristic", "raiser"),
)

# Of the 133,784,560 hands of seven cards, from high card up.
KNOWN_COUNTS = (
    23_294_460,
    58_627_800,
    31_433_400,
    6_461_620,
    6_180_020,
    4_047_644,
    3_473_184,
    224_848,
    41_584,
)
KNOWN_VALUES = 4824  # of the 7,462 that five cards can have


@kernel
def _next_set(cards: int) -> int:
    """The next larger number with as many bits."""
    low = cards & -cards
    carried = cards + low
    return carried | ((cards ^ carried) >> 2) >> count(low - 1)


@driver
def count_hands(size: int, counts: Array, met: Array) -> None:
    """Tally the category of every hand of so many cards, and mark each strength in a set of bytes."""
    cards = bit(size) - 1
    while cards <= ALL_CARDS:
        value = strength(cards)
        counts[category(value)] += 1
        met[value >> 3] |= bit(value & 7)
        cards = _next_set(cards)


def tally(size: int) -> tuple[list[int], int]:
    """The hands in each category, and the number of different strengths."""
    counts, met = np.zeros(len(CATEGORIES), np.int64), np.zeros(2**27, np.uint8)
    count_hands(size, counts, met)
    return counts.tolist(), int(np.unpackbits(met[met > 0]).sum())


def hands() -> None:
    tally(1)  # compiles
    began = time.process_time()
    counts, values = tally(7)
    seconds = time.process_time() - began
    names = (*CATEGORIES, "all", "different strengths")
    found, known = (*counts, sum(counts), values), (*KNOWN_COUNTS, sum(KNOWN_COUNTS), KNOWN_VALUES)
    rows = ([name, f"{a:,}", f"{b:,}"] for name, a, b in zip(names, found, known, strict=True))
    print_table(("Seven cards", "Counted", "Known"), rows)
    print(f"\n{1e9 * seconds / sum(counts):.1f} ns a hand.")
    if found != known:
        raise SystemExit("The counts are not the known ones.")


def _all_in_row(game: str, policy: str, opponent: str) -> list[str]:
    plain, settled = (
        baselines.evaluate(game, policy, opponent, ALL_IN_DEALS, SEED, all_in_equity=on)
        for on in (False, True)
    )
    points = (
        "{:+.2f} ({:+.2f} to {:+.2f})".format(each.points, *each.points_ci) for each in (plain, settled)
    )
    ratio = settled.variance_ratio  # type: ignore[union-attr]
    return [f"`{game}`", f"`{policy}`", f"`{opponent}`", *points, f"{ratio:.2f}", f"{1 - 1 / ratio:z.0%}"]


@driver
def sampled_equity(hand: int, board: int, deals: int) -> float:
    """Against one random hand."""
    pack, rng, halves = local_array(np.int64, CARDS), local(Rng), 0
    size, rng.position = list_cards(ALL_CARDS & ~hand & ~board, pack), hand
    for _ in range(deals):
        theirs = board | some_of(pack, size, HOLE_CARDS + BOARD_CARDS - count(board), rng)
        own = strength(hand | theirs & ~pack[0] & ~pack[1])
        halves += int(own > strength(theirs)) + int(own >= strength(theirs))
    return halves / (2 * deals)


@driver
def estimated_equity(hand: int, board: int) -> float:
    return equity(hand, board, standing(hand, board), 1.0)


def equity_errors(board_cards: int, positions: int, deals: int) -> Array:
    """How far the bots' estimate is from a sampled figure, in random positions."""
    rng, errors = np.random.default_rng([SEED, board_cards]), []
    for _ in range(positions):
        cards = rng.choice(CARDS, HOLE_CARDS + board_cards, replace=False)
        hand, board = set_of(cards[:HOLE_CARDS]), set_of(cards[HOLE_CARDS:])
        errors.append(abs(estimated_equity(hand, board) - sampled_equity(hand, board, deals)))
    return np.array(errors)


def equities() -> None:
    errors = {cards: equity_errors(cards, 500, 20_000) for cards in (0, 3, 4, 5)}
    rows = ([str(cards), f"{each.mean():.3f}", f"{each.max():.3f}"] for cards, each in errors.items())
    print_table(("Board cards", "Mean error of the equity", "Largest, in 500 hands"), rows)


def preflop() -> None:
    ranks = "23456789TJQKA"
    for row, one in enumerate(ranks):
        labels = [(f"{one}S", other + ("S" if row > column else "H")) for column, other in enumerate(ranks)]
        print([round(1000 * sampled_equity(set_of(map(LABELS.index, pair)), 0, 10**6)) for pair in labels])


PLAN = Plan(
    peer=(
        "universal_poker(betting=limit,numPlayers=2,numRounds=4,blind=2 1,raiseSize=2 2 4 4,"
        "firstPlayer=2 1 1 1,maxRaises=4 4 4 4,numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1)"
    ),
    pettingzoo_peer="classic/texas_holdem-v4",
    speed_target=500,
    others=[
        Matchup(game, "heuristic", other, 20_000) for game in GAMES[1:] for other in ("caller", "raiser")
    ],
    cross_tables=[
        CrossTable(
            "holdem",
            ("expert", "heuristic", "pimc", "ismcts", "caller", "raiser", "random"),
            20_000,
            {"pimc": 800, "ismcts": 400},
        )
    ],
    headlines=[
        *(Matchup(game, "expert", "heuristic", 10_000) for game in (*GAMES[1:], "holdem(seats=3)")),
        Matchup("holdem(reward=win)", "expert", "heuristic", 10_000),
        Matchup("holdem", "search", "pimc", 1500),
    ],
    exploits=[
        *(Exploit("holdem", bot, {"steps": 6_000_000, "deals": 50_000}) for bot in ("expert", "heuristic")),
        *(Exploit("holdem", bot, {"steps": 300_000}) for bot in ("caller", "raiser", "random")),
    ],
    experiments=[
        Experiment(
            "All-ins by equity",
            f"Points over {ALL_IN_DEALS:,} deals a row, without and with `--all-in-equity`. "
            "The share saved is that of the deals which are no longer needed for the same precision.",
            ("Game", "Policy", "Opponent", "As paid", "By equity", "Variance ratio", "Share saved"),
            lambda: (_all_in_row(*each) for each in ALL_IN_MATCHUPS),
        ),
    ],
)

TABLES = {"hands": hands, "equity": equities, "preflop": preflop}

if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    for table in sys.argv[1:] or ("hands", "equity"):
        if table not in TABLES:
            raise SystemExit(f"There is no table {table!r}. Choose from {', '.join(TABLES)}.")
        TABLES[table]()
