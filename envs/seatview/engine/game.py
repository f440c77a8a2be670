"""A game under one set of options, with its views, sampled worlds and tree; and how one is loaded."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from seatview._support.naming import format_call, is_import, merge_options, parse_call, shown
from seatview.core import Array
from seatview.core.contract import GameSpec
from seatview.core.rng import draw_keys
from seatview.engine.branching import fields_start
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.node import Node
from seatview.engine.seat_view import SeatView, encode_view
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview.errors import InvalidInput
from seatview.registry import find_spec, import_spec, is_built_in, locator

if TYPE_CHECKING:
    from PIL.Image import Image


NO_WORLD = "No deal fits this observation, so no game can have produced it."


class Game(CompiledGame):
    """A game under one set of options. `seatview.load` makes one.

    It is immutable, and so shared freely among environments, bots and threads.

    Attributes:
        name: Such as "dominoes".
        id: The name with the version, such as "dominoes-v0".
        spec: The `GameSpec` that it is made of.
        rules: The value of every option, by key or by attribute.
        traits: What it is and what it offers, such as `traits.zero_sum` and `traits.sampler`.
        num_seats: How many play.
        num_sides: How many teams they form. Without partners, each seat is one.
        num_actions: The length of an action mask.
        action_names: By id. Action 0 is always `wait`.
        observation_size: How many floats an observation has.
    """

    def root(self) -> Node:
        """The top of the game tree, before the deal."""
        return Node.root_of(self)

    def key(self, observation: Any) -> bytes:
        """The information state of a seat, as `node.key()` gives it.

        Args:
            observation: The seat's view, its flat observation, or the dict that holds that.
        """
        view = self._own(observation) if isinstance(observation, SeatView) else self.decode(observation)
        return view.stored.tobytes()[fields_start(self.spec.View) :]

    def decode(self, observation: Any) -> SeatView:
        """The view that an observation shows. It raises `InvalidInput` for one that is not of this game.

        Args:
            observation: The flat array, or the dict that holds it.
        """
        flat = observation.get("observation") if isinstance(observation, Mapping) else observation
        return SeatView(self, self.read_views(self.check_floats(flat, batched=False)[np.newaxis]))

    def encode(self, view: SeatView) -> Array:
        """The observation of a view: the inverse of `decode`.

        Args:
            view: A view of this game, or of one that it `plays_like`.
        """
        return encode_view(self._own(view))

    def picture(self, view: SeatView) -> "Image":
        """A view as a Pillow image, of one size for this game and these options.

        Args:
            view: A view of this game, or of one that it `plays_like`.
        """
        from seatview.engine.picture import draw

        return draw(self._own(view))

    def sample_world(self, view: SeatView, rng: np.random.Generator) -> World:
        """Guess the whole game: a world that fits the view, in which the viewer is seat 0.

        Args:
            view: What the seat knows, as `decode` gives it.
            rng: It decides what the seat cannot see, and the chance that is still to come.
        """
        self.require("sampler", "A sampled world")
        world, key = World(Tables(self, 1)), int(draw_keys(rng, 1)[0])
        if not self.drivers.sample(self._own(view).stored, key, world.tables.states, world.tables.moves):
            raise InvalidInput(NO_WORLD)
        return world

    def _own(self, view: SeatView) -> SeatView:
        if not isinstance(view, SeatView):
            raise InvalidInput(f"Expected a view, as game.decode(observation) gives, not {shown(view)}.")
        if view.game is self:
            return view
        if not self.plays_like(view.game):
            raise InvalidInput(f"This is a view of {view.game}, not of {self}.")
        return self.decode(encode_view(view))

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (locator(self.spec), dict(self.rules), is_built_in(self.spec))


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
    return Game(_named_spec(name), merge_options(typed.items(), options.items()))


def as_typed(game: Game) -> str:
    """The name by which a command finds this game: `module:attribute`, if that is how it was named."""
    source = locator(game.spec)
    return (
        format_call(source, game.rules.changed())
        if isinstance(source, str) and is_import(source)
        else str(game)
    )


def _named_spec(name: str) -> GameSpec:
    if name.lower().endswith(".py") and not is_import(name):
        module = name.replace("\\", "/").rpartition("/")[2][:-3]
        raise InvalidInput(
            f"A game in a file is named as module:attribute, such as {module}:SPEC in its folder."
        )
    return import_spec(name) if is_import(name) else find_spec(name)


def stored_game(game_id: str, options: Mapping[str, Any]) -> Game:
    """The game that a stored file names. It must be registered: a file alone never causes an import."""
    if not isinstance(game_id, str) or not isinstance(options, Mapping):
        raise InvalidInput(
            f"A game is stored as an id and options, not {shown(game_id)} and {shown(options)}."
        )
    return Game(find_spec(game_id), options)


def _reopen(game: GameLike, options: Mapping[str, Any], built_in: bool = True) -> Game:
    spec = game if isinstance(game, GameSpec) else _named_spec(str(game))
    if not built_in and is_built_in(spec):
        raise InvalidInput(f"Your own {spec.id} is not registered in this process, only the built-in one.")
    return Game(spec, options)
