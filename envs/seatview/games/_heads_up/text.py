"""The text and the history of a poker game in which two seats get one card each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from seatview.core.bits import members
from seatview.core.text import agent_name, by_side, listed, seat_name


class Round(NamedTuple):
    board: int
    """The set of cards that were turned up before it."""
    moves: list[str]
    """In the past tense. The seats take turns, and the view's `first` opens."""


@dataclass(frozen=True)
class Wording:
    """For a CardState, and a view with `hand`, `first`, `stakes` and `shown`."""

    labels: Sequence[str]
    rounds: Callable[[Any], list[Round]]
    """(view) The rounds of betting that have begun."""
    most_rounds: int

    def cards(self, cards: int) -> str:
        return listed(self.labels[card] for card in members(cards))

    def describe(self, view: Any) -> str:
        lines = []
        for number, betting in enumerate(self.rounds(view), 1):
            if betting.board:
                lines.append(f"Board: {self.cards(betting.board)}")
            name = f"Round {number}" if self.most_rounds > 1 else "Betting"
            lines.append(f"{name}: {', '.join(_told(view, betting)) or 'no moves yet'}")
        lines += [f"Chips put in: {by_side(view.rules, view.stakes)}", f"Your card: {self.cards(view.hand)}"]
        if view.shown:
            lines.append(f"Opponent's card: {self.cards(view.shown)}")
        return "\n".join(lines)

    def events(self, before: Any, after: Any) -> list[str]:
        known = 0 if before is None else len(list(self._story(before)))
        return list(self._story(after))[known:]

    def reveal(self, state: Any) -> str:
        lines = [f"{agent_name(seat)}: {self.cards(state.hands[seat])}" for seat in range(state.rules.seats)]
        return "\n".join([*lines, f"Not dealt: {self.cards(state.stock.cards)}"])

    def _story(self, view: Any) -> Iterator[str]:
        yield f"you were dealt {self.cards(view.hand)}, and {('act first', 'act second')[view.first]}"
        for betting in self.rounds(view):
            if betting.board:
                yield f"{self.cards(betting.board)} was turned up"
            yield from _told(view, betting)
        if view.shown:
            yield f"opponent showed {self.cards(view.shown)}"


def mover(view: Any, turn: int) -> int:
    """The seat that has this turn of a round."""
    return (view.first + turn) % 2


def _told(view: Any, betting: Round) -> list[str]:
    return [f"{seat_name(view.rules, mover(view, turn))} {move}" for turn, move in enumerate(betting.moves)]
