"""A checkpoint folder: `policy.json` and `weights.safetensors`. Opening one runs no code from it."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

import seatview
from seatview.core.game import GameLike, load_game
from seatview.core.naming import format_call, shown, unknown
from seatview.core.options import is_whole
from seatview.errors import InvalidInput
from seatview_training.network import MLP
from seatview_training.policy import NetworkPolicy
from seatview_training.settings import HIDDEN

FORMAT = 1
DESCRIPTION = "policy.json"
WEIGHTS = "weights.safetensors"
MAX_DESCRIPTION = 2**20  # bytes


def save(folder: Path, policy: NetworkPolicy, training: Mapping[str, Any]) -> None:
    """Write the checkpoint. Each file is replaced whole, so a crash leaves the one before."""
    weights = policy.network.state_dict()
    description = {
        "format": FORMAT,
        "seatview": seatview.__version__,
        "game_id": policy.game.id,
        "rules": policy.game.rules.to_dict(),
        "network": {"kind": "mlp", "hidden": policy.network.hidden},
        "greedy": policy.greedy,
        "training": training,
    }
    metadata = {"seatview_format": str(FORMAT), "sha256": _checksum(weights)}
    _replace(folder / WEIGHTS, safetensors.torch.save(weights, metadata))
    _replace(folder / DESCRIPTION, f"{json.dumps(description, indent=2)}\n".encode())


def load_policy(
    folder: str | os.PathLike[str], game: GameLike | None = None, /, **options: Any
) -> NetworkPolicy:
    """The policy in a checkpoint folder, for its own game or one that differs in `match` or `reward`.

    The one option, `greedy`, overrides the stored choice between the likeliest move and a sampled one.
    """
    for name in options.keys() - {"greedy"}:
        raise unknown("checkpoint option", name, ["greedy"])
    path = Path(folder)
    if path.name in (DESCRIPTION, WEIGHTS) and path.is_file():
        path = path.parent
    description = _read_description(path)
    try:
        trained_on = load_game(description["game_id"], **description["rules"])
        if description["network"]["kind"] != "mlp":
            raise unknown("kind of network", description["network"]["kind"], ["mlp"])
        with torch.device("meta"):  # shapes only, so that a false size allocates nothing
            network = MLP(trained_on, HIDDEN.check("hidden", description["network"]["hidden"]))
        stored_greedy = description["greedy"]
    except KeyError as error:
        raise _damaged(path, f"{DESCRIPTION} lacks {error}") from None
    except (TypeError, InvalidInput) as error:
        raise InvalidInput(f"The checkpoint {path} cannot be used: {error}") from None

    wanted = trained_on if game is None else load_game(game)
    if not trained_on.plays_like(wanted):
        raise InvalidInput(f"The checkpoint {path} is for {trained_on}, not for {wanted}.")
    _read_weights(path, network)
    return NetworkPolicy(
        wanted, network, options.get("greedy", stored_greedy), format_call(str(path), options)
    )


def _read_description(folder: Path) -> dict[str, Any]:
    file = folder / DESCRIPTION
    if not file.is_file():
        raise InvalidInput(f"{folder} is not a checkpoint: it has no {DESCRIPTION}.")
    if file.stat().st_size > MAX_DESCRIPTION:
        raise _damaged(folder, f"{DESCRIPTION} is over the limit of {MAX_DESCRIPTION:,} bytes")
    try:
        description = json.loads(file.read_bytes())  # from bytes, it allows for a byte-order mark and UTF-16
    except (OSError, ValueError, RecursionError) as error:
        raise _damaged(folder, f"{DESCRIPTION} cannot be read as JSON ({error})") from None
    version = description.get("format") if isinstance(description, dict) else None
    if version is None or not is_whole(version) or version < 1:
        raise _damaged(folder, f"{DESCRIPTION} has no format version")
    if version > FORMAT:
        raise InvalidInput(
            f"The checkpoint {folder} has format {shown(version)}, which needs a newer seatview."
        )
    return description


def _read_weights(folder: Path, network: MLP) -> None:
    try:
        with safetensors.safe_open(folder / WEIGHTS, "pt") as file:
            names, checksum = file.keys(), (file.metadata() or {}).get("sha256")
            weights = {name: file.get_tensor(name).clone() for name in names}
    except (OSError, safetensors.SafetensorError) as error:
        raise _damaged(folder, f"{WEIGHTS} cannot be read ({error})") from None
    if _shapes(weights) != _shapes(network.state_dict()):
        raise _damaged(folder, f"{WEIGHTS} does not fit the network that {DESCRIPTION} describes")
    if checksum not in (None, _checksum(weights)):  # other tools save weights without one
        raise _damaged(folder, f"{WEIGHTS} does not match its checksum")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise _damaged(folder, f"{WEIGHTS} holds numbers that are not finite")
    network.load_state_dict(weights, assign=True)


def _shapes(weights: Mapping[str, torch.Tensor]) -> dict[str, Any]:
    return {name: (tensor.shape, tensor.dtype) for name, tensor in weights.items()}


def _checksum(weights: Mapping[str, torch.Tensor]) -> str:
    return hashlib.sha256(b"".join(weights[name].numpy().tobytes() for name in sorted(weights))).hexdigest()


def _damaged(folder: Path, cause: str) -> InvalidInput:
    return InvalidInput(f"The checkpoint {folder} is damaged: {cause}.")


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
