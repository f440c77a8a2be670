"""A spec compiled under one set of options: its sizes, its action names, and the checks of its arrays."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from seatview._support.naming import format_call, shown
from seatview.core import Array
from seatview.core.contract import GameSpec
from seatview.core.options import Settings
from seatview.core.text import agent_name
from seatview.engine.action_names import ActionReader
from seatview.engine.actions import as_action
from seatview.engine.codec import FINE, Layout
from seatview.engine.drivers import IMPLAUSIBLE, drivers
from seatview.engine.limits import check_fields, check_records, check_setup
from seatview.engine.traits import Traits
from seatview.errors import IllegalAction, InvalidInput, Unsupported

Seats = TypeVar("Seats", int, Array)


class CompiledGame:
    """The part of a `Game` on which its views, worlds and nodes stand."""

    def __init__(self, spec: GameSpec, options: Mapping[str, Any]) -> None:
        self.spec = spec
        self.name = spec.name
        self.id = spec.id
        check_records(spec)
        self.drivers = drivers(spec)
        self.rules = Settings(spec.Rules, spec.name, options, spec.defaults)

        self.compiled_rules = stored = self.rules.compiled()
        setup = spec.setup(spec.Rules.read(stored[0]))
        check_setup(spec, setup)
        if setup.sides == 1 and self.rules.reward != "points":
            raise InvalidInput(f'{spec.name} is cooperative, so nobody wins: it needs reward="points".')
        stored["seats"], stored["sides"] = setup.seats, setup.sides
        stored["net_points"] = setup.net_points
        stored["least_points"], stored["most_points"] = setup.points
        stored["least_score"], stored["most_score"] = setup.scores or setup.points
        self.rules_record: Any = spec.Rules.read(stored[0])

        self._rules_of_play = {**self.rules, **setup.resolved, "match": None, "reward": None}
        self.num_seats = setup.seats
        self.num_sides = setup.sides
        self.action_names = ("wait", *setup.actions)
        self.num_actions = len(self.action_names)
        self.traits = Traits.of(spec, setup.sides)
        check_fields(spec, self.rules_record)
        self.layout = Layout(spec.View, self.rules_record)
        self.observation_size = self.layout.size

    def require(self, trait: str, purpose: str) -> None:
        """Raise `Unsupported` unless the game has a trait.

        Args:
            trait: The name of one of its `traits`, such as "sampler".
            purpose: What needs it, as the subject of the error's sentence.
        """
        if lack := self.traits.lacking(trait):
            raise Unsupported(f"{purpose} cannot be had here: {self} {lack}.")

    def side_of(self, seat: Seats) -> Seats:
        """The side that a seat plays for. Partners sit alternately.

        Args:
            seat: A seat, or an array of seats, which gives an array.
        """
        return seat % self.num_sides

    def action_name(self, action: Any) -> str:
        """The name of an action.

        Args:
            action: Its id.
        """
        number = as_action(action)
        if not 0 <= number < self.num_actions:
            raise InvalidInput(f"{self} has actions 0 to {self.num_actions - 1}, not {shown(action)}.")
        return self.action_names[number]

    def action_id(self, name: str) -> int:
        """The id of an action.

        Args:
            name: Its name, in any letter case and spacing.
        """
        return self.action_reader.action_id(name)

    @cached_property
    def action_reader(self) -> ActionReader:
        """It finds this game's actions by name, and suggests one for a near miss."""
        return ActionReader(str(self), self.action_names, self.spec.tidy)

    def illegal(self, seat: int, action: int, legal: Sequence[int]) -> IllegalAction:
        """The error for an illegal action. It tells the seat nothing that its mask does not."""
        return IllegalAction(f"{agent_name(seat)} {self.refusal(action, legal)}")

    def refusal(self, action: int, legal: Sequence[int]) -> str:
        """The words of that error after its subject."""
        if 0 <= action < self.num_actions:
            attempt = f'"{self.action_names[action]}"'
        else:
            attempt = f"take action {action}: actions run from 0 to {self.num_actions - 1}"
        choices = ", ".join(f'"{self.action_names[choice]}"' for choice in legal)
        return f"cannot {attempt}. Legal: {choices}."

    def check_floats(self, observations: Any, batched: bool) -> Array:
        """One flat observation, or a batch of them, as the float32 array that compiled code takes."""
        return self._check_array("observation", observations, self.observation_size, np.float32, batched)

    def check_masks(self, masks: Any, batched: bool) -> Array:
        """The same for action masks, as int8."""
        checked = self._check_array("action mask", masks, self.num_actions, np.bool_, batched)
        if not checked.any(axis=-1).all():
            raise InvalidInput('An action mask is never empty: a seat with nothing to decide has "wait".')
        return checked.view(np.int8)

    def _check_array(self, what: str, value: Any, size: int, dtype: type[np.generic], batched: bool) -> Array:
        try:
            given = np.asarray(value)
        except ValueError:
            given = np.asarray(None)
        if given.dtype.kind not in "biuf":
            raise InvalidInput(f"An {what} is an array of numbers, not {shown(value)}.")
        if given.ndim != 1 + batched or given.shape[-1] != size:
            expected = f"(n, {size})" if batched else f"({size},)"
            raise InvalidInput(f"An {what} of {self} has shape {expected}, not {given.shape}.")
        ready = given.dtype == dtype and given.flags.carray
        return given if ready else np.array(given, dtype, order="C")

    def read_views(self, observations: Array) -> Array:
        """Decode a batch that `check_floats` has passed into an array of view records."""
        views = np.empty(len(observations), self.spec.View.dtype)
        row, fault = self.drivers.read(observations, self.layout.pieces, self.compiled_rules, views)
        if fault == FINE:
            return views
        subject = "This" if len(views) == 1 else f"Row {row}"
        if fault == IMPLAUSIBLE:
            cause = "its fields contradict each other"
        else:
            field = self.layout.field_at(fault)
            cause = f"its field {field} cannot hold {observations[row, fault]:g} at index {fault}"
        raise InvalidInput(f"{subject} is not an observation of {self}: {cause}.")

    def plays_like(self, other: "CompiledGame") -> bool:
        """Whether the two differ at most in `match` and `reward`, and so share observations and policies.

        Args:
            other: Another game.
        """
        return self.id == other.id and self._rules_of_play == other._rules_of_play

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CompiledGame) and self.spec is other.spec and self.rules == other.rules

    def __hash__(self) -> int:
        return hash((self.id, *self.rules.values()))

    def __str__(self) -> str:
        return format_call(self.name, self.rules.changed())

    def __repr__(self) -> str:
        return f"<Game {format_call(self.id, self.rules.changed())}>"

    def __deepcopy__(self, memo: Any) -> Self:
        return self
