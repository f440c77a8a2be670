"""Chance that no declaration covers, and that every seat sees from the start, is an upcard or a leak."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from seatview._compiler.record import clone
from seatview._support.interrupts import stop_if_asked
from seatview.audit.members import Member, own_members
from seatview.audit.records import Dealer
from seatview.audit.report import Outcome, Unchecked
from seatview.audit.sight import Sight, fields_between, in_fields
from seatview.core import NONE, Array, Choice, Count, Finding
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.seat_view import SeatView
from seatview.errors import InvalidInput

CHECK = "face-up cards"
_DEALS = 8  # in which each item is varied
_VALUES = 12  # that it takes in each
_WORLDS = 16

Place = tuple[int, ...]
"""The index of an item of an array, or nothing for a member that is no array."""


class Shown(NamedTuple):
    """An item that every seat can tell something about."""

    name: str
    fields: list[str]
    views: list[Array]
    """For each seat, in one deal: its real view, and then one for each value of the item."""


def check_face_up(dealer: Dealer) -> Outcome:
    game, deals = dealer.game, dealer.fresh_deals()
    items = [(member, place) for member, place in dealt_by_chance(game, deals) if not member.is_declared]
    if not items:
        return Finding(CHECK, True, "The State declares all that the deal draws, but for who moves first.")
    sight = Sight(game)
    real = [_views(sight, deals, seat) for seat in range(game.num_seats)]
    shown = [found for member, place in items if (found := _shown(sight, deals, real, member, place))]
    if not shown:
        return Finding(CHECK, True, f"None of {len(items)} undeclared items of the deal shows to every seat.")

    def seen(item: Shown) -> str:
        return f"Every seat sees state.{item.name} in its first view{in_fields(item.fields)}"

    advice = "If the rules turn it face up, declare it Public()."
    rng = np.random.default_rng(derive(dealer.seed, CHECK))
    for item in shown:
        for views in item.views:
            if evidence := _meant_to_be_undealt(game, views, rng):
                return Finding(CHECK, False, f"{seen(item)}, yet {evidence}. {advice}")
    if game.traits.twins:  # its twin answers for what is hidden
        return Unchecked(CHECK, f"{'. '.join(map(seen, shown[:3]))}. {advice}")
    return Finding(CHECK, False, f"{seen(shown[0])}. {advice}")


def dealt_by_chance(game: Game, deals: Array) -> Iterator[tuple[Member, Place]]:
    """The items that differ among these fresh deals, other than by who moves first."""
    _, first_such, same_mover = np.unique(deals["to_move"], return_index=True, return_inverse=True)
    for member in own_members(game.spec.State):
        values = member.of(deals)
        differs = values != values[first_such[same_mover]]
        for place in np.ndindex(values.shape[1:2]):
            if differs[:, *place].any():
                yield member, place


def _views(sight: Sight, states: Array, seat: int) -> Array:
    """A blank one stands for each that cannot be had."""
    views = sight.game.spec.View.zeros(len(states))
    for row in range(len(states)):
        if (view := sight.view(states[row : row + 1], seat)) is not None:
            views[row : row + 1] = view
    return views


def _shown(sight: Sight, deals: Array, real: list[Array], member: Member, place: Place) -> Shown | None:
    """Give the item other deals' values, and see who can tell."""
    stop_if_asked()
    item: Any = (slice(None), *place)
    values, value_in = np.unique(member.of(deals)[item], axis=0, return_inverse=True)
    tried = np.unique(np.linspace(0, len(values) - 1, _VALUES).astype(int))
    patterns, example = set(), None
    for row in range(_DEALS):
        states = clone(deals[[row] * len(tried)])
        member.of(states)[item] = values[tried]
        views = [_views(sight, states, seat) for seat in range(len(real))]
        alike = np.array([_alike(seen, true) for seen, true in zip(views, real, strict=True)])
        if alike.all(axis=(1, 2)).any():
            continue  # some seat can tell nothing
        value_in_deal = value_in.reshape(-1)
        if any(
            _cancels_out(true, row, value_in_deal, tried, same)
            for true, same in zip(real, alike, strict=True)
        ):
            return None
        views = [
            np.concatenate([true[row : row + 1], seen], dtype=seen.dtype)
            for true, seen in zip(real, views, strict=True)
        ]
        fields = {
            name
            for seen, true in zip(views, real, strict=True)
            for name in _varying(seen)
            if name in _varying(true)
        }
        example = Shown(member.name + "".join(f"[{index}]" for index in place), sorted(fields), views)
        patterns.add(alike.tobytes())
        if connected_components(np.asarray(alike.any(axis=0)))[0] > 1:  # there is something that all can tell
            return example
    # An item that says who holds a card tells each seat whether it does, in the same way in every deal.
    return example if len(patterns) > 1 else None


def _varying(views: Array) -> list[str]:
    return [name for name in views.dtype.names or () if (views[name] != views[name][0]).any()]


def _alike(views: Array, real: Array) -> Array:
    """[view, view] A field that all real deals agree on does not count, such as the size of the stock."""
    alike = np.ones((len(views), len(views)), np.bool_)
    for name in _varying(real):
        flat = views[name].reshape(len(views), -1)
        alike &= (flat[:, np.newaxis] == flat).all(axis=2)
    return alike


def _cancels_out(real: Array, row: int, value_in_deal: Array, tried: Array, alike: Array) -> bool:
    """Whether real deals give a seat this row's view with values that it seemed to tell apart.

    A view may be computed from several secrets and show none, as when it adds up all the unseen cards.
    """
    met = np.isin(tried, value_in_deal[real == real[row]])
    return not alike[np.ix_(met, met)].all()


def _meant_to_be_undealt(game: Game, views: Array, rng: np.random.Generator) -> str | None:
    """What the game's other parts make of the first of these views, with what varies among them blank."""
    blank, fields = clone(views[:1]), set(_varying(views)) & game.layout.fields.keys()
    for name in fields:
        field, values = game.layout.fields[name], views[name]
        least = field.limits(game.rules_record)[0] if isinstance(field, Count) else 0
        empty = NONE if isinstance(field, Choice) else least
        blank[name] = np.where((values != values[0]).any(axis=0), empty, values[0])
    if (without := _decoded(game, blank)) is None:
        return None  # the game insists on the card, as on an upcard
    if _decoded(game, clone(views[:1])) is None:
        return "the game takes that view for plausible only when it is blank there"
    with suppress(InvalidInput):
        if game.traits.sampler:
            worlds = [game.sample_world(without, rng).view(0).stored for _ in range(_WORLDS)]
            if any(fields.intersection(fields_between(worlds[0], world)) for world in worlds):
                return "the game's sampler deals it at random when the view is blank there"
    return None


def _decoded(game: Game, stored: Array) -> Any:
    try:
        return game.decode(game.encode(SeatView(game, stored)))
    except InvalidInput:
        return None
