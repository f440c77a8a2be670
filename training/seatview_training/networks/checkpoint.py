"""Writing a checkpoint folder, and the part of opening one that needs torch: a network of the user's own."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn

import seatview
from seatview._support.files import write_whole
from seatview.engine.game import Game
from seatview_baselines.networks.checkpoint import (
    DESCRIPTION,
    FORMAT,
    MISFIT,
    NOT_FINITE,
    WEIGHTS,
    load_policy,
    read_description,
    read_weights,
)
from seatview_training.networks.network import build_custom
from seatview_training.networks.tensors import Tensors, damaged, write_tensors

__all__ = [
    "DESCRIPTION",
    "FORMAT",
    "WEIGHTS",
    "blank_custom",
    "load_policy",
    "load_weights",
    "read_description",
    "save",
]


def save(
    folder: Path,
    game: Game,
    shape: Mapping[str, Any],
    weights: Tensors,
    greedy: bool,
    training: Mapping[str, Any],
) -> None:
    """Write each file whole. Within a run any description fits any weights, so a crash does no harm."""
    description = {
        "format": FORMAT,
        "seatview": seatview.__version__,
        "game_id": game.id,
        "rules": game.rules.to_dict(),
        "network": shape,
        "greedy": greedy,
        "training": training,
    }
    write_tensors(folder / WEIGHTS, FORMAT, weights)
    write_whole(folder / DESCRIPTION, f"{json.dumps(description, indent=2)}\n".encode())


def blank_custom(game: Game, maker: Any) -> nn.Module:
    """A user's network, made without a trace in torch's random stream."""
    with torch.random.fork_rng(devices=[]):
        return build_custom(game, maker)


def load_weights(folder: Path, network: nn.Module) -> None:
    size = sum(tensor.nbytes for tensor in network.state_dict().values())
    weights = safetensors.torch.load(read_weights(folder, size))
    if _shapes(weights) != _shapes(network.state_dict()):
        raise damaged(folder, MISFIT)
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise damaged(folder, NOT_FINITE)
    network.load_state_dict(weights, assign=True)


def _shapes(weights: Mapping[str, torch.Tensor]) -> dict[str, Any]:
    return {name: (tensor.shape, tensor.dtype) for name, tensor in weights.items()}
