"""How good a hand is against hands that are dealt at random. It takes a microsecond or two, and no chance."""

import numpy as np

from seatview.core import bit, count, highest, kernel, local_array, lowest
from seatview.core.cards import ALL_CARDS, OF_RANK, OF_SUIT, RANK, RANKS, SUIT, SUITS
from seatview.games.holdem.ranking import HAND, ranks_of, straights, strength
from seatview.games.holdem.rules import BOARD_CARDS

# Thousandths of the pot against one random hand, over a million deals each. Rows and columns run from the
# two to the ace. A suited hand has its higher rank as the row, and any other as the column.
PREFLOP_EQUITY = np.array(
    [
        [503, 323, 332, 343, 341, 346, 368, 391, 416, 444, 473, 505, 549],
        [360, 536, 351, 363, 361, 366, 375, 400, 426, 453, 482, 514, 559],
        [368, 387, 570, 382, 381, 386, 394, 408, 436, 461, 491, 523, 568],
        [378, 397, 415, 603, 400, 405, 414, 426, 442, 471, 501, 533, 577],
        [377, 396, 412, 432, 633, 423, 432, 445, 461, 479, 510, 542, 577],
        [381, 399, 418, 437, 454, 662, 450, 462, 479, 496, 518, 552, 588],
        [403, 408, 426, 446, 463, 479, 691, 482, 498, 515, 536, 560, 597],
        [424, 433, 439, 457, 474, 491, 508, 720, 516, 533, 554, 579, 608],
        [449, 457, 465, 473, 489, 506, 524, 540, 750, 552, 573, 598, 627],
        [474, 482, 490, 500, 506, 523, 541, 557, 576, 775, 581, 606, 636],
        [502, 510, 518, 528, 536, 543, 560, 576, 594, 602, 799, 615, 644],
        [532, 540, 548, 557, 567, 576, 583, 599, 617, 625, 634, 824, 653],
        [575, 582, 590, 599, 600, 610, 620, 628, 646, 654, 662, 670, 852],
    ]
)

FLUSH_ON_BOARD = 3  # the fewest cards of a suit with which some hand has a flush
_KINDS = 2 * RANKS
# These three are least-squares fits to sampled equities against one hand.
_OVERTAKEN = 0.09  # the chance, for each card to come, that the leader falls behind
_CATCHES_UP = 0.06  # the same, that a hand which is behind takes the lead without a draw
_DRAW_WINS = 0.85  # the chance that a draw which comes in wins


@kernel
def preflop_equity(hand: int) -> float:
    """Against one hand."""
    high, low = highest(ranks_of(hand)), lowest(ranks_of(hand))
    is_suited = SUIT[lowest(hand)] == SUIT[highest(hand)]
    return (PREFLOP_EQUITY[high, low] if is_suited else PREFLOP_EQUITY[low, high]) / 1000


@kernel
def longest_suit(cards: int) -> int:
    """The set of all the cards of the suit that these have most of."""
    longest = OF_SUIT[0]
    for suit in range(1, SUITS):
        if count(cards & OF_SUIT[suit]) > count(cards & longest):
            longest = OF_SUIT[suit]
    return longest


@kernel
def hand_strength(hand: int, board: int) -> float:
    """The exact share of the other hands that this one beats on the board as it is; a tie counts half.

    Cards of one rank are alike unless one can make a flush, so it tries each pair of kinds only once.
    """
    unseen, suit = ALL_CARDS & ~hand & ~board, longest_suit(board)
    flushing = suit if count(board & suit) >= FLUSH_ON_BOARD else 0
    kinds, size = local_array(np.int64, _KINDS), 0
    for rank in range(RANKS):
        for kind in (unseen & OF_RANK[rank] & flushing, unseen & OF_RANK[rank] & ~flushing):
            if kind:
                kinds[size] = kind
                size += 1

    own, halves = strength(hand | board), 0
    for one in range(size):
        card = bit(lowest(kinds[one]))
        for other in range(one + 1):
            rest = kinds[other] & ~card
            if rest:
                theirs = strength(board | card | bit(lowest(rest)))
                orders = count(kinds[one]) * count(rest) * (1 if one == other else 2)
                halves += orders * (int(own > theirs) + int(own >= theirs))
    return halves / (2 * count(unseen) * (count(unseen) - 1))


@kernel
def flush_outs(hand: int, board: int) -> int:
    """The set of cards that would complete a flush which uses the hand."""
    cards, suit = hand | board, longest_suit(hand | board)
    is_draw = count(cards & suit) == HAND - 1 and hand & suit != 0 and count(board) < BOARD_CARDS
    return suit & ~cards if is_draw else 0


@kernel
def straight_outs(hand: int, board: int) -> int:
    """The set of cards that would complete a straight which is better than the board's own."""
    own, shared, outs = ranks_of(hand | board), ranks_of(board), 0
    if count(board) < BOARD_CARDS and not straights(own):
        for rank in range(RANKS):
            if highest(straights(own | bit(rank))) > highest(straights(shared | bit(rank))):
                outs |= OF_RANK[RANK[rank + 1]]  # the pack counts from the ace
    return outs


@kernel
def draw_chance(hand: int, board: int) -> float:
    """The chance that one of those cards comes by the river."""
    outs, unseen = (
        count(flush_outs(hand, board) | straight_outs(hand, board)),
        count(ALL_CARDS & ~hand & ~board),
    )
    miss = 1.0
    for card in range(BOARD_CARDS - count(board)):
        miss *= 1 - outs / (unseen - card)
    return 1 - miss


@kernel
def standing(hand: int, board: int) -> float:
    """The `hand_strength`, or before the flop the `preflop_equity`."""
    return hand_strength(hand, board) if board else preflop_equity(hand)


@kernel
def equity(hand: int, board: int, own_standing: float, opponents: float) -> float:
    """An estimate of the hand's share of the pot at a showdown. It is exact on the river against one hand."""
    if not board:
        return own_standing / (own_standing + opponents * (1 - own_standing))
    ahead, to_come = own_standing**opponents, BOARD_CARDS - count(board)
    improves = _CATCHES_UP * to_come / opponents + _DRAW_WINS * draw_chance(hand, board)
    return ahead * (1 - _OVERTAKEN * to_come) + (1 - ahead) * improves
