"""The baselines' calls into the training package. It is imported only then, since it needs torch."""

import pkgutil
from collections.abc import Callable
from typing import Any


def from_training(name: str) -> Callable[..., Any]:
    return pkgutil.resolve_name(_FUNCTIONS[name])


_FUNCTIONS = {
    "blank_custom": "seatview_training.networks.checkpoint:blank_custom",
    "load_weights": "seatview_training.networks.checkpoint:load_weights",
    "module_of": "seatview_training.networks.policy:module_of",
    "run_module": "seatview_training.networks.policy:run_module",
    "lower_bound": "seatview_training.response:lower_bound",
}
