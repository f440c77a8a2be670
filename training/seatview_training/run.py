"""A run's folder and its budget: the clock, the TensorBoard log, and when the checkpoint is written."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Self

import torch

from seatview.errors import InvalidInput, MissingExtra
from seatview_training import checkpoint
from seatview_training.policy import NetworkPolicy
from seatview_training.settings import Settings

_SAVE_EVERY = 30.0  # seconds


@contextmanager
def torch_seeded(seed: int, threads: int) -> Iterator[None]:
    """Set torch's global seed and thread count, and put the caller's back afterwards."""
    before = torch.get_num_threads()
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        torch.set_num_threads(threads)
        try:
            yield
        finally:
            torch.set_num_threads(before)


class Run:
    def __init__(self, out: str | os.PathLike[str], policy: NetworkPolicy, settings: Settings) -> None:
        try:
            from torch.utils.tensorboard import SummaryWriter
        except ImportError:
            raise MissingExtra("Training needs tensorboard. Run: pip install tensorboard") from None
        self.folder, self.policy, self.settings = Path(out).expanduser(), policy, settings
        self.steps = self.episodes = 0
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if any(self.folder.iterdir()):
                raise InvalidInput(
                    f"{self.folder} is not empty, and a run is never overwritten. Choose a new folder."
                )
            self._began = self._saved = time.monotonic()
            self._save()
        except OSError as error:
            raise InvalidInput(f"Cannot write a run to {self.folder}: {error.strerror}.") from None
        self._log = SummaryWriter(str(self.folder / "tensorboard"))

    def spent(self) -> float:
        """The share of the budget that has been used."""
        minutes, steps = self.settings.minutes, self.settings.steps
        return max(self._seconds() / (60 * minutes) if minutes else 0.0, self.steps / steps if steps else 0.0)

    def record(self, steps: int, episodes: int, metrics: Mapping[str, float]) -> None:
        """Note one more update, made from this many steps."""
        self.steps += steps
        self.episodes = episodes
        for name, value in metrics.items():
            self._log.add_scalar(f"update/{name}", value, self.steps)
        self._log.add_scalar("play/episodes", episodes, self.steps)
        self._log.add_scalar("play/steps_per_second", self.steps / self._seconds(), self.steps)
        if time.monotonic() - self._saved > _SAVE_EVERY:
            self._save()

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _save(self) -> None:
        training = {"steps": self.steps, "episodes": self.episodes, "seconds": round(self._seconds(), 1)}
        training |= {"finished": self.spent() >= 1}
        checkpoint.save(
            self.folder,
            self.policy,
            {**training, "torch": torch.__version__, "settings": asdict(self.settings)},
        )
        self._saved = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type in (None, KeyboardInterrupt):
            self._save()
        self._log.close()
