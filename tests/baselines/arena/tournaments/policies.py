"""Policies for these tests, in a module so that other processes can import them."""

import os
import threading
import time
from pathlib import Path

import numpy as np

from tests.table import legal_ids


def lowest(obs, rng):
    return legal_ids(obs)[0]


def highest(obs, rng):
    return legal_ids(obs)[-1]


def sometimes_illegal(obs, rng):
    return 0 if rng.random() < 0.0002 else lowest(obs, rng)


def crash(obs, rng):
    os._exit(1)


class Named:
    def __init__(self, name):
        self.name = name

    act = staticmethod(lowest)


class Locked:
    """It has no pickle."""

    def __init__(self):
        self.lock = threading.Lock()

    act = staticmethod(lowest)


class Counting:
    """Counts its calls, and is interrupted at a given one."""

    def __init__(self, interrupt_at=None):
        self.calls, self.interrupt_at = 0, interrupt_at

    act = staticmethod(lowest)

    def act_batch(self, obs, rng):
        self.calls += 1
        if self.calls == self.interrupt_at:
            raise KeyboardInterrupt
        return np.argmax(obs["action_mask"] * (1 + rng.random(obs["action_mask"].shape)), axis=1)


class Stalling(Counting):
    """The first process to reach its twentieth call writes its id to a file, and stalls."""

    def __init__(self, file):
        super().__init__()
        self.file = file

    def act_batch(self, obs, rng):
        if self.calls == 20:
            try:
                os.symlink(str(os.getpid()), self.file)
            except FileExistsError:
                pass
            else:
                time.sleep(600)
        return super().act_batch(obs, rng)


def stalled(file):
    """The id of that process."""
    deadline = time.monotonic() + 120
    while not Path(file).is_symlink():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return int(os.readlink(file))
