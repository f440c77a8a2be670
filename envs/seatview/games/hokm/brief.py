"""The rules of Hokm in brief, for prompts."""

from collections.abc import Iterator

from seatview.games._wording import CARD_NOTATION
from seatview.games.hokm.rules import HAND, KOT, KOT_OF_THE_HAKEM, PLAIN_WIN, SEEN_FIRST, TRICKS_TO_WIN, Rules


def brief(rules: Rules) -> Iterator[str]:
    yield f"The pack has 52 cards, and the ace is high. {CARD_NOTATION}"
    yield (
        f'One seat, the Hakem, sees {SEEN_FIRST} of its cards and names the "trump" suit. Every seat then '
        f"holds {HAND} cards, and the Hakem leads."
    )
    yield (
        'In turn each seat must "play" a card of the suit led, or any card if it has none. The highest trump '
        "takes the trick, or without one the highest card of the suit led. The winner leads next."
    )
    yield (
        f"The first team to take {TRICKS_TO_WIN} tricks wins the deal, and scores {PLAIN_WIN}. If the other "
        f"team has no trick, the Hakem's team scores {KOT} instead, and its opponents {KOT_OF_THE_HAKEM}."
    )
    if rules.match:
        yield (
            "The Hakem stays while its team wins, and otherwise the next seat takes over. The first team to "
            f"reach {rules.target} points wins the match."
        )
