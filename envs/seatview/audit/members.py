"""A game's own members of its State, with what it declares about each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_type_hints

import numpy as np

from seatview.core import Array, BaseState, Record, Stock
from seatview.core.secrets import HiddenFromOwner, Owned, Public, Secret
from seatview.errors import InvalidInput


@dataclass(frozen=True, eq=False)
class Member:
    path: tuple[str, ...]
    """Its name, after those of the records that it is nested in."""
    secrets: tuple[Secret, ...] = ()
    is_public: bool = False
    is_stock: bool = False

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def is_secret(self) -> bool:
        return self.is_stock or bool(self.secrets)

    @property
    def is_declared(self) -> bool:
        return self.is_secret or self.is_public

    def of(self, states: Array) -> Array:
        """This member in each of these states, to read or to write."""
        for name in self.path:
            states = states[name]
        return states

    def kept_from(self, state: Any, shape: tuple[int, ...]) -> Array:
        """[seat, *shape]: whether each item is kept from each seat, in a state that `State.read` gave."""
        seats = np.arange(state.rules.seats).reshape(-1, *[1] * len(shape))
        kept = np.zeros((len(seats), *shape), np.bool_)
        for secret in self.secrets:
            face_down = np.ones(shape, np.bool_)
            if secret.until:
                face_down = np.asarray(self._spread(secret.until(state), shape, "until") == 0)
            if secret.except_first:
                if not shape:
                    raise InvalidInput(f"State.{self.name} is no array, so it cannot have except_first.")
                face_down[..., : secret.except_first(state)] = False
            if isinstance(secret, Owned):
                owns = seats == self._owners(secret, state, shape)
                face_down = face_down & (owns == isinstance(secret, HiddenFromOwner))
            kept |= face_down
        return kept

    def known_cards(self, state: Any, shape: tuple[int, ...]) -> Array:
        """For each set that it holds, the cards that are no secret."""
        known = np.zeros(shape, np.int64)
        for secret in self.secrets:
            if secret.except_for:
                known |= self._spread(secret.except_for(state), shape, "except_for")
        return known

    def _owners(self, secret: Owned, state: Any, shape: tuple[int, ...]) -> Array:
        if secret.owner:
            return self._spread(secret.owner(state), shape, "owner")
        if not shape or shape[0] < state.rules.seats:
            raise InvalidInput(f"State.{self.name} has no item for each seat, so it needs an owner.")
        return self._spread(range(shape[0]), shape, "owner")

    def _spread(self, value: Any, shape: tuple[int, ...], keyword: str) -> Array:
        """A value for each item, from one for all or for each of the first rows. The rest get 0."""
        given, whole = np.asarray(value), np.zeros(shape, np.int64)
        fits = given.ndim <= len(shape) and all(np.less_equal(given.shape, shape[: given.ndim]))
        if given.dtype.kind not in "biu" or not fits:
            raise InvalidInput(f"State.{self.name} has shape {shape}, but its {keyword} gives {value!r}.")
        whole[tuple(map(slice, given.shape))] = given.reshape(given.shape + (1,) * (len(shape) - given.ndim))
        return whole


def own_members(record: type[Record], path: tuple[str, ...] = ()) -> Iterator[Member]:
    """Those of a State, less the engine's. A nested record gives each of its own, unless it is a Stock."""
    for name, hint in get_type_hints(record, include_extras=True).items():
        if name not in record.members or (not path and name in BaseState.members):
            continue
        kind, notes = record.members[name], getattr(hint, "__metadata__", ())
        for note in notes:
            if isinstance(note, type) and issubclass(note, Secret | Public):
                raise InvalidInput(f"State.{name} needs {note.__name__}(), with the brackets.")
        if isinstance(kind, type) and issubclass(kind, Stock):
            yield Member((*path, name), is_stock=True)
        elif isinstance(kind, type) and issubclass(kind, Record):
            yield from own_members(kind, (*path, name))
        else:
            secrets = tuple(note for note in notes if isinstance(note, Secret))
            yield Member((*path, name), secrets, any(isinstance(note, Public) for note in notes))
