"""Opening a checkpoint folder: `policy.json` and `weights.safetensors`. It runs no code from the folder."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

from seatview._support.files import user_path
from seatview._support.memory_limit import installed_memory
from seatview._support.naming import format_call, shown, unknown
from seatview.engine.game import Game, GameLike, load_game, stored_game
from seatview.errors import InvalidInput
from seatview_baselines._folders import read_versioned
from seatview_baselines._upward import from_training
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.policy import TrainedPolicy, new_policy
from seatview_baselines.networks.weights_file import damaged, read_checked

FORMAT = 1
DESCRIPTION = "policy.json"
WEIGHTS = "weights.safetensors"
MISFIT = f"{WEIGHTS} does not fit the network that {DESCRIPTION} describes"
NOT_FINITE = f"{WEIGHTS} holds numbers that are not finite"
_HEADER = 2**20  # bytes that a file of weights may hold besides them
_OPTIONS = ("greedy", "network")


def load_policy(
    folder: str | os.PathLike[str], game: GameLike | None = None, /, **options: Any
) -> TrainedPolicy:
    """The policy in a checkpoint folder.

    Args:
        folder: As `train` wrote it.
        game: By default the one that it was trained in. Another may differ in `match` or `reward`.
        **options: `greedy` overrides the stored choice between the likeliest move and a sampled one. For a
            network of your own, `network` gives its class, or `module:attribute`. Only that needs torch.
    """
    for name in options.keys() - set(_OPTIONS):
        raise unknown("checkpoint option", name, _OPTIONS)
    path = user_path(folder)
    if path.name in (DESCRIPTION, WEIGHTS) and path.is_file():
        path = path.parent
    description = read_description(path)
    try:
        trained_on = stored_game(description["game_id"], description["rules"])
        network = _blank_network(trained_on, description["network"], options.get("network"))
        stored_greedy = description["greedy"]
    except KeyError as error:
        raise damaged(path, f"{DESCRIPTION} lacks {error}") from None
    except (TypeError, InvalidInput) as error:
        raise InvalidInput(f"The checkpoint {path} cannot be used: {error}") from None

    wanted = trained_on if game is None else load_game(game)
    if not trained_on.plays_like(wanted):
        raise InvalidInput(f"The checkpoint {path} is for {trained_on}, not for {wanted}.")
    if isinstance(network, CompiledNetwork):
        network = CompiledNetwork(wanted, network.shape)  # which reads observations under the wanted rules
        _load_weights(path, network)
    else:
        from_training("load_weights")(path, network)
    return new_policy(wanted, network, options.get("greedy", stored_greedy), format_call(str(path), options))


def load_network(folder: Path, game: Game) -> CompiledNetwork:
    """The `mlp` or `moves` network of a checkpoint, under these rules in place of its own.

    The caller answers for its strength there. An `mlp` needs rules with the same observation and actions.
    """
    network = CompiledNetwork(game, read_description(folder)["network"])
    _load_weights(folder, network)
    return network


def read_description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION).is_file():
        raise InvalidInput(f"{folder} is not a checkpoint: it has no {DESCRIPTION}.")
    return read_versioned(folder / DESCRIPTION, f"The checkpoint {folder}", FORMAT, damaged)


def read_weights(folder: Path, size: int) -> bytes:
    """The content of the file of weights, for a network of so many bytes."""
    return read_checked(folder / WEIGHTS, FORMAT, min(size + _HEADER, installed_memory()))[0]


def _blank_network(game: Game, shape: Mapping[str, Any], maker: Any) -> Any:
    if shape["kind"] != "custom":
        if maker is not None:
            raise InvalidInput(f"Its network is {shown(shape['kind'])}, so it takes no option network.")
        return CompiledNetwork(game, shape)
    if maker is None:
        raise InvalidInput(
            "Its network is a custom one, and a checkpoint never chooses code to run. "
            f"If you trust it, add (network={shown(shape['source'])}) to the folder's name."
        )
    return from_training("blank_custom")(game, maker)


def _load_weights(folder: Path, network: CompiledNetwork) -> None:
    size = sum(map(math.prod, network.shapes.values())) * np.dtype(np.float32).itemsize
    stored = dict(safetensors.deserialize(read_weights(folder, size)))
    shapes = {name: (tuple(tensor["shape"]), tensor["dtype"]) for name, tensor in stored.items()}
    if shapes != {name: (shape, "F32") for name, shape in network.shapes.items()}:
        raise damaged(folder, MISFIT)
    network.load(
        {name: np.frombuffer(each["data"], "<f4").reshape(each["shape"]) for name, each in stored.items()}
    )
    if not np.isfinite(network.network.weights).all():
        raise damaged(folder, NOT_FINITE)
