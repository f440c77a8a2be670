"""What a run measures, as JSON lines and for TensorBoard."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from seatview._support.files import write_whole
from seatview_training.run_folder.board import Board
from seatview_training.run_folder.measures import MEASURES

FORMAT = 1
METRICS = "metrics.jsonl"
SCORES = "scores.jsonl"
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
    def __init__(self, folder: Path, steps: int) -> None:
        """Go on from this step. What a killed run wrote after its last checkpoint is dropped."""
        self.folder = folder
        for name in (METRICS, SCORES):
            kept = read_lines(folder / name, steps)
            write_whole(folder / name, "".join(f"{json.dumps(row)}\n" for row in kept).encode())
        self._board = Board(folder / "tensorboard", steps)

    def add_update(self, progress: Mapping[str, Any], metrics: Mapping[str, float]) -> None:
        # JSON has no word for a number that is not finite.
        finite = {name: value if math.isfinite(value) else None for name, value in metrics.items()}
        self._append(METRICS, {**progress, **finite})
        scalars = {name if "/" in name else f"update/{name}": value for name, value in metrics.items()}
        scalars["play/episodes"] = progress["episodes"]
        scalars["play/steps_per_second"] = progress["steps"] / max(progress["seconds"], 1e-3)
        self._board.add(progress["steps"], scalars)

    def add_score(self, progress: Mapping[str, Any], score: Mapping[str, Any]) -> None:
        self._append(SCORES, {**progress, **score})
        against = score.get("opponent", "exact")
        scalars = {f"{measure}/{against}": score[measure] for measure in MEASURES if measure in score}
        self._board.add(progress["steps"], scalars)

    def close(self) -> None:
        self._board.close()

    def _append(self, name: str, row: Mapping[str, Any]) -> None:
        with (self.folder / name).open("ab") as file:
            file.write(f"{json.dumps({'format': FORMAT, **row})}\n".encode())
