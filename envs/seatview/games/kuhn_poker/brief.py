"""The rules of Kuhn poker in brief, for prompts."""

from collections.abc import Iterator

from seatview.core import BaseRules


def brief(rules: BaseRules) -> Iterator[str]:
    yield "The cards are J, Q and K, lowest first. Each seat puts in 1 chip and gets one card, unseen."
    yield 'The first seat may "pass", or "bet" 1 chip. After a pass, so may the second.'
    yield 'Facing a bet, "pass" folds, which loses, and "bet" calls with 1 chip.'
    yield "After two passes or a call, the higher card wins. The winner gains all that the loser put in."
