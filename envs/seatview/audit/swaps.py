"""Other values for the secrets of a state. They follow from the declarations alone, and know no rule."""

from typing import Any

import numpy as np

from seatview._compiler.record import clone
from seatview.audit.members import Member, own_members
from seatview.core import Array, count, members, set_of
from seatview.engine.game import Game

CHANCE_TO_COME = Member(("key",)), Member(("seed",))


class Swaps:
    """For some true states, each of which also lends its secrets to the others."""

    def __init__(self, game: Game, states: Array, rng: np.random.Generator) -> None:
        self.states, self._rng = states, rng
        self.secrets = [member for member in own_members(game.spec.State) if member.is_secret]
        self._kept: dict[Member, Array] = {}
        self._known: dict[Member, Array] = {}
        self._packs: dict[Member, int] = {}
        records = [game.spec.State.read(state) for state in states] if self.secrets else []
        for member in self.secrets:
            values = member.of(states)["cards"] if member.is_stock else member.of(states)
            self._kept[member] = np.array([member.kept_from(each, values.shape[1:]) for each in records])
            if values.dtype == np.int64:
                self._known[member] = np.array(
                    [member.known_cards(each, values.shape[1:]) for each in records]
                )
                self._packs[member] = int(np.bitwise_or.reduce(values, axis=None))

    def ever_hides(self, member: Member) -> bool:
        """Not if it is always face up, nor if the game's options leave it unused."""
        values = member.of(self.states)
        return bool((values != values[0]).any() and (member.is_stock or self._kept[member].any()))

    def draw(self, row: int, seat: int) -> dict[Member, Any]:
        """A new value for each member that has one, in which all that this seat may see is as it was."""
        drawn: dict[Member, Any] = {member: self._rng.integers(2**63) for member in CHANCE_TO_COME}
        for member in self.secrets:
            real = member.of(self.states)[row : row + 1]
            other = self._other_stock(member, real) if member.is_stock else self._other(member, row, seat)
            if other.tobytes() != real.tobytes():
                drawn[member] = other
        return drawn

    def state(self, row: int, values: dict[Member, Any]) -> Array:
        """An array of one state: that of this row, with these values."""
        state = clone(self.states[row : row + 1])
        for member, value in values.items():
            member.of(state)[:] = value
        return state

    def _other(self, member: Member, row: int, seat: int) -> Array:
        values, kept = member.of(self.states), self._kept[member][row : row + 1, seat]
        other = values[row : row + 1].copy()
        if not any(secret.except_size for secret in member.secrets):
            lender = int(self._rng.integers(len(values)))
            # What is face up in the lender may be no card at all, such as an empty place in a hand.
            other = np.where(kept & self._kept[member][lender].any(axis=0), values[lender], other)
            if member in self._known:
                known = self._known[member][row]
                other = other & ~known | values[row] & known
        elif member in self._known:
            for place in map(tuple, np.argwhere(kept)):
                other[place] = self._other_cards(member, other[place], self._known[member][row][place[1:]])
        else:
            for place in np.ndindex(other.shape[:-1]):
                counts = other[place]
                counts[kept[place]] = self._rng.permutation(counts[kept[place]])
        return other

    def _other_cards(self, member: Member, cards: Any, known: Any) -> Any:
        """A set of the same size, from the cards that the member ever holds."""
        cards, known = int(cards) % 2**64, int(known) % 2**64  # the last card is the sign bit
        unknown = self._rng.permutation(list(members(self._packs[member] % 2**64 & ~known))).tolist()
        return np.uint64(cards & known | set_of(unknown[: count(cards & ~known)])).astype(np.int64)

    def _other_stock(self, member: Member, real: Array) -> Array:
        """As many cards. Half of the time they are stacked, as a fixed position can have them."""
        other = clone(real)
        other["cards"] = self._other_cards(member, real["cards"].item(), 0)
        order = self._rng.permutation(list(members(other["cards"].item())))
        other["stacked"][0, : len(order)], other["height"] = order, len(order) * self._rng.integers(2)
        return other
