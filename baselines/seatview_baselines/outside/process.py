"""A running program, and lines to it and from it. Whatever it does, a wait ends and memory stays bounded."""

import io
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from seatview._support.interrupts import stop_if_asked
from seatview._support.naming import printable
from seatview_baselines.outside.agent import POLL, Foul

MAX_LINE = 2**16  # bytes
MAX_STDERR = 2**26  # bytes for one move
_TAIL = 400  # bytes of standard error in a report
_GRACE = 0.5  # seconds to exit by itself
_PATIENCE = 5.0  # seconds to die
_KEEPER = Path(__file__).with_name("keeper.py")
_SIGNALLED = 128


class Process:
    """Threads do the reading and writing, since a pipe can block for ever, and Windows cannot poll one."""

    def __init__(self, words: Sequence[str], folder: str) -> None:
        if sys.platform != "win32":
            words = [sys.executable, "-I", "-S", str(_KEEPER), str(os.getpid()), *words]
        pipe = subprocess.PIPE
        # In a session of its own, Ctrl-C in the terminal does not look like a crash of the program.
        self._child = subprocess.Popen(
            words, 0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, start_new_session=True
        )
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes | Foul] = SimpleQueue()
        self._stderr, self._stderr_bytes = b"", 0
        self._listener = threading.Thread(target=self._listen, args=(self._child.stderr,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._talk, args=(self._child.stdin, self._child.stdout), daemon=True).start()

    def exchange(self, line: bytes, limit: float) -> bytes | None:
        """Send a line, and return the line that answers it, or None after `limit` seconds."""
        self._stderr_bytes, deadline, has_exited = 0, time.monotonic() + limit, False
        self._requests.put(line)
        while True:
            with suppress(Empty):
                reply = self._replies.get(timeout=min(POLL, max(deadline - time.monotonic(), 0)))
                break
            stop_if_asked()
            if has_exited:  # a child of its own holds the pipe open
                raise self._gone()
            if time.monotonic() >= deadline:
                return None
            has_exited = self._child.poll() is not None
        if isinstance(reply, Foul):
            raise reply
        if not reply:
            raise self._gone()
        if len(reply) > MAX_LINE:
            raise Foul("errors", f"flooded its standard output: a line has at most {MAX_LINE:,} bytes.")
        return reply

    def _gone(self) -> Foul:
        try:
            status = self._child.wait(_GRACE)
        except subprocess.TimeoutExpired:
            return Foul("errors", "closed its standard output.")
        with suppress(ValueError):
            return Foul("errors", f"crashed with {signal.Signals(status - _SIGNALLED).name}.")
        return Foul("errors", f"exited with status {status}.")

    def last_words(self) -> str:
        """Once it has ended: a sentence with the end of its standard error, if it wrote any."""
        self._listener.join(_GRACE)
        text = printable(" ".join(self._stderr.decode(errors="replace").split()))
        return f" Its standard error ends: {text}" if text else ""

    def hang_up(self) -> None:
        """Close its input, which asks it to exit."""
        self._requests.put(None)

    def kill(self) -> None:
        """End it and all that it started, and wait for that."""
        self.hang_up()
        if sys.platform == "win32" and self._child.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(self._child.pid)], capture_output=True)
        self._child.terminate()
        try:
            self._child.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._child.kill()
            self._child.wait()

    def _talk(self, stdin: IO[bytes], stdout: io.RawIOBase) -> None:
        with io.BufferedReader(stdout) as lines:
            with stdin:
                for line in iter(self._requests.get, None):
                    with suppress(OSError):  # what it wrote before it went says more than a broken pipe does
                        while line:
                            line = line[stdin.write(line) :]
                    self._replies.put(lines.readline(MAX_LINE + 1))
            lines.read(MAX_LINE)  # so that a parting line does not break its pipe

    def _listen(self, stderr: IO[bytes]) -> None:
        with stderr:
            while piece := stderr.read(MAX_LINE):
                self._stderr = (self._stderr + piece[-_TAIL:])[-_TAIL:]
                self._stderr_bytes += len(piece)
                if self._stderr_bytes > MAX_STDERR:
                    flood = f"flooded its standard error, with over {MAX_STDERR >> 20} MB for one move."
                    self._replies.put(Foul("errors", flood))
                    return


def end_all(processes: Sequence[Process]) -> None:
    """Let them exit by themselves for a moment, and then kill what is left."""
    try:
        for each in processes:
            each.hang_up()
        deadline = time.monotonic() + _GRACE
        for each in processes:
            with suppress(subprocess.TimeoutExpired):
                each._child.wait(max(deadline - time.monotonic(), 0))
    finally:
        for each in processes:
            each.kill()
