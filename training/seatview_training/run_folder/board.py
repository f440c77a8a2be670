"""A run's log for TensorBoard."""

import io
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Scalars = tuple[float, int, Mapping[str, float]]
"""The time, the step, and numbers by their tags."""


def new_log(folder: Path, steps: int) -> Path:
    """Start a file that goes on from this step. TensorBoard drops what an earlier one has beyond it."""
    folder.mkdir(exist_ok=True)
    now = time.time()
    events: list[dict[str, Any]] = [{"wall_time": now, "file_version": "brain.Event:2"}]
    if steps:
        events.append({"wall_time": now, "step": steps + 1, "session_log": {"status": "START"}})
    file = folder / f"events.out.tfevents.{now:.6f}.{os.getpid()}"  # they are read in the order of names
    file.write_bytes(_records(events))
    return file


def as_events(rows: Iterable[Scalars]) -> bytes:
    """One event for each row, which costs a fraction of an event for each number."""
    return _records(
        {
            "wall_time": when,
            "step": steps,
            "summary": {"value": [{"tag": tag, "simple_value": value} for tag, value in scalars.items()]},
        }
        for when, steps, scalars in rows
    )


def _records(events: Iterable[Mapping[str, Any]]) -> bytes:
    # Slow to import, and of no use to a mere policy.
    from tensorboard.compat.proto.event_pb2 import Event  # type: ignore[import-untyped]
    from tensorboard.summary.writer.record_writer import RecordWriter  # type: ignore[import-untyped]

    writer = RecordWriter(content := io.BytesIO())
    for event in events:
        writer.write(Event(**event).SerializeToString())
    return content.getvalue()
