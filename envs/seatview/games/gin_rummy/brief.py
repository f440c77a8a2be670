"""The rules of gin rummy in brief, for prompts."""

from collections.abc import Iterator

from seatview.games._wording import CARD_NOTATION
from seatview.games.gin_rummy.rules import HAND, MAX_TURNS, WALL, Rules


def brief(rules: Rules) -> Iterator[str]:
    yield f"Each seat holds {HAND} cards from a pack of 52, and one is turned up. {CARD_NOTATION}"
    yield (
        "A meld is three or four cards of a rank, or three or more in a row in one suit, with the ace low. "
        "Deadwood is the value of the cards in no meld: an ace 1, a face 10, any other its number. "
        "Hands are melded for you, in the best way."
    )
    yield 'First each seat in turn may "take" the upcard or "pass". If both pass, the first must "draw".'
    yield (
        'On a turn you "take" the top of the pile or "draw" from the stock, and then "discard" a card, '
        "never the one just taken."
    )
    limit = "the value of the first upcard (0 for an ace)" if rules.oklahoma else rules.knock
    yield (
        f'If your deadwood would then be at most {limit}, you may end the deal instead: "knock 7H" puts 7H '
        "face down. The defender then lays off what cards it can on your melds."
    )
    yield (
        "A knocker with less deadwood than the defender wins, and scores the difference. Otherwise the "
        f"defender wins, and scores the difference and {rules.undercut_bonus}. A knock with no deadwood is "
        f"gin: it allows no layoffs, and scores the defender's deadwood and {rules.gin_bonus}."
    )
    yield f"The deal is drawn by a discard that leaves {WALL} cards in the stock, or by the {MAX_TURNS}th."
    if rules.match:
        yield f"The first to reach {rules.target} points wins the match."
