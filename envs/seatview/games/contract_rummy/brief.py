"""The rules of contract rummy in brief, for prompts."""

from collections.abc import Iterator

from seatview.games._wording import CARD_NOTATION
from seatview.games.contract_rummy.groups import DEALT, GOALS, ROUNDS
from seatview.games.contract_rummy.rules import LAST_REFILL, MAX_TURNS, Rules


def brief(rules: Rules) -> Iterator[str]:
    yield f"There are two packs and no jokers. {CARD_NOTATION}"
    yield (
        "A three is three cards of a rank. A four is four cards in a row in one suit, with the ace low or "
        "high but never in the middle."
    )
    if rules.match:
        goals = "; ".join(f"{number}, {goal}" for number, goal in enumerate(GOALS, 1))
        yield f"The match has {ROUNDS} rounds, and the best total wins. Their goals are: {goals}."
    else:
        yield f"The goal is {GOALS[rules.round - 1]}, and each seat is dealt {DEALT[rules.round - 1]} cards."
    yield 'A turn begins when you "take" the top discard or "draw" from the stock, and ends with a "discard".'
    yield (
        'In between you may go down: "lay" the whole goal, one group a move. Your threes must differ in '
        "rank, and your fours must not join end to end. Once down you lay no more groups, but may "
        '"add" cards to anyone\'s: to a three of their rank, or below or above a four.'
    )
    if rules.buys:
        when = "Before the seat on turn chooses," if rules.buy_ahead else "When the seat on turn declines it,"
        yield (
            f'{when} the top discard is offered to the seats that are not down, which "buy" or "pass". '
            f"A buyer also gets a penalty card from the stock. Each seat may buy {rules.buys} times a deal."
        )
    yield (
        "The deal ends when a hand is empty, when no card can be drawn, when the stock has run out "
        f"{LAST_REFILL} times, or after {MAX_TURNS} turns."
    )
    yield (
        "Each card left in hand costs points: an ace 15, a jack, queen or king 10, and any other its number. "
        "The seats that lose the fewest win the deal."
    )
