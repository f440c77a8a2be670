"""Output for the command line: results on standard output, progress on standard error."""

import ctypes
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar
from rich.table import Table

Progress = Callable[[float, str], None]
"""Takes the share of the work that is done, and a note to show beside it."""

_STDOUT, _STDERR = 1, 2  # file descriptors


@contextmanager
def asides_to_stderr() -> Iterator[None]:
    """Keep out of the results what a user's code prints, in Python, in a library or in a child process."""
    _flush_stdout()
    with ExitStack() as restore, redirect_stdout(sys.stderr):
        with suppress(OSError):  # either stream is closed
            results = os.dup(_STDOUT)
            restore.callback(os.close, results)
            os.dup2(_STDERR, _STDOUT)
            restore.callback(os.dup2, results, _STDOUT)
            restore.callback(_flush_stdout)
        yield


def end_results() -> None:
    """From now on all that is printed is an aside, as from a policy's `atexit` handler."""
    with suppress(OSError, ValueError):
        _flush_stdout()
        os.dup2(_STDERR, _STDOUT)


def _flush_stdout() -> None:
    for stream in filter(None, (sys.stdout, sys.__stdout__)):
        stream.flush()
    with suppress(OSError, AttributeError):  # C has a buffer of its own
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


def escape_unencodable() -> None:
    """Spell out what the encoding of standard output lacks, as Python does on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        takes_all = (sys.stdout.encoding, sys.stdout.errors) == ("utf-8", "surrogateescape")
        if not takes_all and sys.stdout.errors in ("strict", "surrogateescape"):
            sys.stdout.reconfigure(errors="backslashreplace")


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def print_report(result: Any, as_json: bool) -> None:
    """A result's text, or its `to_dict()` as JSON."""
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 120).print(
        table
    )


@contextmanager
def progress_bar(title: str, visible: bool = True) -> Iterator[Progress]:
    """A bar on a terminal. In a log or a pipe it is one line for each tenth of the work."""
    console = Console(stderr=True)
    if not visible or not console.is_terminal:
        tenths = 0

        def log(share: float, note: str) -> None:
            nonlocal tenths
            if visible and int(share * 10) > tenths:
                tenths = int(share * 10)
                print(f"{title}: {min(share, 1):.0%} {note}".rstrip(), file=sys.stderr, flush=True)

        yield log
        return
    text = TextColumn("{task.description}", markup=False), TextColumn("{task.fields[note]}", markup=False)
    columns = text[0], BarColumn(20), TaskProgressColumn(), TimeRemainingColumn(), text[1]
    with Bar(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=1.0, note="")
        yield lambda share, note: progress.update(task, completed=share, note=note)
