"""The policy `search`: its options, and how it spends its budget on one decision."""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from typing import Annotated, Any

import numpy as np

from seatview._support.naming import format_call
from seatview.core import Array, Record, driver, local
from seatview.core.base import MAX_ACTIONS, Moves
from seatview.core.contract import GameSpec
from seatview.core.move_lists import write_mask
from seatview.core.options import Real, Settings, Switch, Whole, check_whole
from seatview.core.rng import derive
from seatview.engine.game import GameLike, load_game
from seatview.engine.kernels import guarded, kernels
from seatview.engine.policy import Policy, find_policy, has_memory, policy_name
from seatview.engine.tables import Observation, Tables, states_at
from seatview.engine.world import World
from seatview.errors import InvalidInput
from seatview_baselines.bot import WRONG_MASK, baselines_of
from seatview_baselines.policies import MixedPolicy
from seatview_baselines.probabilities import Asker, has_probabilities
from seatview_baselines.search.improvement.beliefs import resample
from seatview_baselines.search.improvement.questions import is_shipped
from seatview_baselines.search.improvement.simulator import Simulator
from seatview_baselines.search.improvement.update import Advantages, advantages, improved, normalised
from seatview_baselines.search.pimc import MAX_SAMPLES, shortlister
from seatview_baselines.search.playout import OBJECTIVE

_FIRST_WORLDS = 12  # they tell what a world costs
_GROWTH = 6  # of the worlds from one round to the next, between which hopeless moves are dropped
_HOPE = 1.5  # standard errors by which a move may trail the policy, and stay in


class Params(Record):
    budget: Annotated[int, Whole(5000, 1, 10**9, "About how often the policy is asked for one move.")]
    samples: Annotated[int, Whole(1000, 1, MAX_SAMPLES, "The most worlds to play out for one move.")]
    moves: Annotated[int, Whole(4, 2, MAX_ACTIONS, "The most moves to try, of those that the policy ranks.")]
    floor: Annotated[float, Real(0.0, 0.0, 1.0, "A move that the policy makes less often is not tried.")]
    margin: Annotated[float, Real(1.0, 0.0, 100.0, "Standard errors of an advantage that count as noise.")]
    step: Annotated[float, Real(1.0, 0.0, 1e6, "How far to move from the policy; 1000 plays the best move.")]
    recall: Annotated[int, Whole(MAX_ACTIONS, 0, MAX_ACTIONS, "The latest moves that weigh a world.")]
    doubt: Annotated[float, Real(0.02, 0.0, 1.0, "How often the others are taken to move at random.")]
    guesses: Annotated[int, Whole(2, 1, 1000, "Worlds weighed for each that is played out.")]
    infer: Annotated[bool, Switch(True, "Suit the worlds to the others' play first, if the game can.")]
    objective: Annotated[int, OBJECTIVE]


class Search(MixedPolicy):
    """A policy, improved at each move. All that it samples follows from the observation alone, so its
    `probabilities` are exact.

    Args:
        game: A name or a loaded game. It needs a sampler of worlds.
        policy: Whatever `load` takes. It needs `probabilities`, and no memory.
        options: Those of `Params`, in place of the game's defaults. `.options` has the values in use.
    """

    def __init__(self, game: GameLike, /, policy: Any = "expert", **options: Any) -> None:
        game = load_game(game)
        game.require("sampler", "search")
        defaults = baselines_of(game.spec).search_defaults.get("search", {})
        self.options = Settings(Params, "search", options, defaults)
        self.policy = base = find_policy(policy, game)
        if not has_probabilities(base) or has_memory(base):
            raise InvalidInput(
                f"search cannot improve {policy_name(base)}: it needs a policy that has probabilities and no "
                "memory, such as expert or a checkpoint."
            )
        if self.options.objective == "win":
            game.require("zero_sum", "search with objective=win")
        super().__init__(game, format_call("search", {"policy": policy_name(base)} | self.options.changed()))
        self.thread_safe = bool(getattr(base, "thread_safe", False))
        player = base.quickened() if isinstance(base, MixedPolicy) else base
        model = player.softened() if isinstance(player, MixedPolicy) else base
        is_for_points = game.rules.match or game.rules.reward == "points" or game.num_sides == 1
        by_points = {"auto": is_for_points, "win": False, "points": True}[self.options.objective]
        own = base.simulator() if isinstance(base, MixedPolicy) else None
        self._simulator: Simulator = (own or Simulator)(game, player, model, self.options, by_points)

    def beliefs(self, obs: Observation, samples: int = 1000) -> tuple[list[World], Array]:
        """Worlds that fit an observation, with the viewer as seat 0, and weights for them that add up to 1.

        Args:
            obs: Of one seat, on its turn.
            samples: How many worlds.
        """
        game, observations = self.game, self._unpack(obs, batched=False)[0]
        count, seed = check_whole("samples", samples, 1, MAX_SAMPLES), _seed_of(observations[0])
        states, log_weights, _ = self._simulator.worlds(game.read_views(observations), count, derive(seed))
        worlds = [World(Tables(game, 1)) for _ in range(count)]
        for index, world in enumerate(worlds):
            world.tables.restore(states[index : index + 1])
        return worlds, normalised(log_weights)

    def _chances(self, observations: Array, masks: Array) -> Array:
        views, legal, listed = self.game.read_views(observations), np.empty_like(masks), np.empty_like(masks)
        _lister(self.game.spec)(views, legal, listed)
        if (legal != masks).any():
            raise InvalidInput(WRONG_MASK)
        chances, rows = masks.astype(np.float64), np.flatnonzero(np.count_nonzero(masks, axis=1) > 1)
        if not len(rows):
            return chances
        obs = {"observation": observations[rows], "action_mask": masks[rows]}
        chances[rows] = leanings = self._ask(self.policy, obs)
        if self._simulator.model is not self.policy:
            leanings = self._ask(self._simulator.model, obs)
        for row, leaning in zip(rows.tolist(), leanings, strict=True):
            moves = self._candidates(chances[row], leaning, masks[row], listed[row])
            if len(moves) > 1:
                prior = chances[row, moves]
                estimate = self._estimate(views[row : row + 1], _seed_of(observations[row]), moves, prior)
                chances[row, moves] = improved(prior, estimate, self.options.margin, self.options.step)
        return chances

    def _ask(self, policy: Policy, obs: Observation) -> Array:
        ask = policy.probabilities if is_shipped(policy) else Asker(self.game, policy)
        return np.asarray(ask({name: rows.copy() for name, rows in obs.items()}), np.float64)

    def _candidates(self, prior: Array, leaning: Array, legal: Array, listed: Array) -> Array:
        """The moves to try, with the policy's likeliest first."""
        usual = prior.argmax()
        if np.count_nonzero(leaning) == 1:  # it ranks no other move, so the game's own shortlist decides
            others = np.flatnonzero(listed) if not self.options.floor else leaning.nonzero()[0]
            return np.array([usual, *others[others != usual]])
        ranked = np.argsort(-leaning, kind="stable")
        others = ranked[(legal[ranked] != 0) & (leaning[ranked] >= self.options.floor) & (ranked != usual)]
        return np.array([usual, *others[: self.options.moves - 1]])

    def _estimate(self, view: Array, seed: int, moves: Array, prior: Array) -> Advantages:
        """Play out more worlds in each round, until the budget is spent or no other move has a hope."""
        simulator, options = self._simulator, self.options
        result = Advantages(np.zeros(len(moves)), np.zeros(len(moves)))
        alive, outcomes, log_weights = np.arange(len(moves)), np.empty((0, len(moves))), np.empty(0)
        count, tried, spent = min(_FIRST_WORLDS, options.samples), 0, 0
        while count > 0:
            keys = [derive(seed, tried, purpose) for purpose in ("worlds", "kept", "luck")]
            pool, likelihoods, weighing = simulator.worlds(view, count * options.guesses, keys[0])
            kept, weights = resample(likelihoods, count, keys[1] / 2**63)
            played, playing = simulator.outcomes(states_at(pool, kept), moves[alive], keys[2])
            outcomes, log_weights = np.concatenate((outcomes, played)), np.concatenate((log_weights, weights))
            result.means[alive], result.errors[alive] = estimate = advantages(
                outcomes, log_weights, prior[alive]
            )

            is_settled = tried > 0 and not estimate.errors.any()
            stays = (prior[alive] > 0) | (estimate.means + _HOPE * estimate.errors >= 0)
            alive, outcomes = alive[stays], outcomes[:, stays]
            tried, spent = tried + count, spent + weighing + playing
            affordable = (options.budget - spent) * count // max(weighing + playing * stays.mean(), 1)
            count = int(min(affordable, _GROWTH * tried, options.samples - tried))
            if is_settled or len(alive) < 2 or count < tried // 2:
                break
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.game, self.policy, **self.options.changed()), ()


def _seed_of(observation: Array) -> int:
    floats = observation + np.float32(0)  # so that -0.0 is 0.0
    return int.from_bytes(hashlib.blake2b(floats.tobytes(), digest_size=8).digest())


@cache
def _lister(game: GameSpec) -> Callable[..., None]:
    list_moves, shorten = kernels(game).list_moves, shortlister(game)

    @driver
    def list_all(views: Array, legal: Array, listed: Array) -> None:
        """Write the masks of the legal moves, and of those on the game's shortlist."""
        moves = local(Moves)
        for row in range(len(views)):
            list_moves(views[row], moves)
            write_mask(moves, legal[row])
            shorten(views[row], moves)
            write_mask(moves, listed[row])

    return guarded(game, list_all)
