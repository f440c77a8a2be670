"""A process that trains run after run, so that a crash costs one run and runs never share torch's state.

It takes jobs and gives news as lines of JSON. When its input ends, as it does if its parent dies, it saves
the run and ends too.
"""

import _thread
import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self, TextIO

from seatview._support.naming import describe_failure
from seatview.errors import SeatviewError
from seatview_training.config.settings import layered
from seatview_training.ppo import train
from seatview_training.run_folder.callbacks import Update
from seatview_training.run_folder.folder import SETTINGS

_NEWS = "seatview-study "  # starts a line of news, which anything printed during an import does not
_NEWS_EVERY = 0.5  # seconds
_PATIENCE = 30  # seconds for a run to save itself


class Trainer:
    """The parent's end. The process starts with the first job, and again after it has died."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None
        self._lock, self._is_closed = threading.Lock(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ask_to_stop()
        if process := self._process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_PATIENCE)
            process.kill()
            process.wait()

    def ask_to_stop(self) -> None:
        with self._lock, suppress(OSError):
            self._is_closed = True
            if self._process and self._process.stdin:
                self._process.stdin.close()

    def train(
        self, game: str, settings: Mapping[str, Any], folder: Path, report: Callable[[float], object]
    ) -> str | None:
        """Finish a run, and `report` the share of it that is done. If it fails, this gives the cause."""
        job = json.dumps({"game": game, "settings": settings, "folder": str(folder)})
        with self._lock:
            if self._is_closed:
                return "The study was stopped."
            if self._process is None or self._process.poll() is not None:
                self._process = _start()
            process = self._process
            with suppress(OSError):  # its death is reported below
                print(job, file=process.stdin, flush=True)
        for line in process.stdout or ():
            match json.loads(line.partition(_NEWS)[2] or "{}"):
                case {"spent": spent}:
                    report(spent)
                case {"failure": failure}:
                    return failure
        with suppress(OSError), process:  # closes its pipes, and waits
            pass
        return _ending(process.wait())


def _start() -> subprocess.Popen[str]:
    # It finds the modules that this process does, and is no part of any group under torchrun.
    environment = {name: value for name, value in os.environ.items() if name not in ("RANK", "WORLD_SIZE")}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # Ctrl-C is for the parent, or a second interruption could cut a save short
    )


def _ending(status: int) -> str:
    if status >= 0:
        return f"Its process ended with status {status}."
    hint = " That is also how a machine that is out of memory ends one." * (-status == 9)
    return f"Its process was killed by signal {-status} ({signal.strsignal(-status)}).{hint}"


def serve() -> None:
    """The child's end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _interrupt_once)
    # A user's code may read or print, so the pipes move out of its way.
    orders, news = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs, ended = SimpleQueue[str](), threading.Event()

    def listen() -> None:
        for line in orders:
            jobs.put(line)
        ended.set()
        _thread.interrupt_main(signal.SIGTERM)
        jobs.put("")

    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            threading.Thread(target=listen, daemon=True).start()
            for line in iter(jobs.get, ""):
                _tell(news, failure=attempt(**json.loads(line), on_update=_reporter(news, ended)))
        finally:  # the end of the input also sends an interruption, which may come after the loop has ended
            signal.signal(signal.SIGTERM, lambda *_: None)
    sys.stdout.flush()
    os._exit(0 if ended.is_set() else 128 + signal.SIGTERM)  # all is saved, and torch is slow to unload


def _interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise KeyboardInterrupt


def _reporter(news: TextIO, ended: threading.Event) -> Callable[[Update], None]:
    told = 0.0

    def report(update: Update) -> None:
        nonlocal told
        if ended.is_set():  # the compiler can drop an interruption
            _interrupt_once()
        if time.monotonic() - told >= _NEWS_EVERY:
            told = time.monotonic()
            _tell(news, spent=update.spent)

    return report


def _tell(news: TextIO, **items: object) -> None:
    with suppress(OSError):  # the parent is gone, and the end of the input says so too
        print(_NEWS + json.dumps(items), file=news, flush=True)


def attempt(
    game: str, settings: Mapping[str, Any], folder: str, on_update: Callable[[Update], object]
) -> str | None:
    """Start a run, or go on with it. If it fails, this gives the cause."""
    try:
        resume = Path(folder, SETTINGS).exists()
        train(game, folder, layered(settings), resume=resume, progress=False, on_update=on_update)
    except SeatviewError as error:
        return str(error)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        return describe_failure(error)
    return None
