"""Whether a run can fit in memory, asked before any is allocated."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

from seatview._support.memory_limit import installed_memory
from seatview.api.batch import Batch
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_training.config.settings import PAST, Settings
from seatview_training.networks.network import Critic, build, shape_of

_FLOAT = 4  # bytes
_COPIES = 7  # of a weight: itself, its gradient, Adam's two moments, and the three that are kept for saving
_GIB = 2**30


def check_fits(game: Game, settings: Settings, device: torch.device) -> None:
    """Refuse a run that could only end with the process killed, and say which settings ask the most."""
    needs, limit = least_memory(game, settings, device), installed_memory()
    if (total := sum(needs.values())) > limit:
        raise InvalidInput(
            f"These settings need at least {total / _GIB:,.1f} GiB of memory, and this machine has "
            f"{limit / _GIB:,.1f} GiB. Most of it goes to {max(needs, key=needs.__getitem__)}."
        )


def least_memory(game: Game, settings: Settings, device: torch.device) -> Mapping[str, float]:
    """Bytes of main memory by purpose. It counts only the large arrays, and nothing for a custom network."""
    floats = game.observation_size * (1 + game.num_seats * settings.critic)
    decisions, row = settings.num_envs * settings.rollout, floats * _FLOAT + game.num_actions
    needs = {"the rollout: lower num_envs or rollout": float(decisions + settings.num_envs) * row}
    if device.type != "cpu":
        return needs

    shape, networks = shape_of(game, settings), list[nn.Module]()
    with torch.device("meta"):
        networks += [] if shape["kind"] == "custom" else [build(game, shape)]
        networks += [Critic(game, settings.critic_hidden)] if settings.critic else []
    weights = [sum(each.numel() for each in network.parameters()) for network in networks]
    copies = settings.snapshots * (
        any(policy == PAST for policy, _ in settings.opponents) + bool(settings.league)
    )
    of_past = 0 if shape["kind"] == "custom" else 2 * copies * weights[0]
    needs["the weights: use fewer or narrower layers"] = (_COPIES * sum(weights) + of_past) * _FLOAT

    widths = [*shape.get("hidden", ()), *settings.critic_hidden * settings.critic]
    if "move_hidden" in shape:
        moves = _mean_choices(game)
        widths += [moves * width for width in shape["move_hidden"]]
    # Learning keeps every layer's output for the gradients, and play only the one at hand.
    held = max(min(settings.minibatch, decisions) * sum(widths), settings.num_envs * max(widths, default=0))
    needs["the layers' outputs: lower minibatch or num_envs, or use narrower layers"] = held * _FLOAT
    return needs


def _mean_choices(game: Game) -> float:
    batch = Batch(game, 16, seed=0)
    batch.reset()
    return float(np.mean([batch.step(batch.random_actions()).action_mask.sum(axis=1) for _ in range(32)]))
