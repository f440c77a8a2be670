"""What the expert tells apart: a bucket for its cards, and a situation for the betting.

Both forget most of the past, so this is an abstraction with imperfect recall. Heads-up limit has a fine one.
The coarse one describes the betting by ratios, so that one table serves any seats and stacks.
"""

import numpy as np

from seatview.core import Array, count, highest, kernel, lowest, members, seen_from, without
from seatview.core.cards import RANKS, SUIT
from seatview.games.holdem.betting import Betting, button, least_raise, to_call
from seatview.games.holdem.options import (
    BIG_BLIND,
    LIMIT,
    LIMIT_BETS,
    MOST_LIMIT_RAISES,
    PREFLOP,
    ROUNDS,
    Rules,
)
from seatview.games.holdem.ranking import ranks_of
from seatview.games.holdem.rules import BOARD_CARDS
from seatview_baselines.bots.holdem.equity import (
    FLUSH_ON_BOARD,
    flush_outs,
    hand_strength,
    longest_suit,
    preflop_equity,
    straight_outs,
)

BUCKETS = RANKS * RANKS  # one for each starting hand; the later rounds have fewer
SITUATIONS = 2**17  # a bound on their numbers

# The limits between levels of `hand_strength`. They are closer at the top, where the big pots are played.
_STRENGTHS = np.array([
    0.1, 0.2, 0.28, 0.35, 0.42, 0.48, 0.54, 0.6, 0.65, 0.7, 0.74, 0.78,
    0.81, 0.84, 0.87, 0.895, 0.92, 0.94, 0.955, 0.97, 0.98, 0.99, 0.996,
])  # fmt: skip
_LEVELS = len(_STRENGTHS) + 1
_EQUITIES = np.array([0.38, 0.43, 0.47, 0.51, 0.545, 0.575, 0.6, 0.625, 0.65, 0.7, 0.76, 0.81])  # preflop
PLAIN, PAIRED, SUITED, GUTSHOT, OPEN_ENDED, FLUSH_DRAW, BOTH_DRAWS = range(7)  # before the river
_OPEN_ENDED_OUTS = 5  # a gutshot has at most four

_PRICES = np.array([0.0, 0.08, 0.13, 0.21, 0.28, 0.36, 0.43])  # of a call, as a share of the pot after it
_DEPTHS = np.array([0.0, 0.7, 1.8, 4.5, 11.0, 27.0])  # the chips that can still be bet, in such pots
_LIMIT_POTS = np.array([0.0, 2.6, 4.6, 8.0, 13.0])  # in bets
_DEEP_BETS = 3  # with fewer behind, a limit game is nearly all in


@kernel
def _level(value: float, limits: Array) -> int:
    level = 0
    for limit in limits:
        level += value > limit
    return level


@kernel
def bucket(hand: int, board: int, is_fine: bool) -> int:
    """Fine ones tell all 169 starting hands apart. Later ones go by strength, draws and the board."""
    if not board:
        high, low = highest(ranks_of(hand)), lowest(ranks_of(hand))
        is_suited = SUIT[lowest(hand)] == SUIT[highest(hand)]
        if is_fine:
            return RANKS * high + low if is_suited else RANKS * low + high
        return _with(_level(preflop_equity(hand), _EQUITIES), 2 if high == low else int(is_suited), 3)
    level = _level(hand_strength(hand, board), _STRENGTHS)
    if count(board) == BOARD_CARDS:
        return level + (_LEVELS * _texture(board) if is_fine else 0)
    kind = _kind(hand, board)
    return level + _LEVELS * kind if is_fine else level // 2 + _LEVELS * (kind >= OPEN_ENDED)


@kernel
def _is_paired(board: int) -> bool:
    return count(ranks_of(board)) < count(board)


@kernel
def _suited(board: int) -> int:
    return count(board & longest_suit(board))


@kernel
def _kind(hand: int, board: int) -> int:
    """The hand's draw, or with none the board's texture."""
    outs = count(straight_outs(hand, board))
    if flush_outs(hand, board):
        return BOTH_DRAWS if outs else FLUSH_DRAW
    if outs:
        return OPEN_ENDED if outs >= _OPEN_ENDED_OUTS else GUTSHOT
    if _suited(board) >= FLUSH_ON_BOARD:
        return SUITED
    return PAIRED if _is_paired(board) else PLAIN


@kernel
def _texture(board: int) -> int:
    """Of a whole board: whether it is paired, and whether a flush is impossible, possible or likely."""
    flushes = int(_suited(board) >= FLUSH_ON_BOARD) + int(_suited(board) > FLUSH_ON_BOARD)
    return 2 * flushes + _is_paired(board)


@kernel
def _with(number: int, digit: int, base: int) -> int:
    """One more digit of a number in mixed bases. The highest stands for all above it too."""
    return number * base + min(digit, base - 1)


@kernel
def _last_raiser(betting: Betting, each: int) -> int:
    """0 for nobody, 1 for the seat to move, and 2 for another."""
    return 1 + (betting.raisers[each] != betting.to_move) if betting.raises[each] else 0


@kernel
def situation(betting: Betting, rules: Rules, is_fine: bool) -> int:
    """A number for the betting as the seat to move meets it."""
    number = _heads_up_limit(betting) if is_fine else _at_any_table(betting, rules)
    return _with(number, betting.round, ROUNDS)


@kernel
def _heads_up_limit(betting: Betting) -> int:
    """This round's moves, and of each earlier round who raised last and whether that was a re-raise."""
    number = int(betting.to_move == betting.first)
    for each in range(betting.round):
        number = _with(number, _last_raiser(betting, each) + 2 * (betting.raises[each] > 1), 5)
    return _with(number, betting.raises[betting.round], MOST_LIMIT_RAISES + 1)


@kernel
def _at_any_table(betting: Betting, rules: Rules) -> int:
    seat, now, call = betting.to_move, betting.round, to_call(betting)
    waiting = count(without(betting.pending, seat))
    number = _with(int(rules.seats == 2), _is_last(betting, rules), 2)
    number = _with(number, betting.raises[now], 4)
    number = _with(number, _level(call / (betting.pot + call), _PRICES), len(_PRICES) + 1)
    number = _with(number, _depth(betting, rules), len(_DEPTHS) + 1)
    if now == PREFLOP:
        number = _with(number, waiting, 5)
        number = _with(number, count(betting.live & ~betting.pending), 3)
        return _with(number, betting.bets[now, seat] > rules.blinds[BIG_BLIND], 2)
    number = _with(_with(number, waiting, 2), count(betting.live) - 2, 3)
    return _with(number, _last_raiser(betting, now - 1), 3)


@kernel
def _is_last(betting: Betting, rules: Rules) -> bool:
    """Whether the seat to move acts after every other that has chips, from the flop on."""
    dealer = button(rules, betting.first)
    to_button = seen_from(rules, betting.to_move, dealer)
    for other in members(without(betting.active, betting.to_move)):
        if seen_from(rules, betting.to_move, other) <= to_button:
            return False
    return True


@kernel
def _depth(betting: Betting, rules: Rules) -> int:
    """Without a limit, what is left to bet after a call. With one, the pot, unless the stacks are short."""
    seat, call, covered = betting.to_move, to_call(betting), 0
    for other in members(without(betting.live, seat)):
        covered = max(covered, betting.stacks[other] + betting.bets[betting.round, other] - betting.top)
    behind, pot = min(betting.stacks[seat] - call, covered), betting.pot + call
    if rules.betting != LIMIT:
        return _level(behind / pot, _DEPTHS)
    bet = LIMIT_BETS[betting.round] * rules.blinds[BIG_BLIND]
    if not least_raise(betting, rules) or behind < _DEEP_BETS * bet:
        return 0
    return _level(pot / bet, _LIMIT_POTS)
