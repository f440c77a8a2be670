"""What the commands `eval`, `compare` and `tournament` share: their surroundings, and their outputs."""

import sys
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from seatview._support.console import asides_to_stderr, print_report
from seatview._support.files import check_savable, save_file, user_path
from seatview_baselines.arena.cluster import cluster_executor
from seatview_baselines.arena.report import Report


@contextmanager
def contest_command(
    cluster: str | None, workers: int, out: Path | None, *files: Path | None
) -> Iterator[Executor | None]:
    """Check that the files can be written, and give the executor. Only results reach standard output."""
    folder = out and user_path(out)
    for file in map(user_path, filter(None, files)):
        if file.parent != folder or file.parent.exists():  # the contest makes its own folder
            check_savable(file)
    with asides_to_stderr(), cluster_executor(cluster, workers) as executor, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"seatview: {message}", file=sys.stderr)
        yield executor


def deliver(
    result: Report, json: bool, outcomes: Path | None, *files: tuple[Path | None, Callable[[], str]]
) -> None:
    """Print the result, and write each file that has a path. No output that fails may cost another."""
    with ExitStack() as outputs:
        outputs.callback(print_report, result, json)
        for file, text in (outcomes, result.outcomes_to_csv), *files:
            if file:
                outputs.callback(save_file, user_path(file), text().encode())
