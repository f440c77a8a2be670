"""A seatview game as a `pyspiel.Game`, and its states."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
import pyspiel

from seatview.api.openspiel.cursor import CHANCE, TERMINAL, Context, Cursor, Guess, replayed
from seatview.api.openspiel.outline import outline
from seatview.core.contract import GameSpec
from seatview.core.options import Settings, Wholes, check_whole, options_of
from seatview.core.text import agent_name
from seatview.engine.game import Game, GameLike
from seatview.engine.game import load_game as load_seatview
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput, OutOfOrder, Unsupported
from seatview.registry import BUILT_IN, find_spec

_Type = pyspiel.GameType
_names: dict[GameSpec, str] = {}  # under which OpenSpiel knows each game


def load_game(game: "GameLike | SpielGame", **options: Any) -> "SpielGame":
    """Any seatview game as a `pyspiel.Game`.

    Args:
        game: Whatever `seatview.load` takes, or a game that this function has returned.
        **options: The game's options.
    """
    if isinstance(game, SpielGame):
        game = game.game
    elif isinstance(game, pyspiel.Game):
        raise InvalidInput(
            f"{game} is OpenSpiel's own game. Load ours with seatview.api.openspiel.load_game."
        )
    return SpielGame(load_seatview(game, **options))


class SpielGame(pyspiel.Game):
    """What `load_game` gives. `game` is the seatview game, whose seats and action ids it keeps."""

    def __init__(self, game: Game) -> None:
        self.game, self._outline = game, outline(game)
        least, most = _utility_bounds(game)
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=self._outline.outcomes,
            num_players=game.num_seats,
            min_utility=least,
            max_utility=most,
            utility_sum=0.0 if game.traits.zero_sum else None,
            max_game_length=self._outline.decisions,
        )
        kind = _game_type(game, _register(game), has_chance=self._outline.draws > 0)
        super().__init__(kind, info, _parameters(game.rules.changed()))
        self._root = Cursor(Context(game, str(self), self._outline.outcomes), game.root())

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self._root)

    def guessed_state(
        self, view: SeatView, player: int, seed: int, stream: np.random.Generator | None = None
    ) -> "SpielState":
        """A state that holds nothing but a view. Whatever else is asked of it comes from a sampled world.

        Args:
            view: A view of this game.
            player: The player whose view it is.
            seed: Of the world.
            stream: If given, it seeds `resample_from_infostate` in this state and those that follow from it.
        """
        player = check_whole("player", player, 0, self.game.num_seats - 1)
        if getattr(view, "game", None) is not self.game:
            view = self.game.decode(self.game.encode(view))
        return SpielState(self, Cursor(self._root.context, None, Guess(view, player, seed, stream)))

    def max_chance_nodes_in_history(self) -> int:
        return self._outline.draws

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if isinstance(iig_obs_type, Mapping):  # OpenSpiel's C++ passes the parameters alone if it has no type
            iig_obs_type, params = None, iig_obs_type
        one_seat = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if params or (
            iig_obs_type and not (iig_obs_type.public_info and iig_obs_type.private_info == one_seat)
        ):
            raise Unsupported(f"{self.game} has one observer, with no parameters: all that one seat knows.")
        return _Observer(self.game)

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.game,)


class SpielState(pyspiel.State):
    """A point of a `SpielGame`. A player's observation and information state are both the seat's view."""

    def __init__(self, game: SpielGame, cursor: Cursor) -> None:
        super().__init__(game)
        self.cursor = cursor

    def current_player(self) -> int:
        return self.cursor.player

    def is_terminal(self) -> bool:
        return self.cursor.player == TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.cursor.chance_outcomes()

    def returns(self) -> list[float]:
        return self.cursor.returns()

    def rewards(self) -> list[float]:
        return self.cursor.rewards()

    def information_state_string(self, player: int | None = None) -> str:
        return self.cursor.text(self._checked(player))

    def information_state_tensor(self, player: int | None = None) -> list[float]:
        return self.cursor.tensor(self._checked(player)).tolist()

    # OpenSpiel's own versions reach the same results through the observer, more slowly.
    observation_string, observation_tensor = information_state_string, information_state_tensor

    def view(self, player: int | None = None) -> SeatView:
        """What a player knows here.

        Args:
            player: By default, the one to move.
        """
        view = None if self.cursor.player == CHANCE else self.cursor.view(self._checked(player))
        if view is None:
            raise OutOfOrder(
                "A chance node is in the middle of a deal or a move, so no seat has a view of it."
            )
        return view

    def observe(self, player: int | None = None) -> Observation:
        """A player's observation and action mask, as a seatview policy takes them.

        Args:
            player: By default, the one to move.
        """
        view, game = self.view(player), self.cursor.game
        mask = np.zeros(game.num_actions, np.int8)
        mask[view.legal_actions()] = 1
        return {"observation": game.encode(view), "action_mask": mask}

    def resample_from_infostate(
        self, player_id: int, probability_sampler: Callable[[], float]
    ) -> "SpielState":
        """A state that a player cannot tell from this one. It has no history.

        Args:
            player_id: The player.
            probability_sampler: It gives a number from 0 to 1, which seeds the world.
        """
        self.cursor.game.require("sampler", "resample_from_infostate")
        stream = self.cursor.guess.stream if self.cursor.guess else None
        seed = int((stream.random() if stream else probability_sampler()) * 2**53)
        return self.get_game().guessed_state(self.view(player_id), player_id, seed, stream)

    def _checked(self, player: int | None) -> int:
        if player is None:
            if self.cursor.player < 0:
                raise OutOfOrder("No player is to move in this state, so say whose view is meant.")
            return self.cursor.player
        seats = self.cursor.game.num_seats
        return (
            player
            if type(player) is int and 0 <= player < seats
            else check_whole("player", player, 0, seats - 1)
        )

    def _legal_actions(self, player: int) -> list[int]:
        return self.cursor.legal_actions()

    def _apply_action(self, action: int) -> None:
        self.cursor = self.cursor.child(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return f"draw {action}" if player == CHANCE else self.cursor.game.action_name(action)

    def __str__(self) -> str:
        """Every player's view, and the moves and draws that lead here."""
        cursor = self.cursor
        views = [cursor.text(player) for player in range(cursor.game.num_seats)]
        start = (
            f"a world of {agent_name(cursor.guess.player)} ({cursor.guess.seed})" if cursor.guess else "root"
        )
        return "\n".join([*views, f"from {start}: {' '.join(map(str, cursor.moves))}"])

    def __reduce__(self) -> tuple[Any, ...]:
        return replayed, (self.get_game(), *self.cursor.recipe())

    def __deepcopy__(self, memo: Any) -> "SpielState":
        return self.clone()


class _Observer:
    """OpenSpiel's interface for strings and tensors. `dict` names the two parts of `tensor`."""

    def __init__(self, game: Game) -> None:
        self.tensor = np.zeros(game.num_seats + game.observation_size, np.float32)
        self.dict = {"player": self.tensor[: game.num_seats], "observation": self.tensor[game.num_seats :]}

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor[:] = state.information_state_tensor(player)

    def string_from(self, state: SpielState, player: int) -> str:
        return state.information_state_string(player)


def _utility_bounds(game: Game) -> tuple[float, float]:
    if game.rules.reward == "win":
        return -1.0, 1.0
    rules = game.rules_record
    least, most = (
        (rules.least_score, rules.most_score) if rules.match else (rules.least_points, rules.most_points)
    )
    is_lead = game.traits.zero_sum and not rules.net_points
    return (float(least - most), float(most - least)) if is_lead else (float(least), float(most))


def _game_type(game: Game, name: str, has_chance: bool) -> Any:
    spec, match = game.spec, bool(game.rules.match and game.spec.match_winners)
    pays_early = game.rules.reward == "points" and (match or spec.points_so_far is not None)
    recalls = game.traits.perfect_recall and not match  # a view forgets the deals before
    return _Type(
        short_name=name,
        long_name=f"seatview {game.id}",
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC if has_chance else _Type.ChanceMode.DETERMINISTIC,
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=_Type.Utility.ZERO_SUM if game.traits.zero_sum else _Type.Utility.IDENTICAL,
        reward_model=_Type.RewardModel.REWARDS if pays_early else _Type.RewardModel.TERMINAL,
        max_num_players=game.num_seats,
        min_num_players=game.num_seats,
        provides_information_state_string=recalls,
        provides_information_state_tensor=recalls,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(Settings(spec.Rules, spec.name, {}, spec.defaults)),
    )


def _parameters(options: Mapping[str, Any]) -> dict[str, Any]:
    """OpenSpiel has no lists, and a comma ends a parameter, so a list is written as `[3 2]`."""
    return {
        name: f"[{' '.join(map(str, value))}]" if isinstance(value, tuple) else value
        for name, value in options.items()
    }


def _options(spec: GameSpec, parameters: Mapping[str, Any]) -> dict[str, Any]:
    def listed(text: str) -> list[Any]:
        return [int(item) if item.isdecimal() else item for item in text.strip("[]").split()]

    declared = options_of(spec.Rules)
    return {
        name: listed(value) if isinstance(declared.get(name), Wholes) else value
        for name, value in parameters.items()
    }


def _register(game: Game) -> str:
    """Make a game known to `pyspiel.load_game`, on which serialising relies, and return its name there."""
    spec = game.spec
    if spec not in _names:
        name = f"seatview_{spec.name}" + f"_v{spec.version}" * (spec.version > 0)
        while name in _names.values():
            name += "_changed"

        # A class, since OpenSpiel lets go of it after Python has shut down, which would free a function.
        class Maker:
            def __new__(cls, parameters: Mapping[str, Any]) -> Any:
                return SpielGame(Game(spec, _options(spec, parameters)))

        pyspiel.register_game(_game_type(game, name, has_chance=True), Maker)
        _names[spec] = name
    return _names[spec]


for _id in BUILT_IN:
    _register(Game(find_spec(_id), {}))
