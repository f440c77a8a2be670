"""`seatview tournament`."""

import sys
import warnings
from contextlib import ExitStack
from pathlib import Path

from seatview._support.console import asides_to_stderr, print_report
from seatview._support.files import check_savable, save_file, user_path
from seatview_baselines.arena.cluster import cluster_executor
from seatview_baselines.arena.tournaments.round_robin import tournament


def tournament_command(
    game: str,
    /,
    *policies: str,
    deals: int = 2000,
    seed: int = 0,
    workers: int = 1,
    cluster: str | None = None,
    all_in_equity: bool = False,
    out: Path | None = None,
    csv: Path | None = None,
    html: Path | None = None,
    json: bool = False,
) -> int:
    """Play a duplicate round robin, and rate the policies. The exit status is 1 if a policy failed.

    A cooperative game gives the cross-play matrix, and no ratings.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policies: Two or more baselines, checkpoint folders or module:attribute.
        deals: How many deals for each pairing, each played with the policy on every side.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They change only the times.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        all_in_equity: Settle all-ins by equity, for an unbiased estimate with less noise.
        out: A folder that keeps the work as it is done, and gets all reports. The same command resumes.
        csv: Write the ratings and the cross-table to this file.
        html: Write a page with a heat map to this file.
        json: Print JSON.
    """
    out, csv, html = (path and user_path(path) for path in (out, csv, html))
    for file in filter(None, (csv, html)):
        if file.parent != out or file.parent.exists():  # the tournament makes its own folder
            check_savable(file)
    with asides_to_stderr(), cluster_executor(cluster, workers) as executor, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"seatview: {message}", file=sys.stderr)
        result = tournament(
            game,
            policies,
            deals,
            seed,
            workers=workers,
            executor=executor,
            all_in_equity=all_in_equity,
            out=out,
            progress=True,
        )
    # The games are played, so no output that fails may cost another.
    with ExitStack() as outputs:
        outputs.callback(print_report, result, json)
        if csv:
            outputs.callback(save_file, csv, result.to_csv().encode())
        if html:
            outputs.callback(save_file, html, result.to_html().encode())
    if out:
        print(f"The reports are in {out}. Open {out / 'results.html'}.", file=sys.stderr)
    if json and result.failures:
        print(*result.notes(), sep="\n", file=sys.stderr)
    return 1 if result.failures else 0
