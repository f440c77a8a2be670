"""Named tensors in a safetensors file, with a checksum."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import safetensors.torch
import torch
from torch import Tensor

from seatview._support.files import write_whole
from seatview_baselines.networks.weights_file import damaged as damaged
from seatview_baselines.networks.weights_file import metadata_for, read_checked

Tensors = dict[str, Tensor]


class Storable(Protocol):
    def stored(self) -> Tensors: ...

    def restore(self, tensors: Tensors) -> None: ...


def copied(tensors: Mapping[str, Tensor], prefix: str = "") -> Tensors:
    """Copies in main memory, which training cannot change, under longer names."""
    return {
        prefix + name: tensor.detach().to("cpu", copy=True, memory_format=torch.contiguous_format)
        for name, tensor in tensors.items()
    }


def under(prefix: str, tensors: Mapping[str, Tensor]) -> Tensors:
    """Those with this prefix, without it."""
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def stored_together(parts: Mapping[str, Storable]) -> Tensors:
    """What each part stores, under its prefix."""
    return {prefix + name: tensor for prefix, part in parts.items() for name, tensor in part.stored().items()}


def restore_together(parts: Mapping[str, Storable], tensors: Tensors) -> None:
    for prefix, part in parts.items():
        part.restore(under(prefix, tensors))


def write_tensors(path: Path, version: int, tensors: Tensors, note: str = "") -> None:
    metadata = metadata_for({name: _as_bytes(tensor) for name, tensor in tensors.items()}, version, note)
    write_whole(path, safetensors.torch.save(tensors, metadata))


def read_tensors(path: Path, newest: int, limit: float) -> tuple[Tensors, str]:
    """The tensors and the note."""
    content, note = read_checked(path, newest, limit)
    return safetensors.torch.load(content), note


def _as_bytes(tensor: Tensor) -> bytes:
    # A lone element counts as contiguous whatever its stride, but only a stride of 1 has a view as bytes.
    flat = tensor.contiguous().as_strided((tensor.numel(),), (1,))
    return flat.view(torch.uint8).numpy().tobytes() if tensor.numel() else b""
