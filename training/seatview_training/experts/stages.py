"""Self-play with forks, in stages. Each may start from the network of another, under other rules."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.core.rng import derive
from seatview.engine.game import GameLike, load_game
from seatview_baselines.experts.lines import LineRules
from seatview_baselines.networks.checkpoint import load_network
from seatview_training.compiled.learner import CompiledLearner
from seatview_training.config.presets import preset
from seatview_training.experts.forks import Forks
from seatview_training.learner import Schedule
from seatview_training.networks import checkpoint
from seatview_training.networks.tensors import copied
from seatview_training.processes import join
from seatview_training.torch_state import own_torch


def train_stage(
    game: GameLike,
    rules: LineRules,
    folder: Path,
    deals: float,
    start: Path | None = None,
    shaping: tuple[Callable[[Array], Array], float] | None = None,
    **changes: Any,
) -> None:
    """Train a network by PPO's loss, and write its checkpoint.

    Args:
        game: What is trained, with its reward.
        rules: How the deals are played and valued.
        folder: For the checkpoint.
        deals: How many, not counting their forks.
        start: A checkpoint of the same shape, for the first weights.
        shaping: A further measure of how well side 0 has ended, and its first weight, which falls to 0.
        changes: To the game's preset. Advantages are not normalised, so `entropy` is in units of the reward.
    """
    game = load_game(game)
    settings = preset(game, value_weight=0, **changes)
    updates = max(round(deals / settings.num_envs), 1)

    def worth(spent: float, starts: Array, ends: Array) -> Array:
        earned = rules.worth(starts, ends, game.rules.reward == "points")
        return earned + np.interp(spent, (0, 1), (shaping[1], 0)) * shaping[0](ends) if shaping else earned

    with (
        join("cpu") as processes,
        own_torch(settings.seed, 1, processes.device),
        progress_bar(f"Training on {game}", True) as report,
    ):
        learner = CompiledLearner(game, settings, processes.device)
        if start:
            learner.compiled.load(load_network(start, game).named())
        games, rng = Forks(game, learner, rules), np.random.default_rng(derive(settings.seed, "forks"))
        for spent in np.arange(updates) / updates:
            played = games.collect(rng, partial(worth, spent))
            entropy_bonus = float(np.interp(spent, (0, 1), (settings.entropy, settings.entropy_end)))
            schedule = Schedule(settings.learning_rate * (1 - spent), entropy_bonus, False)
            count = max(round(len(played.usable) / settings.minibatch), 1)
            for _ in range(settings.epochs):
                learner.descend(played, learner.minibatches(played, count), schedule, processes)
            report(spent + 1 / updates, "")
    folder.mkdir(parents=True, exist_ok=True)
    training = {"deals": updates * settings.num_envs, "settings": settings.to_dict()}
    checkpoint.save(folder, game, learner.shape, copied(learner.actor.state_dict()), True, training)
