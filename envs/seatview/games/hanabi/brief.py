"""The rules of Hanabi in brief, for prompts."""

from collections.abc import Iterator

from seatview.core.text import plural
from seatview.games.hanabi.cards import COLOR_LABELS, COLOR_NAMES
from seatview.games.hanabi.options import Rules, copies_of_rank, places_in_hand


def brief(rules: Rules) -> Iterator[str]:
    colors = ", ".join(f"{COLOR_LABELS[color]} ({COLOR_NAMES[color]})" for color in range(rules.colors))
    ranks = ", ".join(f"{copies_of_rank(rules, rank)} of rank {rank + 1}" for rank in range(rules.ranks))
    yield f"The colours are {colors}. Each has these cards: {ranks}. R1 is a red 1."
    yield (
        f"Each seat holds {plural(places_in_hand(rules), 'card')}, and sees every hand but its own. Places "
        "count from 1, oldest card first. A card that leaves is replaced from the stock, in the last place."
    )
    yield (
        f"The team builds a firework of each colour, in order from 1 to {rules.ranks}, and scores a point "
        f"for each card in them. Hint tokens at the start: {rules.hints}. Lives: {rules.lives}."
    )
    yield (
        '"play 1" plays your card in place 1. If it is not the next of its colour, it is discarded and costs '
        "a life. Completing a firework returns a token."
    )
    yield '"discard 1" discards that card and returns a token. It is not allowed while the team has them all.'
    yield (
        '"hint 1 R" spends a token to show the seat 1 place after you all its red cards, and "hint 1 1" all '
        "its 1s. A hint must touch a card."
    )
    yield (
        "The game ends when the fireworks are complete, or when each seat has had one turn after the last "
        "draw. Losing the last life ends it with a score of 0."
    )
