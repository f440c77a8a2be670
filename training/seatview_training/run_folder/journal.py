"""What a run measures, as JSON lines and for TensorBoard."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from seatview._support.files import write_whole
from seatview_training.run_folder.board import Scalars, as_events, new_log
from seatview_training.run_folder.measures import MEASURES

FORMAT = 1
METRICS = "metrics.jsonl"
SCORES = "scores.jsonl"
_WAIT = 1.0  # seconds
_FULL_DETAIL = 1024  # updates; after these, each doubling of the run adds half as many rows


def read_lines(file: Path, last_step: float = float("inf")) -> list[dict[str, Any]]:
    """The rows up to a step. A line that a crash cut short is passed over."""
    rows = []
    for line in file.read_bytes().splitlines() if file.exists() else ():
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            if (row := json.loads(line))["steps"] <= last_step:
                rows.append(row)
    return rows


class Tally:
    """Gathers updates into rows, so that the journal grows only with the logarithm of their number."""

    def __init__(self, stored: Mapping[str, Sequence[float]]) -> None:
        self.stored = dict(stored)
        """For each figure since the last row, its sum and its count. It is replaced, and never changed."""

    def add(self, figures: Mapping[str, float]) -> None:
        stored = dict(self.stored)
        for name, value in figures.items():
            total, count = stored.get(name, (0, 0))
            stored[name] = total + value, count + 1
        self.stored = stored

    def take(self) -> dict[str, float]:
        """The means since the last row."""
        stored, self.stored = self.stored, {}
        return {name: total / count for name, (total, count) in stored.items()}

    @staticmethod
    def is_due(updates: int) -> bool:
        """Each of the first updates has a row, then every second, every fourth and so on."""
        return updates % (1 << (updates // _FULL_DETAIL).bit_length()) == 0


class Journal:
    """Rows wait up to a second for company, since opening the files costs more than a row does."""

    def __init__(self, folder: Path, steps: int) -> None:
        """Go on from this step. What a killed run wrote after its last checkpoint is dropped."""
        self.folder = folder
        for name in (METRICS, SCORES):
            write_whole(folder / name, _as_lines(read_lines(folder / name, steps)))
        self._log = new_log(folder / "tensorboard", steps)
        self._rows: dict[str, list[dict[str, Any]]] = {METRICS: [], SCORES: []}
        self._scalars: list[Scalars] = []
        self._flushed = time.monotonic()

    def add_update(self, progress: Mapping[str, Any], metrics: Mapping[str, float]) -> None:
        # JSON has no word for a number that is not finite.
        finite = {name: value if math.isfinite(value) else None for name, value in metrics.items()}
        self._rows[METRICS].append({"format": FORMAT, **progress, **finite})
        scalars = {name if "/" in name else f"update/{name}": value for name, value in metrics.items()}
        scalars["play/episodes"] = progress["episodes"]
        scalars["play/steps_per_second"] = progress["steps"] / max(progress["seconds"], 1e-3)
        self._scalars.append((time.time(), progress["steps"], scalars))
        if time.monotonic() - self._flushed >= _WAIT:
            self.flush()

    def add_score(self, progress: Mapping[str, Any], score: Mapping[str, Any]) -> None:
        self._rows[SCORES].append({"format": FORMAT, **progress, **score})
        against = score.get("opponent", "exact")
        scalars = {f"{measure}/{against}": score[measure] for measure in MEASURES if measure in score}
        self._scalars.append((time.time(), progress["steps"], scalars))
        self.flush()

    def flush(self) -> None:
        for name, rows in self._rows.items():
            _append(self.folder / name, _as_lines(rows), rows)
        _append(self._log, as_events(self._scalars), self._scalars)
        self._flushed = time.monotonic()

    def close(self) -> None:
        self.flush()


def _as_lines(rows: Sequence[Mapping[str, Any]]) -> bytes:
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def _append(path: Path, content: bytes, waiting: list[Any]) -> None:
    if waiting:
        with path.open("ab") as file:
            try:
                file.write(content)
            finally:  # Ctrl-C may come as the write returns, and the rows must not be written again
                waiting.clear()
