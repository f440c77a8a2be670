"""Masked self-play PPO."""

import os

import torch

from seatview.console import progress_bar
from seatview.core.game import GameLike, load_game
from seatview.core.rng import derive
from seatview.errors import InvalidInput
from seatview_training.network import MLP, masked_log_chances, mixed_precision
from seatview_training.policy import NetworkPolicy
from seatview_training.rollout import Experience, SelfPlay
from seatview_training.run import Run, torch_seeded
from seatview_training.settings import Settings, preset


def train(
    game: GameLike, out: str | os.PathLike[str], settings: Settings | None = None, *, progress: bool = True
) -> NetworkPolicy:
    """Train an agent, write its checkpoint and TensorBoard log to the new folder `out`, and return it.

    Ctrl-C saves the agent as it stands before it interrupts.
    """
    loaded = load_game(game)
    settings = settings or preset(loaded)
    with torch_seeded(derive(settings.seed, "torch"), settings.threads):
        network = MLP(loaded, settings.hidden)
        policy = NetworkPolicy(loaded, network, settings.greedy, str(out))
        optimiser = torch.optim.Adam(network.parameters(), eps=1e-5, fused=True)
        games = SelfPlay(loaded, settings)
        with Run(out, policy, settings) as run, progress_bar(f"Training on {loaded}", progress) as report:
            while (left := 1.0 - run.spent()) > 0:
                optimiser.param_groups[0]["lr"] = settings.learning_rate * left
                metrics = update(
                    network, optimiser, games.collect(network), settings, settings.entropy * left
                )
                run.record(settings.num_envs * settings.rollout, games.episodes, metrics)
                report(
                    run.spent(),
                    f"{run.steps:,} steps, {games.episodes:,} games, entropy {metrics['entropy']:.2f}",
                )
    return policy


def update(
    network: MLP,
    optimiser: torch.optim.Optimizer,
    played: Experience,
    settings: Settings,
    entropy_bonus: float,
) -> dict[str, float]:
    """Improve the network on one rollout, and return the means of some figures to watch."""
    names = "policy_loss", "value_loss", "entropy", "approx_kl", "clipped"
    if not len(played.usable):
        return dict.fromkeys(names, 0.0)
    mean, spread = played.advantages[played.usable].mean(), played.advantages[played.usable].std(correction=0)
    figures = []
    for _ in range(settings.epochs):
        shuffled = played.usable[torch.randperm(len(played.usable))]
        for rows in shuffled.tensor_split(max(round(len(shuffled) / settings.minibatch), 1)):
            with mixed_precision(settings):
                logits, values = network(played.observations.index_select(0, rows))
            log_chances = masked_log_chances(logits.float(), played.masks.index_select(0, rows))
            log_ratio = (
                log_chances.gather(1, played.actions[rows, None]).squeeze(1) - played.log_chances[rows]
            )
            ratio = log_ratio.exp()
            near = ratio.clamp(1 - settings.clip, 1 + settings.clip)
            advantages = (played.advantages[rows] - mean) / (spread + 1e-8)

            policy_loss = -torch.minimum(ratio * advantages, near * advantages).mean()
            value_loss = (values.float() - played.returns[rows]).square().mean()
            entropy = -(log_chances.exp() * log_chances).sum(dim=1).mean()
            loss = policy_loss + settings.value_weight * value_loss - entropy_bonus * entropy
            if not loss.isfinite():
                raise InvalidInput(
                    "Training has diverged: the loss is not finite. Try a lower learning_rate."
                )

            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), settings.max_grad_norm)
            optimiser.step()
            drift = (ratio - 1 - log_ratio).mean(), (near != ratio).float().mean()
            figures.append(torch.stack([policy_loss, value_loss, entropy, *drift]).detach())
    return dict(zip(names, torch.stack(figures).mean(dim=0).tolist(), strict=True))
