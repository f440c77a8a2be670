"""The `seatview` command. Each subcommand is imported only when it runs."""

import _thread
import atexit
import errno
import gc
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal, InvalidOperation
from typing import Any, TextIO

from cyclopts import App, CycloptsError, Parameter, Token, convert

import seatview
from seatview._support.console import end_results, escape_unencodable
from seatview._support.naming import shown, unknown
from seatview._support.upward import COMMANDS
from seatview.errors import InvalidInput, SeatviewError

_ABOUT_THE_PROGRAM = "--help", "-h", "--version"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def _complain(error: Exception | str) -> int:
    try:
        print(f"seatview: {' '.join(str(error).split())}", file=sys.stderr)
    except OSError:
        _discard(sys.stderr)
    return 2


def _discard(stream: TextIO) -> None:
    """Drop what cannot be written, or Python fails on it again at exit."""
    with suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _tidied(arguments: Sequence[str] | None) -> list[str]:
    """The command and the names of its flags in lower case."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    words[:1] = [word.lower() for word in words[:1]]
    return [re.sub(r"^--[\w-]+", lambda flag: flag[0].lower(), word) for word in words]


def _convert(kind: Any, tokens: Sequence[Token]) -> Any:
    """As cyclopts converts, but that it would round `--deals 2.5`."""
    value = convert(kind, tokens)
    for token, item in zip(tokens, value if isinstance(value, list) else [value], strict=False):
        with suppress(InvalidOperation):  # such as 0x10
            if type(item) is int and Decimal(token.value) != item:
                raise InvalidInput(f"{token.value} is not a whole number.")
    return value


@contextmanager
def _sure_interrupts() -> Iterator[None]:
    """Send Ctrl-C again if it lands where Python drops exceptions, as in the compiler's many callbacks."""
    before, dropped = sys.unraisablehook, []

    def notice(unraisable: "sys.UnraisableHookArgs") -> None:
        if unraisable.exc_type is not KeyboardInterrupt:
            before(unraisable)
            return
        dropped.append(again := threading.Timer(0.02, _thread.interrupt_main))
        again.start()

    sys.unraisablehook = notice
    try:
        yield
    finally:
        sys.unraisablehook = before
        for again in dropped:
            again.cancel()
        if dropped:  # whatever failed after it did so because a callback was cut short
            raise KeyboardInterrupt


def application() -> App:
    """The parser of every command."""
    app = App(
        name="seatview",
        help="Hidden-information games for reinforcement learning.",
        version=seatview.__version__,
        default_parameter=Parameter(negative=(), converter=_convert),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for name, (function, summary) in COMMANDS.items():
        app.command(function, name=name, help=summary)
    return app


def _run(words: list[str]) -> int:
    command = next((word for word in words if word not in _ABOUT_THE_PROGRAM), None)
    if command is not None and command not in COMMANDS:
        raise unknown("command", command, COMMANDS)  # cyclopts would import them all, to make its guess
    if "" not in sys.path:
        sys.path.append("")  # so that `module:attribute` finds a file in the current folder
    status = application()(words, print_error=False, exit_on_error=False) or 0
    print(end="", flush=True)  # so that a full disk shows now, and not at exit
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake is one line on standard error."""
    escape_unencodable()
    try:
        with _sure_interrupts():
            return _run(_tidied(arguments))
    except (SeatviewError, CycloptsError) as error:
        return _complain(error)
    except ImportError as error:  # cyclopts wraps what a subcommand's import raises
        if isinstance(error.__cause__, SeatviewError):
            return _complain(error.__cause__)
        raise
    except KeyboardInterrupt:
        print("seatview: interrupted", file=sys.stderr)
        atexit.register(gc.freeze)  # or Python spends a second collecting the compiler's and torch's objects
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        _discard(sys.stdout)
        return 141
    except SystemExit as error:
        if isinstance(error.__context__, BrokenPipeError):  # as rich reports it
            return 141
        caller = traceback.extract_tb(error.__traceback__)[-1]
        return _complain(
            f"The command did not finish: {caller.filename}, line {caller.lineno}, "
            f"called exit({'' if error.code is None else shown(error.code)})."
        )
    except OSError as error:
        if error.filename is not None:
            return _complain(f"Cannot use {error.filename}: {error.strerror}.")
        if error.errno not in _NO_ROOM:
            raise
        _discard(sys.stdout)
        return _complain(f"Cannot write the output: {error.strerror}.")
    except MemoryError as error:
        return _complain(f"Out of memory. {error}")
    finally:
        if arguments is None:  # the process is ours, and the last handler to be registered runs first
            atexit.register(end_results)
