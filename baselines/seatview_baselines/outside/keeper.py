"""Runs a program on a POSIX system, and then ends every process that came of it.

`python keeper.py PARENT_ID WORD...` passes on its standard streams, and exits as the program does. It kills
the program on SIGTERM, and when its parent is gone, however that came about. It runs as a script, and imports
nothing of seatview, so that it starts in a few milliseconds.
"""

import contextlib
import os
import signal
import sys

_SET_CHILD_SUBREAPER = 36  # of Linux's prctl: orphans become this process's children, and not init's
_WATCH = 0.2  # seconds between looks at the parent
_CANNOT_RUN = 127


def main(parent: int, words: list[str]) -> None:
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])  # until there is a program to pass it on to
    try:
        ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
        program = os.posix_spawn(
            words[0], words, os.environ, setpgroup=0, setsigmask=(), setsigdef=ignored_by_python
        )
    except OSError as error:
        print(f"Cannot run {words[0]}: {error.strerror}.", file=sys.stderr)
        sys.exit(_CANNOT_RUN)
    os.close(0)
    os.close(1)

    def on_signal(number: int, _: object) -> None:
        if number == signal.SIGTERM or os.getppid() != parent:
            _kill(program)

    signal.signal(signal.SIGTERM, on_signal)
    signal.signal(signal.SIGALRM, on_signal)
    signal.setitimer(signal.ITIMER_REAL, _WATCH, _WATCH)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    while (ended := os.wait())[0] != program:
        pass
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGALRM])
    _kill(-program)
    _end_orphans()
    if (status := os.waitstatus_to_exitcode(ended[1])) < 0:
        status = 128 - status  # as a shell reports a signal
    os._exit(status)


def _kill(process: int) -> None:
    """A negative id is that of a group."""
    with contextlib.suppress(OSError):
        os.kill(process, signal.SIGKILL)


def _end_orphans() -> None:
    """Those that left the program's group. Each that dies hands its own children on to this process."""
    with contextlib.suppress(OSError):  # there are no children left, or the system has no /proc
        while True:
            os.waitpid(-1, os.WNOHANG)
            if not (children := [int(each) for each in os.listdir("/proc") if _is_child(each)]):
                return
            for child in children:
                _kill(child)
            for child in children:
                os.waitpid(child, 0)


def _is_child(entry: str) -> bool:
    with contextlib.suppress(OSError, ValueError, IndexError), open(f"/proc/{int(entry)}/stat", "rb") as stat:
        return int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid()
    return False


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
