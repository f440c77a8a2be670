"""The rules of Leduc poker in brief, for prompts."""

from collections.abc import Iterator

from seatview.core import BaseRules
from seatview.games.leduc_poker.game import ANTE, CARDS, MOST_RAISES, RAISE_BY


def brief(rules: BaseRules) -> Iterator[str]:
    yield (
        f"The cards are {' '.join(CARDS)}: two jacks, two queens and two kings, lowest first. Each seat puts "
        f"in {ANTE} chip and gets one card, unseen."
    )
    yield "There are two rounds of betting, opened by the same seat. Between them a shared card is turned up."
    yield '"call" matches the bet, or checks if there is none. "fold" gives up, and needs a bet to face.'
    yield (
        f'"raise" bets or raises {RAISE_BY[0]} in the first round and {RAISE_BY[1]} in the second, at most '
        f"{MOST_RAISES} times a round. A round ends when both seats have checked or a raise is called."
    )
    yield (
        "After the second round, a card that pairs the shared one wins, and otherwise the higher rank. Equal "
        "ranks draw. The winner gains the chips that the loser put in."
    )
