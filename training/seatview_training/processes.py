"""The processes of a run: one, or under `torchrun` several, which play apart and share each gradient."""

import os
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from seatview._support.naming import shown
from seatview.errors import InvalidInput, SeatviewError

T = TypeVar("T")
LOOPBACK = "127.0.0.1"


class Processes:
    """Every process must call the same methods in the same order. The leader alone touches the disk."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        joined = distributed.is_available() and distributed.is_initialized()
        self.count = distributed.get_world_size() if joined else 1
        self.rank = distributed.get_rank() if joined else 0
        self.leads = self.rank == 0

    def from_leader(self, work: Callable[[], T]) -> T:
        """Do this in the leader alone, and give all its result, or its complaint."""
        if self.count == 1:
            return work()
        outcome: list[Any] = [None, None]
        if self.leads:
            try:
                outcome[0] = work()
            except SeatviewError as error:
                outcome[1] = error
        distributed.broadcast_object_list(outcome)
        if outcome[1] is not None:
            raise outcome[1]
        return outcome[0]

    def gather(self, own: T) -> list[T]:
        """For the leader, what each process gives; for the others, nothing."""
        if self.count == 1:
            return [own]
        everyones: list[Any] = [None] * self.count if self.leads else []
        distributed.gather_object(own, everyones or None)
        return everyones

    def mean(self, values: Tensor) -> Tensor:
        if self.count == 1:
            return values
        total = values.to(self.device, copy=True)
        distributed.all_reduce(total)
        return (total / self.count).to(values.device)

    def share_gradients(self, parameters: Sequence[Tensor]) -> None:
        if self.count == 1:
            return
        own = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in parameters]
        shared = self.mean(torch.cat([gradient.flatten() for gradient in own]))
        for weight, gradient in zip(parameters, shared.split([each.numel() for each in own]), strict=True):
            weight.grad = gradient.view_as(weight) if weight.requires_grad else None


def is_leader() -> bool:
    """Whether this process is the one that reports."""
    return _launched() == 1 or os.environ.get("RANK") == "0"


def _launched() -> int:
    return int(os.environ["WORLD_SIZE"]) if {"RANK", "WORLD_SIZE", "MASTER_ADDR"} <= os.environ.keys() else 1


@contextmanager
def join(device_name: str) -> Iterator[Processes]:
    """Join the other processes that `torchrun` started, unless the caller has already."""
    device = _device(device_name)
    if _launched() == 1 or distributed.is_initialized():
        yield Processes(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", **_private_store())
    try:
        yield Processes(device)
    finally:
        distributed.destroy_process_group()


def _private_store() -> dict[str, Any]:
    """Torch's own store listens on every interface, even when it is told to meet at 127.0.0.1."""
    if os.environ["MASTER_ADDR"] != LOOPBACK or os.environ.get("TORCHELASTIC_USE_AGENT_STORE") == "True":
        return {}
    rank, port = int(os.environ["RANK"]), int(os.environ["MASTER_PORT"])
    listener = socket.create_server((LOOPBACK, port)).detach() if rank == 0 else None
    store = distributed.TCPStore(  # type: ignore[attr-defined]
        LOOPBACK, port, _launched(), rank == 0, master_listen_fd=listener
    )
    return {"store": store, "rank": rank, "world_size": _launched()}


def _device(name: str) -> torch.device:
    kind, colon, index = name.partition(":")
    if kind not in ("cpu", "cuda") or (colon and not (kind == "cuda" and index.isdecimal())):
        raise InvalidInput(f"device must be cpu, cuda or cuda:N, not {shown(name)}.")
    if kind == "cpu":
        return torch.device(kind)
    number, found = int(index or os.environ.get("LOCAL_RANK", "0")), torch.cuda.device_count()
    if number >= found:
        raise InvalidInput(f"There is no device cuda:{number}: torch {torch.__version__} finds {found} GPUs.")
    return torch.device(kind, number)
