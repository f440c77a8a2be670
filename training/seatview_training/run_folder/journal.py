"""What a run measures, as JSON lines and for TensorBoard."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from seatview._support.files import write_whole

FORMAT = 1
METRICS = "metrics.jsonl"
SCORES = "scores.jsonl"


def read_lines(file: Path, last_step: float = float("inf")) -> list[dict[str, Any]]:
    """The rows up to a step. A line that a crash cut short is passed over."""
    rows = []
    for line in file.read_bytes().splitlines() if file.exists() else ():
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            if (row := json.loads(line))["steps"] <= last_step:
                rows.append(row)
    return rows


class Journal:
    def __init__(self, folder: Path, steps: int) -> None:
        """Go on from this step. What a killed run wrote after its last checkpoint is dropped."""
        from torch.utils.tensorboard import SummaryWriter  # slow to import, and of no use to a mere policy

        self.folder = folder
        for name in (METRICS, SCORES):
            kept = read_lines(folder / name, steps)
            write_whole(folder / name, "".join(f"{json.dumps(row)}\n" for row in kept).encode())
        self._board = SummaryWriter(str(folder / "tensorboard"), purge_step=steps + 1 if steps else None)

    def add_update(self, progress: Mapping[str, Any], metrics: Mapping[str, float]) -> None:
        self._append(METRICS, {**progress, **metrics})
        steps = progress["steps"]
        for name, value in metrics.items():
            self._board.add_scalar(f"update/{name}", value, steps)
        self._board.add_scalar("play/episodes", progress["episodes"], steps)
        self._board.add_scalar("play/steps_per_second", steps / max(progress["seconds"], 1e-3), steps)

    def add_score(self, progress: Mapping[str, Any], score: Mapping[str, Any]) -> None:
        self._append(SCORES, {**progress, **score})
        self._board.add_scalar(f"win_share/{score['opponent']}", score["win_share"], progress["steps"])

    def close(self) -> None:
        self._board.close()

    def _append(self, name: str, row: Mapping[str, Any]) -> None:
        with (self.folder / name).open("a", encoding="utf-8") as file:
            print(json.dumps({"format": FORMAT, **row}), file=file)
