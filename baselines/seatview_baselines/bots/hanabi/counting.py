"""Card counting: which copies are still to come, and what each card is worth to the fireworks."""

from seatview.core import Array, Bits, Record, bit, count, kernel, lowest
from seatview.games.hanabi.actions import COLOR_HINT
from seatview.games.hanabi.cards import (
    CARD_OF,
    CARDS,
    OF_CARD,
    OF_COLORS,
    OF_RANKS,
    fitting,
    less_one,
    whole_pack,
)
from seatview.games.hanabi.hints import open_at
from seatview.games.hanabi.options import RANKS, Rules
from seatview.games.hanabi.view import View


class Tally(Record):
    """Sets of copies. The last three have every copy of each such card, whether it is left or not."""

    left: Bits  # in the hands and the stock
    playable: Bits
    dead: Bits  # played already, or above a rank of which every copy is discarded
    critical: Bits  # still needed, and the last of its kind


@kernel
def count_cards(view: View, tally: Tally) -> None:
    """Fill a blank tally."""
    left = whole_pack(view.rules)
    for card in range(CARDS):
        for _ in range(view.discards[card]):
            left = less_one(left, card)
    for color in range(view.rules.colors):
        for rank in range(view.fireworks[color]):
            left = less_one(left, RANKS * color + rank)
    tally.left = left
    for color in range(view.rules.colors):
        recount(tally, view.rules, color, view.fireworks[color])


@kernel
def recount(tally: Tally, rules: Rules, color: int, height: int) -> None:
    """Bring one colour up to date with `tally.left` and the height of its firework."""
    whole = OF_COLORS[bit(color)]
    tally.playable &= ~whole
    tally.critical &= ~whole
    tally.dead |= whole
    for rank in range(height, rules.ranks):
        card = OF_CARD[RANKS * color + rank]
        if not tally.left & card:
            return
        tally.dead &= ~card
        if rank == height:
            tally.playable |= card
        if count(tally.left & card) == 1:
            tally.critical |= card


@kernel
def unseen_copies(view: View, tally: Tally) -> int:
    """Those in the viewer's hand and the stock."""
    unseen = tally.left
    for seat in range(1, view.rules.seats):
        for place in range(view.held[seat]):
            unseen = less_one(unseen, view.hands[seat - 1, place])
    return unseen


@kernel
def hinted(view: View, seat: int, place: int) -> int:
    """The copies that fit the hints about this card."""
    return fitting(open_at(view.colors[seat], place), open_at(view.ranks[seat], place))


@kernel
def told(view: View, seat: int) -> int:
    """The set of the places that any hint has touched."""
    return view.told_color[seat] | view.told_rank[seat]


@kernel
def named_by(kind: int, value: int) -> int:
    """The copies that a hint would touch."""
    return OF_COLORS[bit(value)] if kind == COLOR_HINT else OF_RANKS[bit(value)]


@kernel
def chance(options: int, kind: int) -> float:
    """That a card which is any of these copies alike is of this kind."""
    return count(options & kind) / max(count(options), 1)


@kernel
def surely(options: int, kind: int) -> bool:
    return options != 0 and options & ~kind == 0


@kernel
def is_one_card(options: int) -> bool:
    return options != 0 and options & ~OF_CARD[CARD_OF[lowest(options)]] == 0


@kernel
def any_surely(hand: Array, held: int, kind: int) -> bool:
    """Whether one of a hand's sets of options is all of this kind."""
    for place in range(held):
        if surely(hand[place], kind):
            return True
    return False


@kernel
def cards_needed(tally: Tally) -> int:
    """How many more cards can still be played."""
    cards = 0
    for card in range(CARDS):
        cards += OF_CARD[card] & tally.left & ~tally.dead != 0
    return cards
