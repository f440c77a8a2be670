"""Masked PPO, with cloning before it and magnetic mirror descent as options of the same loop."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from seatview._compiler.thread_pool import usable_cores
from seatview._support.console import progress_bar
from seatview.core.rng import derive
from seatview.engine.game import GameLike, load_game
from seatview_training.config.presets import preset
from seatview_training.config.settings import Settings
from seatview_training.learner import Diverged, Learner
from seatview_training.networks.policy import NetworkPolicy
from seatview_training.networks.sizes import check_fits
from seatview_training.processes import Processes, join
from seatview_training.rollout import Experience, Rollouts
from seatview_training.run_folder.callbacks import OnUpdate
from seatview_training.run_folder.folder import stored_settings
from seatview_training.run_folder.run import Run

METRICS = "policy_loss", "value_loss", "entropy", "magnet_kl", "approx_kl", "clipped"


def train(
    game: GameLike,
    out: str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    resume: bool = False,
    progress: bool = True,
    on_update: OnUpdate = None,
) -> NetworkPolicy:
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
    settings = settings or (stored_settings(out) if resume else preset(loaded))
    with join(settings.device) as processes, _own_torch(settings, processes.device):
        check_fits(loaded, settings, processes.device)
        learner = Learner(loaded, settings, processes.device)
        games = Rollouts(loaded, learner, processes.rank)
        with (
            Run(out, loaded, learner, games, processes, resume, on_update) as run,
            progress_bar(f"Training on {loaded}", progress and processes.leads) as report,
        ):
            while (spent := run.spent) < 1 and not run.stopped:
                # Each update has random streams of its own, so a resumed run needs none from the last.
                rng = np.random.default_rng(derive(settings.seed, "update", run.updates, processes.rank))
                _seed_torch(int(rng.integers(2**63)), processes.device)
                cloning = settings.clone is not None and spent < settings.clone_share
                metrics = update(learner, games.collect(rng, cloning), processes, spent, cloning)
                learner.follow_up(spent, cloning)
                run.record(metrics)
                report(run.spent, run.news)
    return NetworkPolicy(loaded, learner.actor.cpu(), settings.greedy, str(out))


def update(
    learner: Learner, played: Experience, processes: Processes, spent: float, cloning: bool
) -> dict[str, float]:
    """Improve the networks on one rollout, and return the means of the METRICS."""
    settings, optimiser = learner.settings, learner.optimiser
    learning_rate = settings.clone_learning_rate if cloning else settings.learning_rate
    optimiser.param_groups[0]["lr"] = learning_rate * (1 - spent)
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

    minibatch_metrics = []
    learner.actor.train()
    for _ in range(settings.epochs):
        shuffled = played.usable[torch.randperm(len(played.usable))]
        for rows in shuffled.tensor_split(max(round(decisions / settings.minibatch), 1)):
            optimiser.zero_grad()
            if len(rows):
                loss, metrics = _loss(learner, played, rows, entropy_bonus, cloning)
                loss.backward()
                minibatch_metrics.append(metrics)
            processes.share_gradients(learner.parameters)
            for network in learner.trained:
                if not torch.nn.utils.clip_grad_norm_(
                    network.parameters(), settings.max_grad_norm
                ).isfinite():
                    raise Diverged
            optimiser.step()
    learner.actor.eval()
    no_metrics = torch.zeros(len(METRICS), dtype=torch.float32)
    means = torch.stack(minibatch_metrics or [no_metrics]).mean(dim=0).cpu()
    return dict(zip(METRICS, processes.mean(means).tolist(), strict=True))


def _loss(
    learner: Learner, played: Experience, rows: Tensor, entropy_bonus: float, cloning: bool
) -> tuple[Tensor, Tensor]:
    """The loss of a minibatch, and its METRICS."""
    settings = learner.settings
    observations, masks, states, *rest = (column.index_select(0, rows) for column in played[:-1])
    actions, old_log_probs, advantages, returns = (column.to(learner.device) for column in rest)
    log_probs, values = learner.evaluate_actions(observations, masks, states)
    probs, action_log_probs = log_probs.exp(), log_probs.gather(1, actions[:, None]).squeeze(1)

    value_loss = (values - returns).square().mean()
    entropy = -(probs * log_probs).sum(dim=1).mean()
    magnet_kl = approx_kl = clipped = torch.zeros_like(entropy)
    if cloning:
        loss = policy_loss = -action_log_probs.mean()
    else:
        log_ratio = action_log_probs - old_log_probs
        ratio = log_ratio.exp()
        clipped_ratio = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        policy_loss = -torch.minimum(ratio * advantages, clipped_ratio * advantages).mean()
        approx_kl = (ratio * log_ratio - ratio + 1).mean()
        clipped = (clipped_ratio != ratio).float().mean()
        if settings.magnet:
            magnet_kl = (probs * (log_probs - learner.reference(observations, masks))).sum(dim=1).mean()
        loss = policy_loss - entropy_bonus * entropy + settings.magnet * magnet_kl
        loss = loss + settings.proximal * approx_kl
    metrics = torch.stack([policy_loss, value_loss, entropy, magnet_kl, approx_kl, clipped]).detach()
    return loss + settings.value_weight * value_loss, metrics


def _seed_torch(seed: int, device: torch.device) -> None:
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.default_generators[device.index].manual_seed(seed)


@contextmanager
def _own_torch(settings: Settings, device: torch.device) -> Iterator[None]:
    """Set torch's global seed and thread count, and put the caller's back afterwards."""
    before = torch.get_num_threads()
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        _seed_torch(derive(settings.seed, "torch"), device)
        torch.set_num_threads(min(settings.threads, usable_cores()))
        try:
            yield
        except RuntimeError as error:
            # The allocator for the processor has no exception of its own.
            if isinstance(error, torch.cuda.OutOfMemoryError) or "DefaultCPUAllocator" in str(error):
                raise MemoryError("Lower num_envs or minibatch, or use narrower layers.") from error
            raise
        finally:
            torch.set_num_threads(before)
