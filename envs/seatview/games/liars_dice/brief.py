"""The rules of liar's dice in brief, for prompts."""

from collections.abc import Iterator

from seatview.games.liars_dice.bids import PERUDO, PLAIN, TOP
from seatview.games.liars_dice.rules import Rules

_ONES = {
    TOP: "Ones are wild: they count as any face. In bids they are the highest face.",
    PLAIN: "Ones are not wild, and are the lowest face.",
    PERUDO: (
        "Ones are wild: they count as any face. A bid on ones ranks just above twice as many of any other "
        "face, and cannot open a deal."
    ),
}


def brief(rules: Rules) -> Iterator[str]:
    dice = "1 die" if rules.dice == 1 else f"{rules.dice} dice"
    yield f"Each seat starts with {dice} with faces 1 to {rules.faces}, and rolls in secret."
    yield '"bid 2x1" claims that at least 2 of all the dice in play show a 1: the quantity comes first.'
    yield (
        "In turn, each seat makes a higher bid (more dice, or as many of a higher face), or says "
        '"liar" to challenge the last bid.'
    )
    yield _ONES[rules.ones]
    yield (
        "A challenge shows all the dice. The challenger loses if the bid is true, and otherwise the bidder "
        "does. The loser scores -1, and the others share the win of the deal."
    )
    if rules.match:
        yield "The loser gives up a die and opens the next deal. The last seat with dice wins the match."
