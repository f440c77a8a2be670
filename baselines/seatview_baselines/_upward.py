"""The baselines' calls that go up. The training package is imported only then, since it needs torch."""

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


def for_notebooks(name: str) -> Callable[[Any], Any]:
    """A function from a result to its HTML. It knows every kind of result, so it lies above them all."""
    return pkgutil.resolve_name(f"seatview_baselines.{name}")
