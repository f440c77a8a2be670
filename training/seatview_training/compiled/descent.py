"""Many steps of gradient descent in one call, shared among threads.

A minibatch is cut into the same parts for any number of threads, and their gradients are added in one order,
so threads never change a result. A thread takes whichever part is next, and the one that finishes the last
takes Adam's step. So nobody waits for a thread that has not turned up.
"""

from typing import NamedTuple

import numpy as np

from seatview._compiler.atomics import fetch, fetch_and_add
from seatview._compiler.thread_pool import CHUNK, Job, Shift, take_rows
from seatview.core import Array, allocating_driver, kernel, local
from seatview_baselines.networks.decisions import Decisions
from seatview_baselines.networks.forward import Network, new_block
from seatview_training.compiled.adam import Adam, adam_step, transpose
from seatview_training.compiled.gradient import Loss, write_gradient

_SPINS = 2**23  # looks at a counter, some milliseconds' worth, before a thread leaves the work to the others
_LINE = 16  # counters; two that are this far apart lie in different lines of the cache
DONE, DIVERGED = 0, 1


class Minibatches(NamedTuple):
    rows: Array
    """Those of all minibatches, end to end."""
    starts: Array
    """Of each in `rows`, and the end of the last."""
    progress: Array
    """DONE and DIVERGED. After them, for each minibatch, the parts that are taken and that are finished."""


def in_order(rows: list[Array]) -> Minibatches:
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int64)
    return Minibatches(np.concatenate(rows), starts, np.zeros(_LINE * (len(rows) + 1), np.int64))


@kernel
def _is_passed(progress: Array, minibatch: int) -> bool:
    for _ in range(_SPINS):
        if fetch(progress, DONE) > minibatch:
            return True
    return False


@allocating_driver
def descend(
    job: Job,
    network: Network,
    transposed: Array,
    magnet: Network,
    decisions: Decisions,
    loss: Loss,
    minibatches: Minibatches,
    adam: Adam,
    takes_steps: bool,
    gradients: Array,
    sums: Array,
) -> None:
    """Write each part's gradient, add to its sums of the metrics, and step. The job has CHUNK rows a part."""
    shift, block, parts = local(Shift), new_block(network), len(gradients)
    slopes, reference = np.empty_like(block.activations), np.zeros(len(block.actions), np.float32)
    rows, starts, progress = minibatches.rows, minibatches.starts, minibatches.progress
    count = len(starts) - 1
    while take_rows(job, parts * CHUNK, shift):
        while True:
            minibatch = fetch(progress, DONE)
            if minibatch >= count:
                break
            taken, finished = _LINE * (minibatch + 1), _LINE * (minibatch + 1) + 1
            part = fetch_and_add(progress, taken, 1)
            if part >= parts:
                if _is_passed(progress, minibatch):
                    continue
                break
            start, size = starts[minibatch], starts[minibatch + 1] - starts[minibatch]
            own = rows[start + size * part // parts : start + size * (part + 1) // parts]
            room = block, slopes, reference
            write_gradient(
                network, transposed, magnet, decisions, own, loss, room, gradients[part], sums[part]
            )
            if fetch_and_add(progress, finished, 1) == parts - 1:
                if takes_steps:
                    progress[DIVERGED] = not adam_step(network.weights, gradients, 1 / max(size, 1), adam)
                    transpose(network, transposed)
                fetch_and_add(progress, DONE, count if progress[DIVERGED] else 1)
