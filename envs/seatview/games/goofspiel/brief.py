"""The rules of goofspiel in brief, for prompts."""

from collections.abc import Iterator

from seatview.games.goofspiel.rules import DESCENDING, SHOWN, Rules


def brief(rules: Rules) -> Iterator[str]:
    order = "from the highest down" if rules.prizes == DESCENDING else "in random order"
    yield (
        f"Each seat holds the cards 1 to {rules.cards}. Prizes worth 1 to {rules.cards} points are turned up "
        f"one at a time, {order}."
    )
    yield (
        'For each prize both seats "bid" one card at once, and both cards are spent. The higher bid scores '
        "the prize, and a tie discards it."
    )
    yield (
        "Both bids are then shown." if rules.bids == SHOWN else "You learn only who won, never the other bid."
    )
    yield "After the last prize, more points win, and equal points draw."
