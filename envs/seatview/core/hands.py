"""The plain-Python parts of a `GameSpec`, ready made for the simplest kind of card game."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from seatview._compiler.record import Array
from seatview.core.bits import members, set_of
from seatview.core.contract import Played, Position, tidy
from seatview.core.positions import Labels, complete_deal, read_first, refuse_stock
from seatview.core.text import agent_name, listed
from seatview.core.twinning import redealt


def hidden_hands(labels: Sequence[str], size: int) -> dict[str, Any]:
    """`position`, `arrange`, `pack`, `starts`, `twin` and `reveal`, as keywords for a `GameSpec`.

    They suit a game in which each seat is dealt `size` cards, the rest stay out of play, and every move is
    public and legal whatever the hand. Its state has `hands`, a set of cards for each seat, and `first`.

    Args:
        labels: The cards of the pack.
        size: How many each seat is dealt.
    """
    reader = Labels("card", labels, tidy)

    def hands_in(state: Any) -> list[list[str]]:
        return [[labels[card] for card in members(hand)] for hand in state.hands[: state.rules.seats]]

    def arrange(states: Array, position: Position) -> None:
        refuse_stock(position)
        state, seats = states[0], states["rules"]["seats"].item()
        if "hands" in position:
            state["hands"][:seats] = list(map(set_of, complete_deal(states, position, reader, size)[0]))
        state["first"] = state["to_move"] = read_first(position, seats, state["first"])

    def deals(left: Sequence[str], seats: int) -> Iterator[list[Sequence[str]]]:
        if not seats:
            yield []
            return
        for hand in combinations(left, size):
            for others in deals([card for card in left if card not in hand], seats - 1):
                yield [hand, *others]

    def starts(rules: Any) -> Iterator[Position]:
        for hands in deals(labels, rules.seats):
            yield from ({"hands": hands, "first": first} for first in range(rules.seats))

    def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
        dealt = played.position["hands"]
        unseen = rng.permutation([card for card in labels if card not in dealt[seat]]).tolist()
        if set(unseen[-size:]) == set(dealt[int(seat == 0)]):  # in a small pack, too many would be no twins
            unseen = unseen[1:] + unseen[:1]
        hands = [hand if owner == seat else [unseen.pop() for _ in hand] for owner, hand in enumerate(dealt)]
        return redealt(played, rng, hands=hands)

    def reveal(state: Any) -> str:
        return "\n".join(f"{agent_name(seat)}: {listed(hand)}" for seat, hand in enumerate(hands_in(state)))

    return {
        "position": lambda state: {"hands": hands_in(state), "first": state.first},
        "arrange": arrange,
        "pack": lambda rules: labels,
        "starts": starts,
        "twin": twin,
        "reveal": reveal,
    }
