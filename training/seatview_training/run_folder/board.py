"""A run's log for TensorBoard."""

import os
import time
from collections.abc import Mapping
from pathlib import Path


class Board:
    """It writes all the scalars of a step as one event, which costs a fraction of an event for each."""

    def __init__(self, folder: Path, steps: int) -> None:
        """Go on from this step. TensorBoard drops what an earlier file has beyond it."""
        # Slow to import, and of no use to a mere policy.
        from tensorboard.compat.proto.event_pb2 import Event, SessionLog
        from tensorboard.summary.writer.record_writer import RecordWriter

        folder.mkdir(exist_ok=True)
        # TensorBoard reads the files in the order of their names.
        name = f"events.out.tfevents.{time.time_ns() // 1000 / 1e6:.6f}.{os.getpid()}"
        self._event, self._records = Event, RecordWriter((folder / name).open("ab", buffering=0))
        self._records.write(Event(wall_time=time.time(), file_version="brain.Event:2").SerializeToString())
        if steps:
            restart = SessionLog(status=SessionLog.START)
            event = Event(wall_time=time.time(), step=steps + 1, session_log=restart)
            self._records.write(event.SerializeToString())

    def add(self, steps: int, scalars: Mapping[str, float]) -> None:
        event = self._event(wall_time=time.time(), step=steps)
        for tag, value in scalars.items():
            event.summary.value.add(tag=tag, simple_value=value)
        self._records.write(event.SerializeToString())

    def close(self) -> None:
        self._records.close()
