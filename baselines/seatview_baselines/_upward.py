"""The baselines' calls into the training package. It is imported only then, since it needs torch."""

import pkgutil
from collections.abc import Callable
from typing import Any


def from_training(name: str) -> Callable[..., Any]:
    return pkgutil.resolve_name(_FUNCTIONS[name])


_FUNCTIONS = {
    "load_policy": "seatview_training:load_policy",
    "lower_bound": "seatview_training.response:lower_bound",
}
