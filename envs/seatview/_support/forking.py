"""What a forked process must put right before it computes."""

import os
import sys
from functools import cache


@cache
def keep_torch_safe_in_forks() -> None:
    """Give torch one thread in every child that is forked from now on, if torch is in use by then.

    A child inherits torch's thread pool without its threads, and would wait for them for ever.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_use_one_thread)


def _use_one_thread() -> None:
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
