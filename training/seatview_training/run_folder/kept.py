"""The copies of its agent that a run keeps at the steps in `keep_at`."""

import warnings
from collections.abc import Callable
from pathlib import Path

from seatview_training.config.settings import Settings
from seatview_training.networks.checkpoint import DESCRIPTION

CHECKPOINTS = "checkpoints"


class KeptCheckpoints:
    """Each is the agent after the first update that reaches its step, in a folder named for that step."""

    def __init__(self, folder: Path, settings: Settings, steps: int, steps_per_update: int) -> None:
        self._folder = folder / CHECKPOINTS
        # One beyond these steps may be there already, from a run that was killed before it saved itself.
        wanted = [at for at in settings.keep_at if at > steps or not self._is_kept(at)]
        self._awaited = [at for at in wanted if at > steps - steps_per_update]
        if passed := wanted[: len(wanted) - len(self._awaited)]:
            warnings.warn(f"keep_at has {passed[-1]:,}, but the run is past that step.", stacklevel=1)
        if settings.steps and (beyond := [at for at in self._awaited if at > max(settings.steps, steps)]):
            warnings.warn(f"keep_at has {beyond[0]:,}, but the budget is {settings.steps:,}.", stacklevel=1)

    def is_due(self, steps: int) -> bool:
        return bool(self._awaited) and self._awaited[0] <= steps

    def write(self, steps: int, save_agent: Callable[[Path], None]) -> None:
        """Save all that are due."""
        while self.is_due(steps):
            place = self._folder / str(self._awaited[0])
            place.mkdir(parents=True, exist_ok=True)
            save_agent(place)
            del self._awaited[0]

    def _is_kept(self, steps: int) -> bool:
        return (self._folder / str(steps) / DESCRIPTION).exists()
