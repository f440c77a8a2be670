"""Torch's global seed and thread count, which a run sets and then puts back."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from seatview._compiler.thread_pool import usable_cores
from seatview.core.rng import derive


def seed_torch(seed: int, device: torch.device) -> None:
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.default_generators[device.index].manual_seed(seed)


@contextmanager
def own_torch(seed: int, threads: int, device: torch.device) -> Iterator[None]:
    """Set torch's global seed and thread count, and put the caller's back afterwards."""
    before = torch.get_num_threads()
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        seed_torch(derive(seed, "torch"), device)
        torch.set_num_threads(min(threads, usable_cores()))
        try:
            yield
        except RuntimeError as error:
            # The allocator for the processor has no exception of its own.
            if isinstance(error, torch.cuda.OutOfMemoryError) or "DefaultCPUAllocator" in str(error):
                raise MemoryError("Lower num_envs or minibatch, or use narrower layers.") from error
            raise
        finally:
            torch.set_num_threads(before)
