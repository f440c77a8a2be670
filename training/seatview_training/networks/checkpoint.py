"""A checkpoint folder: `policy.json` and `weights.safetensors`. Opening one runs no code from it."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn

import seatview
from seatview._support.files import check_format, read_text, user_path, write_whole
from seatview._support.naming import format_call, shown, unknown
from seatview.engine.game import Game, GameLike, load_game, stored_game
from seatview.errors import InvalidInput
from seatview_training.networks.network import build, build_custom
from seatview_training.networks.policy import NetworkPolicy
from seatview_training.networks.sizes import installed_memory
from seatview_training.networks.tensors import Tensors, damaged, read_tensors, write_tensors

FORMAT = 1
DESCRIPTION = "policy.json"
WEIGHTS = "weights.safetensors"
_HEADER = 2**20  # bytes that a file of weights may hold besides them
_OPTIONS = ("greedy", "network")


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


def load_policy(
    folder: str | os.PathLike[str], game: GameLike | None = None, /, **options: Any
) -> NetworkPolicy:
    """The policy in a checkpoint folder, for its own game or one that differs in `match` or `reward`.

    The option `greedy` overrides the stored choice between the likeliest move and a sampled one. For a
    network of your own, `network` gives its class, or `module:attribute`.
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
    size = sum(tensor.nbytes for tensor in network.state_dict().values())
    weights, _ = read_tensors(path / WEIGHTS, FORMAT, min(size + _HEADER, installed_memory()))
    if _shapes(weights) != _shapes(network.state_dict()):
        raise damaged(path, f"{WEIGHTS} does not fit the network that {DESCRIPTION} describes")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise damaged(path, f"{WEIGHTS} holds numbers that are not finite")
    network.load_state_dict(weights, assign=True)
    return NetworkPolicy(
        wanted, network.eval(), options.get("greedy", stored_greedy), format_call(str(path), options)
    )


def read_description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION).is_file():
        raise InvalidInput(f"{folder} is not a checkpoint: it has no {DESCRIPTION}.")
    text = read_text(folder / DESCRIPTION)
    try:
        description = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise damaged(folder, f"{DESCRIPTION} cannot be read as JSON ({error})") from None
    version = description.get("format") if isinstance(description, dict) else None
    check_format(f"The checkpoint {folder}", version, FORMAT)
    return description


def _blank_network(game: Game, shape: Mapping[str, Any], maker: Any) -> nn.Module:
    if shape["kind"] != "custom":
        if maker is not None:
            raise InvalidInput(f"Its network is {shown(shape['kind'])}, so it takes no option network.")
        with torch.device("meta"):  # shapes only, so that a false size allocates nothing
            return build(game, shape)
    if maker is None:
        raise InvalidInput(
            "Its network is a custom one, and a checkpoint never chooses code to run. "
            f"If you trust it, add (network={shown(shape['source'])}) to the folder's name."
        )
    with torch.random.fork_rng(devices=[]):
        return build_custom(game, maker)


def _shapes(weights: Mapping[str, torch.Tensor]) -> dict[str, Any]:
    return {name: (tensor.shape, tensor.dtype) for name, tensor in weights.items()}
