"""The keyboard and the screen, which several people may share."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from seatview._support.naming import MAX_TEXT, printable
from seatview.core.options import Real

PACE = Real(1.0, 0.0, 60.0, "Seconds for each move.")

# The alternate screen has no scrollback. For a terminal that lacks one, ERASE clears the scrollback too.
ENTER_ALTERNATE, LEAVE_ALTERNATE = "\x1b[?1049h", "\x1b[?1049l"
ERASE = "\x1b[H\x1b[2J\x1b[3J"
_WINDOWS_STDOUT, _WINDOWS_ESCAPE_CODES = -11, 0x1 | 0x4  # a console's handle, and the bits of its mode


def ask(prompt: str) -> str:
    """One line, or EOFError. It avoids `input`, whose line editing would recall another person's moves."""
    print(prompt, end="", flush=True)
    line = rest = _read()
    while rest and not rest.endswith("\n"):
        rest = _read()
    if not line or not sys.stdin.isatty():  # in place of the terminal's own echo
        print(printable(line.strip()))
    if not line:
        raise EOFError
    return line.strip()


def _read() -> str:
    if sys.stdin is None:
        return ""
    if not hasattr(sys.stdin, "buffer"):
        return sys.stdin.readline(MAX_TEXT)
    line = sys.stdin.buffer.readline(MAX_TEXT)
    return line.decode(sys.stdin.encoding, "replace").removeprefix("\ufeff")


def pause(seconds: float) -> None:
    sys.stdout.flush()
    time.sleep(seconds)


def erase() -> None:
    print(ERASE, end="", flush=True)


def drop_typed_ahead() -> None:
    """Forget keys that were pressed too early, so that a second Enter cannot lift the cover."""
    if sys.stdin is None or not sys.stdin.isatty():
        return
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


@contextmanager
def private_screen() -> Iterator[None]:
    """Nothing that is printed within this stays behind, however it ends."""
    with _escape_codes() as obeyed:
        if not obeyed:
            print("This terminal cannot erase its screen, so hands will stay in sight.", file=sys.stderr)
        print(ENTER_ALTERNATE, end="")
        try:
            yield
        finally:
            print(ERASE + LEAVE_ALTERNATE, end="", flush=True)


@contextmanager
def _escape_codes() -> Iterator[bool]:
    """Whether the terminal obeys them. A Windows console does only while a program asks it to."""
    if sys.platform == "win32":
        system, mode = ctypes.WinDLL("kernel32"), ctypes.c_ulong()
        system.GetStdHandle.restype = ctypes.c_void_p
        console = ctypes.c_void_p(system.GetStdHandle(_WINDOWS_STDOUT))
        if system.GetConsoleMode(console, ctypes.pointer(mode)):  # not so for a pipe, as in Git Bash
            try:
                yield bool(system.SetConsoleMode(console, mode.value | _WINDOWS_ESCAPE_CODES))
            finally:
                system.SetConsoleMode(console, mode.value)
            return
    yield os.environ.get("TERM") != "dumb"
