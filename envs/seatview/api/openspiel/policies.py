"""OpenSpiel's policies, agents and bots as seatview policies. They get a state made from the view alone."""

import random
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python import rl_agent, rl_environment

from seatview._support.naming import shown
from seatview.api.openspiel.game import SpielGame, SpielState, load_game
from seatview.api.openspiel.seats import SeatFinder, SeatRule
from seatview.core import Array
from seatview.core.base import WAIT
from seatview.core.rng import draw_keys
from seatview.engine.game import GameLike
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput, PolicyError

_SEEDS = 2**31  # OpenSpiel's C++ takes a seed as an int
_TOLERANCE = 1e-4  # room for a float32 softmax


def as_policy(
    game: GameLike | SpielGame, source: Any, *, seat: SeatRule = None, name: str | None = None
) -> "SpielPolicy":
    """Something from OpenSpiel as a policy for `evaluate`, `exploitability` and the rest.

    Args:
        game: The game that `source` is for: what `load_game` gave, or whatever it takes.
        source: A `Policy`, an RL agent, a `pyspiel.Bot`, or a function (player, seed) that makes a bot; or
            a list with one of these for each player. Policies and agents give a policy with `probabilities`.
        seat: The player to play as when the view does not show its seat: by default a lone agent's own, or
            else 0. Or a function from a view to its seat, which then always decides.
        name: The policy's name in reports. By default, that of the source's class.
    """
    spiel = load_game(game)
    seats, listed = spiel.game.num_seats, isinstance(source, list | tuple)
    if listed and len(source) != seats:
        raise InvalidInput(f"{spiel.game} has {seats} players, but the list has {len(source)} sources.")
    sources = list(source) if listed else [source] * seats
    for player, each in enumerate(sources):
        _check(spiel, each)
        if listed and _own_player(each) not in (None, player):
            raise InvalidInput(f"Place {player} of the list holds player {_own_player(each)}'s agent or bot.")
    finder = SeatFinder(spiel.game, seat, usual=_own_player(sources[0]) or 0)
    kind = MixedSpielPolicy if all(map(_states_probabilities, sources)) else SpielPolicy
    return kind(spiel, sources, finder, name or getattr(sources[0], "__name__", type(sources[0]).__name__))


class SpielPolicy:
    """What `as_policy` gives."""

    def __init__(self, spiel: SpielGame, sources: Sequence[Any], finder: SeatFinder, name: str) -> None:
        self.game, self.name = spiel.game, name
        self._spiel, self._sources, self._finder = spiel, sources, finder

    def act(self, obs: Observation, rng: np.random.Generator) -> int:
        """A legal action for the seat that has this observation."""
        view, stream = self.game.decode(obs), np.random.default_rng(draw_keys(rng, 1))
        if view.legal_actions() == [WAIT]:
            return WAIT
        player, source = self._source_for(view)
        if _states_probabilities(source):
            return int(stream.choice(self.game.num_actions, p=self._stated(view, player, source)))
        world_seed, bot_seed = stream.integers(_SEEDS, size=2).tolist()
        bot = source if isinstance(source, pyspiel.Bot) else source(player, bot_seed)
        if not isinstance(bot, pyspiel.Bot):
            raise PolicyError(f"{self.name}(player, seed) must return a pyspiel.Bot, not {shown(bot)}.")
        _refuse_cpp_search(bot)
        with _seeded(bot, stream):
            return int(bot.step(self._spiel.guessed_state(view, player, world_seed, stream)))

    def _source_for(self, view: SeatView) -> tuple[int, Any]:
        player = self._finder(view)
        source = self._sources[player]
        if _own_player(source) not in (None, player):
            raise PolicyError(
                f"{self.name} plays only as player {_own_player(source)}, and this is a view of player "
                f"{player}. Give as_policy a list with one for each player."
            )
        return player, source

    def _stated(self, view: SeatView, player: int, source: Any) -> Array:
        # The world follows from the view, so the probabilities are exact even if the source looks into it.
        seed = zlib.crc32(self.game.key(view))
        state = self._spiel.guessed_state(view, player, seed, np.random.default_rng(seed + 1))
        is_agent = isinstance(source, rl_agent.AbstractAgent)
        stated = _ask_agent(source, state) if is_agent else source.action_probabilities(state)
        legal, weights = state.legal_actions(), np.zeros(self.game.num_actions)
        weights[legal] = [stated.get(action, 0.0) for action in legal]
        for action in stated.keys() - legal:
            if stated[action] > _TOLERANCE:
                raise PolicyError(f"{self.name} {self.game.refusal(action, legal)}")
        if not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
            raise PolicyError(
                f"{self.name} gives the legal actions the probabilities {weights[legal].tolist()}."
            )
        return weights / weights.sum()  # Deep CFR's softmax includes the illegal actions

    def __repr__(self) -> str:
        return f"<Policy {self.name} for {self.game}>"


class MixedSpielPolicy(SpielPolicy):
    """One whose sources all state their probabilities."""

    def probabilities(self, obs: Observation) -> Array:
        """The probability that `act` takes each action."""
        view = self.game.decode(obs)
        if view.legal_actions() == [WAIT]:
            return (np.arange(self.game.num_actions) == WAIT).astype(float)
        return self._stated(view, *self._source_for(view))


def _states_probabilities(source: Any) -> bool:
    return isinstance(source, rl_agent.AbstractAgent) or hasattr(source, "action_probabilities")


def _own_player(source: Any) -> int | None:
    """The one player that an agent or a bot was made for, if it says."""
    if not isinstance(source, rl_agent.AbstractAgent | pyspiel.Bot):
        return None
    player = getattr(source, "player_id", getattr(source, "_player_id", None))
    return player() if callable(player) else player


def _refuse_cpp_search(source: Any) -> None:
    """These let go of Python's lock and then clone the state, which crashes on any game written in Python."""
    if isinstance(source, pyspiel.MCTSBot | pyspiel.ISMCTSBot):
        kind = type(source).__name__
        raise InvalidInput(
            f"pyspiel.{kind} cannot search a game that is written in Python. "
            f"Use the {kind} of open_spiel.python.algorithms."
        )


def _check(spiel: SpielGame, source: Any) -> None:
    _refuse_cpp_search(source)
    if not (_states_probabilities(source) or isinstance(source, pyspiel.Bot) or callable(source)):
        hint = " Give its average_policy()." if hasattr(source, "average_policy") else ""
        raise InvalidInput(f"{shown(source)} is not an OpenSpiel policy, RL agent or bot.{hint}")
    own = getattr(source, "game", getattr(source, "_game", None))
    if isinstance(own, pyspiel.Game) and not (isinstance(own, SpielGame) and own.game.plays_like(spiel.game)):
        raise InvalidInput(f"This {type(source).__name__} was made for {own}, not for {spiel}.")


def _ask_agent(agent: Any, state: SpielState) -> Mapping[int, float]:
    """An agent's probabilities, without its learning anything. NFSP gives those of its average policy."""
    players, player, legal = range(state.num_players()), state.current_player(), state.legal_actions()
    observations = {
        "info_state": [state.information_state_tensor() if each == player else None for each in players],
        "legal_actions": [legal if each == player else [] for each in players],
        "current_player": player,
    }
    step = rl_environment.TimeStep(observations, None, None, rl_environment.StepType.FIRST)
    modes = type(agent.mode) if hasattr(agent, "temp_mode_as") else ()
    average = next((mode for mode in modes if mode.name.upper() == "AVERAGE_POLICY"), None)
    with _global_generators_kept(), agent.temp_mode_as(average) if average else nullcontext():
        probabilities = agent.step(step, is_evaluation=True).probs
    return {action: float(probabilities[action]) for action in legal}


@contextmanager
def _global_generators_kept() -> Iterator[None]:
    """OpenSpiel's agents train on the global generators, which scoring them must not move."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


@contextmanager
def _seeded(bot: Any, stream: np.random.Generator) -> Iterator[None]:
    """Seed the global generators, and those that a bot or one of its members, such as an evaluator, holds."""
    members = [*getattr(bot, "__dict__", {}).values()]
    members += [inner for member in members for inner in getattr(member, "__dict__", {}).values()]
    seeders: list[Callable[[int], Any]] = [random.seed, np.random.seed]
    seeders += [each.seed for each in members if isinstance(each, np.random.RandomState | random.Random)]
    with _global_generators_kept():
        for seed in seeders:
            seed(int(stream.integers(_SEEDS)))
        for each in members:
            if isinstance(each, np.random.Generator):
                each.bit_generator.state = type(each.bit_generator)(int(stream.integers(_SEEDS))).state
        yield
