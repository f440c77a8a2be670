"""The rules of hold'em in brief, for prompts."""

from collections.abc import Iterator

from seatview.games._wording import CARD_NOTATION
from seatview.games.holdem.options import LIMIT, LIMIT_BETS, MOST_LIMIT_RAISES, Rules, sizes


def brief(rules: Rules) -> Iterator[str]:
    small, big = rules.blinds
    yield f"Each seat gets two cards of 52, unseen by the others. {CARD_NOTATION}"
    if rules.seats == 2:
        order = "The small blind acts first before the flop, and last after it."
    else:
        order = "The seat after the big blind acts first before the flop, and the small blind after it."
    yield f"The blinds are {small} and {big}. {order}"
    yield (
        "There are four rounds of betting: before the flop, and after each of the flop (three shared cards), "
        "the turn (a fourth) and the river (a fifth)."
    )
    yield '"call" matches the bet, or checks if there is none. "fold" gives up, and needs a bet to face.'
    if rules.betting == LIMIT:
        yield (
            f'"raise" bets or raises {big * LIMIT_BETS[0]} in the first two rounds and '
            f"{big * LIMIT_BETS[-1]} in the last two, at most {MOST_LIMIT_RAISES} times a round."
        )
    else:
        size = sizes(rules)[0]
        yield f'"raise {size}%" calls, and then adds {size}% of the pot. "all in" stakes your whole stack.'
    yield (
        "The last seat that has not folded takes the pot. At a showdown, each pot and side pot goes to the "
        "best five of a seat's own and the shared cards, and equal hands split it. From the top: straight "
        "flush, four of a kind, full house, flush, straight, three of a kind, two pair, pair, high card."
    )
    yield "Your points are the chips that you win or lose, and the seats that gain chips are the winners."
