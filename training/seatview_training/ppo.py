"""Masked PPO, with cloning before it and magnetic mirror descent as options of the same loop."""

import os
from functools import partial

import numpy as np
import torch
from torch import Tensor

from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.core.rng import derive
from seatview.engine.game import GameLike, load_game
from seatview_baselines.networks.policy import TrainedPolicy
from seatview_training.assembly import assemble, is_compiled
from seatview_training.compiled.learner import CompiledLearner
from seatview_training.config.presets import preset
from seatview_training.config.settings import Settings
from seatview_training.demonstrations import Demonstrations
from seatview_training.experience import Experience
from seatview_training.league import League
from seatview_training.learner import Learner, Schedule
from seatview_training.networks.policy import policy_of
from seatview_training.networks.sizes import check_fits
from seatview_training.processes import Processes, join
from seatview_training.run_folder.callbacks import OnUpdate
from seatview_training.run_folder.folder import as_begun, stored_settings
from seatview_training.run_folder.run import Run
from seatview_training.torch_state import own_torch, seed_torch

METRICS = "policy_loss", "value_loss", "entropy", "magnet_kl", "approx_kl", "clipped"


def train(
    game: GameLike,
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    resume: bool = False,
    progress: bool = True,
    on_update: OnUpdate = None,
) -> TrainedPolicy:
    """Train an agent in the new folder `out`, or with `resume` go on with the run there, and return it.

    Ctrl-C saves the run as it stood after the last update.

    Args:
        game: A name, with options if you like, or a loaded game.
        out: The run's folder.
        settings: By default the game's preset, or with `resume` those of the run.
        resume: Go on from the run's last checkpoint.
        progress: Show a bar.
        on_update: A function, or a list of them, to call with an `Update` after each update.
    """
    loaded = load_game(game)
    if resume:
        settings = as_begun(out, settings, preset(loaded)) if settings else stored_settings(out)
    settings = settings or preset(loaded)
    torch_threads = 1 if is_compiled(loaded, settings) else settings.threads
    with join(settings.device) as processes, own_torch(settings.seed, torch_threads, processes.device):
        check_fits(loaded, settings, processes.device)
        learner, games = assemble(loaded, settings, processes)
        demonstrations = Demonstrations.of(learner, games, check=not resume)
        league = League(loaded, learner, games, processes) if settings.league else None
        with (
            Run(out, loaded, learner, games, processes, resume, on_update) as run,
            progress_bar(f"Training on {loaded}", progress and processes.leads) as report,
        ):
            while (spent := run.spent) < 1 and not run.stopped:
                # Each update has random streams of its own, so a resumed run needs none from the last.
                rng = np.random.default_rng(derive(settings.seed, "update", run.updates, processes.rank))
                seed_torch(int(rng.integers(2**63)), processes.device)
                cloning = settings.clone is not None and spent < settings.clone_share
                if cloning and demonstrations:
                    with demonstrations.sample(rng) as played:
                        metrics = update(learner, played, processes, spent, cloning)
                else:
                    metrics = update(learner, games.collect(rng, cloning), processes, spent, cloning)
                learner.follow_up(spent, cloning)
                if league:
                    stage, played = league.advance(spent), league.games.collect(rng)
                    metrics["response_value"] = played.mean_return()
                    update(league.learner, played, processes, stage, False)
                run.record(metrics)
                report(run.spent, run.news)
    return policy_of(loaded, learner.agent.cpu(), settings.greedy, str(out))


def update(
    learner: Learner, played: Experience, processes: Processes, spent: float, cloning: bool
) -> dict[str, float]:
    """Improve the networks on one rollout, and return the means of the METRICS."""
    settings = learner.settings
    learning_rate = (settings.clone_learning_rate if cloning else settings.learning_rate) * (1 - spent)
    entropy_bonus = settings.entropy + (settings.entropy_end - settings.entropy) * spent
    # All processes must take the same number of steps, and scale their advantages alike.
    own = played.advantages[played.usable].double()
    sums = torch.stack([torch.ones_like(own).sum(), own.sum(), own.square().sum()])
    decisions, total, squares = processes.mean(sums).tolist()
    if not decisions:
        return dict.fromkeys(METRICS, 0.0)
    mean = total / decisions
    advantages = (played.advantages - mean) / (max(squares / decisions - mean**2, 0) ** 0.5 + 1e-8)
    played = played._replace(advantages=advantages)

    schedule = Schedule(learning_rate, entropy_bonus, cloning)
    count = max(round(decisions / settings.minibatch), 1)
    descend = learner.descend if isinstance(learner, CompiledLearner) else partial(_descend, learner)
    metrics = [
        descend(played, learner.minibatches(played, count), schedule, processes)
        for _ in range(settings.epochs)
    ]
    means = processes.mean(torch.from_numpy(np.mean(metrics, axis=0)))
    return dict(zip(METRICS, means.tolist(), strict=True))


def _descend(
    learner: Learner, played: Experience, minibatches: list[Tensor], schedule: Schedule, processes: Processes
) -> Array:
    """Take a step for each minibatch, and return the means of the METRICS.

    For the shipped networks `compiled/` does the same. To try a change to the loss, set `compiled=False`.
    """
    sums = np.zeros(len(METRICS))
    for rows in minibatches:
        if len(rows):
            loss, metrics = _loss(learner, played, rows, schedule)
            loss.backward()
            sums += len(rows) * metrics.numpy(force=True)
        learner.step(schedule.learning_rate, processes)
    return sums / max(sum(map(len, minibatches)), 1)


def _loss(learner: Learner, played: Experience, rows: Tensor, schedule: Schedule) -> tuple[Tensor, Tensor]:
    """The loss of a minibatch, and its METRICS."""
    settings = learner.settings
    columns = played.actions, played.log_probs, played.advantages, played.returns
    actions, old_log_probs, advantages, returns = (column[rows].to(learner.device) for column in columns)
    log_probs, values = learner.evaluate_rows(played, rows)
    probs, action_log_probs = log_probs.exp(), log_probs.gather(1, actions[:, None]).squeeze(1)

    value_loss = (values - returns).square().mean()
    entropy = -(probs * log_probs).sum(dim=1).mean()
    magnet_kl = approx_kl = clipped = torch.zeros_like(entropy)
    if schedule.cloning:
        loss = policy_loss = -action_log_probs.mean()
    else:
        log_ratio = action_log_probs - old_log_probs
        ratio = log_ratio.exp()
        clipped_ratio = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        policy_loss = -torch.minimum(ratio * advantages, clipped_ratio * advantages).mean()
        approx_kl = (ratio * log_ratio - ratio + 1).mean()
        clipped = (clipped_ratio != ratio).float().mean()
        if settings.magnet:
            magnet_kl = (probs * (log_probs - learner.reference_rows(played, rows))).sum(dim=1).mean()
        loss = policy_loss - schedule.entropy_bonus * entropy + settings.magnet * magnet_kl
        loss = loss + settings.proximal * approx_kl
    metrics = torch.stack([policy_loss, value_loss, entropy, magnet_kl, approx_kl, clipped])
    return loss + settings.value_weight * value_loss, metrics
