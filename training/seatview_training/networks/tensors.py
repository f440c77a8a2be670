"""Named tensors in a safetensors file, with a checksum."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from seatview._support.files import check_utf8, write_whole
from seatview.errors import InvalidInput

Tensors = dict[str, Tensor]


def copied(tensors: Mapping[str, Tensor], prefix: str = "") -> Tensors:
    """Copies in main memory, which training cannot change, under longer names."""
    return {
        prefix + name: tensor.detach().to("cpu", copy=True, memory_format=torch.contiguous_format)
        for name, tensor in tensors.items()
    }


def under(prefix: str, tensors: Mapping[str, Tensor]) -> Tensors:
    """Those with this prefix, without it."""
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def write_tensors(path: Path, version: int, tensors: Tensors, note: str = "") -> None:
    metadata = {"seatview_format": str(version), "sha256": _checksum(tensors, note)}
    write_whole(path, safetensors.torch.save(tensors, metadata | ({"note": note} if note else {})))


def read_tensors(path: Path, newest: int, limit: float) -> tuple[Tensors, str]:
    """The tensors and the note. A file from another tool, with no version or checksum, is taken as it is."""
    check_utf8(path.parent)
    try:
        if path.stat().st_size > limit:
            raise damaged(path.parent, f"{path.name} is over the limit of {limit:,.0f} bytes")
        with safetensors.safe_open(path, "pt") as file:
            names, metadata = file.keys(), file.metadata() or {}
            tensors = {name: file.get_tensor(name).clone() for name in names}
    except (OSError, safetensors.SafetensorError) as error:
        raise damaged(path.parent, f"{path.name} cannot be read ({error})") from None
    version, note = metadata.get("seatview_format", "1"), metadata.get("note", "")
    if version not in map(str, range(1, newest + 1)):
        raise InvalidInput(f"{path} has format {version[:20]}, which needs a newer seatview.")
    if "sha256" in metadata and metadata["sha256"] != _checksum(tensors, note):
        raise damaged(path.parent, f"{path.name} does not match its checksum")
    return tensors, note


def damaged(folder: Path, cause: str) -> InvalidInput:
    return InvalidInput(f"The checkpoint {folder} is damaged: {cause}.")


def _as_bytes(tensor: Tensor) -> bytes:
    # A lone element counts as contiguous whatever its stride, but only a stride of 1 has a view as bytes.
    flat = tensor.contiguous().as_strided((tensor.numel(),), (1,))
    return flat.view(torch.uint8).numpy().tobytes() if tensor.numel() else b""


def _checksum(tensors: Tensors, note: str) -> str:
    digest = hashlib.sha256(note.encode())
    for name in sorted(tensors):
        digest.update(_as_bytes(tensors[name]))
    return digest.hexdigest()
