"""A game under one set of options: its sizes, its action names, its views and their observations."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

from seatview.core.action_names import ActionReader
from seatview.core.actions import agent_name, as_action
from seatview.core.codec import FINE, Layout
from seatview.core.contract import GameSpec
from seatview.core.drivers import IMPLAUSIBLE, drivers, encode_one
from seatview.core.naming import format_call, merge_options, parse_call, shown
from seatview.core.options import Settings
from seatview.core.record import Array
from seatview.core.rng import draw_keys
from seatview.core.seat_view import SeatView
from seatview.core.table import MAX_ACTIONS, MAX_SEATS
from seatview.core.tables import Tables
from seatview.core.world import World
from seatview.errors import IllegalAction, InvalidInput
from seatview.registry import find_spec, is_registered

if TYPE_CHECKING:
    from PIL.Image import Image

Seats = TypeVar("Seats", int, Array)

NO_WORLD = "No deal fits this observation, so no game can have produced it."


class Game:
    """Immutable, and so shared freely among environments, bots and threads. `seatview.load` makes one."""

    def __init__(self, spec: GameSpec, options: Mapping[str, Any]) -> None:
        self.spec = spec
        self.name = spec.name
        self.id = spec.id
        self.drivers = drivers(spec)
        self.rules = Settings(spec.Rules, spec.name, options, spec.defaults)

        self.compiled_rules = stored = self.rules.compiled()
        setup = spec.setup(spec.Rules.read(stored[0]))
        if not 2 <= setup.sides <= setup.seats <= MAX_SEATS or len(setup.actions) >= MAX_ACTIONS:
            raise InvalidInput(f"A game has 2 to {MAX_SEATS} seats and at most {MAX_ACTIONS} actions.")
        stored["seats"], stored["sides"] = setup.seats, setup.sides
        stored["least_points"], stored["most_points"] = setup.points
        stored["least_score"], stored["most_score"] = setup.scores
        self.rules_record: Any = spec.Rules.read(stored[0])

        self.num_seats = setup.seats
        self.num_sides = setup.sides
        self.action_names = ("wait", *setup.actions)
        self.num_actions = len(self.action_names)
        self.layout = Layout(spec.View, self.rules_record)
        self.observation_size = self.layout.size

    def side_of(self, seat: Seats) -> Seats:
        """The side that a seat plays for, or that of each seat in an array. Partners sit alternately."""
        return seat % self.num_sides

    def action_name(self, action: Any) -> str:
        """The name of an action id."""
        number = as_action(action)
        if not 0 <= number < self.num_actions:
            raise InvalidInput(f"{self} has actions 0 to {self.num_actions - 1}, not {shown(action)}.")
        return self.action_names[number]

    def action_id(self, name: str) -> int:
        """The id of an action name, in any letter case and spacing."""
        return self.action_reader.action_id(name)

    @cached_property
    def action_reader(self) -> ActionReader:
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

    def decode(self, observation: Any) -> SeatView:
        """The view that an observation shows. It takes the flat array, or the dict that holds it."""
        flat = observation.get("observation") if isinstance(observation, Mapping) else observation
        return SeatView(self, self.read_views(self.check_floats(flat, batched=False)[np.newaxis]))

    def encode(self, view: SeatView) -> Array:
        """The observation of a view: the inverse of `decode`."""
        observation = np.empty(self.observation_size, np.float32)
        encode_one(self._own(view).stored, self.layout.pieces, observation)
        return observation

    def picture(self, view: SeatView) -> "Image":
        """A view as a Pillow image, of one size for this game and these options."""
        from seatview.core.picture import draw

        return draw(self._own(view))

    def sample_world(self, view: SeatView, rng: np.random.Generator) -> World:
        """Guess the whole game: a world that fits the view, in which the viewer is seat 0."""
        world, key = World(Tables(self, 1)), int(draw_keys(rng, 1)[0])
        if not self.drivers.sample(self._own(view).stored, key, world.tables.states, world.tables.moves):
            raise InvalidInput(NO_WORLD)
        return world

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

    def _own(self, view: SeatView) -> SeatView:
        if not isinstance(view, SeatView):
            raise InvalidInput(f"Expected a view, as game.decode(observation) gives, not {shown(view)}.")
        if view.game is self:
            return view
        if not self.plays_like(view.game):
            raise InvalidInput(f"This is a view of {view.game}, not of {self}.")
        return self.decode(view.game.encode(view))

    def plays_like(self, other: "Game") -> bool:
        """Whether the two differ at most in `match` and `reward`, and so share observations and policies."""
        same = all(
            other.rules.get(name) == self.rules[name] for name in self.rules.keys() - {"match", "reward"}
        )
        return self.id == other.id and same

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.spec is other.spec and self.rules == other.rules

    def __hash__(self) -> int:
        return hash((self.id, *self.rules.values()))

    def __str__(self) -> str:
        return format_call(self.name, self.rules.changed())

    def __repr__(self) -> str:
        return f"<Game {format_call(self.id, self.rules.changed())}>"

    def __deepcopy__(self, memo: Any) -> "Game":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.id if is_registered(self.spec) else self.spec, dict(self.rules))


GameLike: TypeAlias = str | Game | GameSpec


def load_game(game: GameLike, **options: Any) -> Game:
    """The game with these options. Keywords change those of a Game, and add to those in a name."""
    if isinstance(game, Game):
        return Game(game.spec, {**game.rules, **merge_options(options.items())}) if options else game
    if isinstance(game, GameSpec):
        return Game(game, options)
    if not isinstance(game, str):
        raise InvalidInput(f'A game is a name such as "dominoes", not {shown(game)}.')
    name, typed = parse_call(game)
    return Game(find_spec(name), merge_options(typed.items(), options.items()))


def _reopen(game: GameLike, options: Mapping[str, Any]) -> Game:
    return load_game(game, **options)
