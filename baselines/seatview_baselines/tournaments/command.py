"""`seatview tournament`."""

import os
import sys
import warnings
from pathlib import Path

from seatview.console import asides_to_stderr, print_report
from seatview.core.files import user_path
from seatview.errors import InvalidInput
from seatview_baselines.arena.cluster import cluster_executor
from seatview_baselines.tournaments.folder import write_text
from seatview_baselines.tournaments.round_robin import tournament


def tournament_command(
    game: str,
    /,
    *policies: str,
    deals: int = 2000,
    seed: int = 0,
    workers: int = 1,
    cluster: str | None = None,
    out: Path | None = None,
    csv: Path | None = None,
    html: Path | None = None,
    json: bool = False,
) -> int:
    """Play a duplicate round robin, and rate the policies. The exit status is 1 if a policy failed.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policies: Two or more baselines, checkpoint folders or module:attribute.
        deals: How many deals for each pairing, each played with the policy on every side.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They change only the times.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        out: A folder that keeps the work as it is done, and gets all reports. The same command resumes.
        csv: Write the ratings and the cross-table to this file.
        html: Write a page with a heat map to this file.
        json: Print JSON.
    """
    csv, html = _writable(csv, out), _writable(html, out)
    with asides_to_stderr(), cluster_executor(cluster, workers) as executor, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"seatview: {message}", file=sys.stderr)
        result = tournament(
            game, policies, deals, seed, workers=workers, executor=executor, out=out, progress=True
        )
    print_report(result, json)
    if csv:
        write_text(csv, result.to_csv())
    if html:
        write_text(html, result.to_html())
    if out:
        print(f"The reports are in {out}. Open {out / 'results.html'}.", file=sys.stderr)
    if json and result.failures:
        print(*result.notes(), sep="\n", file=sys.stderr)
    return 1 if result.failures else 0


def _writable(file: Path | None, out: Path | None) -> Path | None:
    """Refuse before the games a file that could not be written after them."""
    if file is None:
        return None
    file = user_path(file)
    if os.path.exists(file) and not os.path.isfile(file):
        raise InvalidInput(f"Cannot write {file}: it is not a plain file.")
    is_coming = out is not None and file.parent == user_path(out)
    if not is_coming and not (os.path.isdir(file.parent) and os.access(file.parent, os.W_OK)):
        raise InvalidInput(f"Cannot write {file}: {file.parent} is no folder that can be written to.")
    return file
