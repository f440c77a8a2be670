"""The rules of dominoes in brief, for prompts."""

from collections.abc import Iterator

from seatview.games.dominoes.rules import HAND, HIGHEST, RESERVE, STOCK, Rules


def brief(rules: Rules) -> Iterator[str]:
    stock = f" The other {STOCK} are the stock{'' if rules.draw else ', which is not used'}."
    yield f"The set has 28 tiles, 0-0 to 6-6. Each seat holds {HAND}, unseen.{stock * (rules.seats == 2)}"
    if rules.opening == HIGHEST:
        later = " Later deals open with any tile." * rules.match
        yield f'The seat with the highest double, or else the heaviest tile, must "open" with it.{later}'
    else:
        yield 'The first seat may "open" with any tile.'
    yield (
        "A tile joins one of the line's two ends that shows the same number, and its other half becomes that "
        'end: "play 3-5 on 5" turns an end of 5 into 3. Doubles do not branch.'
    )
    if rules.draw:
        stuck = (
            f'must "draw" until a tile fits, and may "pass" only when the stock is down to {RESERVE} tiles'
        )
    else:
        stuck = 'must "pass"'
    yield f"A seat that can play must. One that cannot {stuck}."
    yield (
        "The first seat to play its last tile wins the deal for its side, which scores the pips left in the "
        "other side's hands. If all seats pass in a row, the side with fewer pips wins and scores the "
        "difference, and equal totals draw."
    )
    if rules.match:
        yield f"The first side to reach {rules.target} points wins the match."
