"""`on_update`: what a callback is told after each update, and what it may do."""

import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, SupportsFloat

from seatview._support.files import check_utf8
from seatview._support.naming import shown
from seatview.errors import InvalidInput
from seatview_baselines.networks.policy import TrainedPolicy


class Update:
    """One update of a run, as a callback gets it.

    Attributes:
        updates: How many updates the run has made, this one included.
        steps: The moves so far, by all seats and in all processes.
        episodes: The games finished so far.
        seconds: The time that the run has taken.
        spent: The share of the budget that is used. At the last update it is 1 or more.
        metrics: This update's figures by name, such as `entropy` and `approx_kl`.
        scores: The periodic scores taken after this update, as in `scores.jsonl`. Mostly there are none.
        logged: What the callbacks have given to `log` in this update.
        stopped: Whether a callback has called `stop`.
    """

    def __init__(
        self,
        progress: Mapping[str, Any],
        spent: float,
        metrics: Mapping[str, float],
        scores: list[dict[str, Any]],
        copy_agent: Callable[[], TrainedPolicy],
    ) -> None:
        self.updates: int = progress["updates"]
        self.steps: int = progress["steps"]
        self.episodes: int = progress["episodes"]
        self.seconds: float = progress["seconds"]
        self.spent, self.metrics, self.scores = spent, dict(metrics), copy.deepcopy(scores)
        self.logged: dict[str, float] = {}
        self.stopped = False
        self._own_names = {"format", *progress, *metrics}
        self._copy_agent, self._is_over = copy_agent, False

    def __repr__(self) -> str:
        return f"<Update {self.updates:,}, at {self.steps:,} steps>"

    @cached_property
    def policy(self) -> TrainedPolicy:
        """The agent as it is now. It is a copy, made on first use, so it stays as it is if you keep it."""
        self._check_is_current("policy")
        return self._copy_agent()

    def log(self, figures: Mapping[str, SupportsFloat] | None = None, /, **named: SupportsFloat) -> None:
        """Add numbers of your own to `metrics.jsonl` and TensorBoard.

        Args:
            figures: Numbers by name.
            named: More of them, as in `update.log(bluff_rate=0.3)`.
        """
        self._check_is_current("log")
        if not isinstance(figures, Mapping | None):
            raise InvalidInput(f"log takes numbers by name, as in log(loss=0.5), not {shown(figures)}.")
        for name, value in {**(figures or {}), **named}.items():
            if not isinstance(name, str) or not name.strip():
                raise InvalidInput(f"A logged figure needs a name, not {shown(name)}.")
            check_utf8(name)
            if name in self._own_names:
                raise InvalidInput(f"The run logs {name} itself. Give your figure another name.")
            try:
                self.logged[name] = float(value)
            except (TypeError, ValueError, OverflowError, RuntimeError):
                raise InvalidInput(f"The logged {name} must be one number, not {shown(value)}.") from None

    def stop(self) -> None:
        """End the run after this update. It is scored and saved, and `resume` goes on with it."""
        self._check_is_current("stop")
        self.stopped = True

    def _check_is_current(self, use: str) -> None:
        if self._is_over:
            raise InvalidInput(f"The run has moved on from update {self.updates}. Use {use} in the callback.")


Callback = Callable[[Update], object]
OnUpdate = Callback | Sequence[Callback] | None


class Callbacks:
    """An exception in one is held back until the update is safe and all processes know to stop."""

    def __init__(self, given: OnUpdate) -> None:
        listed = () if given is None else given if isinstance(given, list | tuple) else [given]
        self._callbacks = list(map(_checked, listed))
        self._failure: BaseException | None = None

    @property
    def failed(self) -> bool:
        return self._failure is not None

    def call(self, update: Update) -> None:
        try:
            for callback in self._callbacks:
                callback(update)
        except BaseException as error:  # Ctrl-C and sys.exit too
            self._failure = error
        update._is_over = True

    def raise_failure(self) -> None:
        if self._failure is not None:
            raise self._failure


def _checked(callback: Any) -> Callback:
    wanted = "on_update takes a function of one argument, or a list of them"
    if not callable(callback):
        raise InvalidInput(f"{wanted}, not {shown(callback)}.")
    if inspect.iscoroutinefunction(callback) or inspect.isgeneratorfunction(callback):
        raise InvalidInput(f"{wanted}. An async function or a generator would never run.")
    try:
        inspect.signature(callback).bind(None)
    except TypeError as error:
        raise InvalidInput(f"{wanted}: {error}.") from None
    except ValueError:  # some built-in functions have no signature
        pass
    return callback
