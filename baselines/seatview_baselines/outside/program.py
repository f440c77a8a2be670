"""A program in another process as a policy: `cmd:python my_bot.py`."""

import os
import re
import shlex
import shutil
import sys
import threading
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from seatview._support.naming import command_line, shown
from seatview.core.options import Real
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines.outside import protocol
from seatview_baselines.outside.agent import Agent, Exchange, Foul, Turn
from seatview_baselines.outside.process import Process, end_all
from seatview_baselines.unseated import Unseated

STARTUP = 10.0  # seconds
TIMEOUT = 60.0  # seconds for a move, where the contest sets none

_TYPED = re.compile(r"\s*cmd\s*:(.*)", re.IGNORECASE | re.DOTALL)
_SHELL_SIGNS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


def program_policy(
    command: str | Sequence[str | os.PathLike[str]], *, startup: float = STARTUP, name: str | None = None
) -> Unseated:
    """A policy, for any game, that asks a program for each move. `"cmd:COMMAND"` is the short form.

    This is no sandbox: the program runs with all the rights of its user.

    Args:
        command: Its words, or text that is split as a shell would. No shell runs it.
        startup: The seconds that it has to answer the first line. A longer timeout for moves applies too.
        name: Its name in reports. By default, `cmd:` and the command.
    """
    words = _split(command) if isinstance(command, str) else [os.fspath(word) for word in command]
    if not words or any("\0" in word for word in words):
        raise InvalidInput(f'A program needs a command, as in "cmd:python my_bot.py", not {shown(command)}.')
    startup = Real(STARTUP, 0.001, 1e6, "").check("startup", startup)
    name = name or f"cmd:{command.strip() if isinstance(command, str) else command_line(words)}"
    words = [_executable(words[0]), *words[1:]]
    return Unseated(name, partial(Program, name=name, words=words, folder=os.getcwd(), startup=startup))


def typed_command(text: str) -> str | None:
    """What follows `cmd:`, if the text begins so."""
    return found[1] if (found := _TYPED.fullmatch(text)) else None


def _split(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""  # a backslash is part of a path
    try:
        words = [os.path.expanduser(word) for word in lexer]
    except ValueError as error:
        raise InvalidInput(f"Cannot read the command {shown(command)}: {str(error).lower()}.") from None
    for sign in _SHELL_SIGNS.intersection(words, command.split()):
        raise InvalidInput(f"No shell runs a command, so it takes no {sign}. Write cmd:sh -c '...' for that.")
    return words


def _executable(word: str) -> str:
    if found := shutil.which(word):
        return os.path.abspath(found)
    if word in ("python", "python3"):  # as in a virtual environment that is not activated
        return sys.executable
    if os.path.isfile(word):
        raise InvalidInput(
            f"Cannot run {word}: it is no executable on the PATH. Name its interpreter first, as in "
            "cmd:python my_bot.py, or make it executable and give its folder, as in cmd:./my_bot."
        )
    raise InvalidInput(f"Cannot run {word}: there is no such program.")


class Program(Agent):
    """What `program_policy` gives, once it has a game. No process starts before its first move."""

    def __init__(self, game: Game, name: str, words: Sequence[str], folder: str, startup: float) -> None:
        super().__init__(game, name)
        self.words, self.folder, self.startup = words, folder, startup
        self._lone_hosts: dict[int, _Host] = {}  # by process id, since a fork must not share the pipes

    def host(self, requests: threading.Semaphore) -> "_Host":
        return _Host(self.game, self.words, self.folder, self.startup)

    def identity(self) -> Sequence[str | Path]:
        # Of its arguments only the first may be its script. A later one may be a log, which always changes.
        program, *arguments = self.words
        script = [Path(self.folder, word) for word in arguments if not word.startswith("-")][:1]
        return [repr(arguments), Path(program), *script]

    def close(self) -> None:
        """End the processes that `act` has started. They also end when this object or its process does."""
        if host := self._lone_hosts.pop(os.getpid(), None):
            host.close()

    def _lone_seat(self) -> "_Seat":
        if not (host := self._lone_hosts.get(os.getpid())):
            host = self._lone_hosts.setdefault(os.getpid(), self.host(threading.Semaphore()))
            weakref.finalize(self, host.close)
        return _Seat(host, None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lone_hosts": {}}


@dataclass(eq=False)
class _Running:
    process: Process
    last_deal: int = -1
    requests: int = 0


class _Host:
    """Lends out processes. None meets a deal twice, so none can know it from another seat or seating."""

    def __init__(self, game: Game, words: Sequence[str], folder: str, startup: float) -> None:
        self.game, self._start, self._startup = game, partial(Process, words, folder), startup
        self._lock, self._owner = threading.Lock(), os.getpid()
        self._all: set[_Running] = set()
        self._idle: list[_Running] = []
        self._closed = self._has_greeted = False
        self._silence: str | None = None

    def seat(self, deal: int) -> "_Seat":
        return _Seat(self, deal)

    def lend(self, deal: int | None, timeout: float | None) -> _Running:
        """A process that has answered the greeting. Outside the arena there are no deals to keep apart."""
        with self._lock:
            for each in reversed(self._idle):
                if deal is None or each.last_deal < deal:
                    self._idle.remove(each)
                    return each
            if self._closed:
                raise Foul("errors", "was closed.")
            if self._silence and deal is not None:  # it would cost the whole wait again in every game
                raise Foul("timeouts", self._silence)
            try:
                self._all.add(running := _Running(self._start()))
            except OSError as error:
                raise Foul("errors", f"cannot be started: {error.strerror}.") from error
        self._greet(running, max(self._startup, timeout or 0))
        return running

    def _greet(self, running: _Running, limit: float) -> None:
        try:
            if (reply := running.process.exchange(protocol.greeting(self.game), limit)) is None:
                advice = "It must flush its output. One that is slow to start needs a longer timeout."
                raise Foul("timeouts", f"did not answer the greeting within {limit:g} s. {advice}")
            protocol.check_greeting(reply)
        except Foul as foul:
            reported = self.drop(running, foul)
            if foul.kind == "timeouts" and not self._has_greeted:
                self._silence = str(reported)
            raise reported from None
        self._has_greeted, self._silence = True, None

    def take_back(self, running: _Running, deal: int | None) -> None:
        with self._lock:
            if running in self._all:
                running.last_deal = deal or 0
                self._idle.append(running)

    def drop(self, running: _Running, foul: Foul) -> Foul:
        """End a process that cannot go on, and return its foul with its last words."""
        running.process.kill()
        with self._lock:
            self._all.discard(running)
        return Foul(foul.kind, f"{foul}{running.process.last_words()}")

    def close(self) -> None:
        if os.getpid() == self._owner:
            with self._lock:
                processes = [each.process for each in self._all]
                self._closed, self._all, self._idle = True, set(), []
            end_all(processes)


class _Seat:
    exchanges: Sequence[Exchange] = ()

    def __init__(self, host: _Host, deal: int | None) -> None:
        self._host, self._deal = host, deal
        self._running: _Running | None = None

    def move(self, turn: Turn) -> int:
        host, limit = self._host, turn.timeout or TIMEOUT
        is_new = self._running is None
        # It is out of the seat while it is asked, so that an interrupted one is never lent again.
        running, self._running = self._running or host.lend(self._deal, turn.timeout), None
        running.requests += 1
        try:
            line = protocol.request(host.game, turn, running.requests, is_new)
            reply = running.process.exchange(line, limit)
            if reply is None:
                raise Foul.late(limit)
            action = protocol.read_action(host.game, turn, running.requests, reply)
        except Foul as foul:
            if foul.kind != "illegal_moves":
                raise host.drop(running, foul) from None
            self._running = running
            raise
        self._running = running
        return action

    def leave(self) -> None:
        if self._running:
            self._host.take_back(self._running, self._deal)
            self._running = None
