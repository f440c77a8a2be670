"""`seatview tournament`."""

import sys
from pathlib import Path

from seatview._support.files import user_path
from seatview_baselines.arena.delivery import contest_command, deliver
from seatview_baselines.arena.tournaments.round_robin import tournament


def tournament_command(
    game: str,
    /,
    *policies: str,
    deals: int = 2000,
    seed: int = 0,
    partner: str | None = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
    workers: int = 1,
    cluster: str | None = None,
    all_in_equity: bool = False,
    out: Path | None = None,
    csv: Path | None = None,
    html: Path | None = None,
    outcomes: Path | None = None,
    json: bool = False,
) -> int:
    """Play a duplicate round robin, and rate the policies. The exit status is 1 if a policy failed.

    A cooperative game gives the cross-play matrix, and no ratings.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policies: Two or more of those that `seatview eval` takes.
        deals: How many deals for each pairing, each played with the policy on every side.
        seed: Decides the deals and the policies' random streams.
        partner: It takes the other seats of every policy's side.
        on_illegal: raise, or forfeit: a move that is illegal, late or never made loses only that game.
        timeout: The seconds that any policy has for a move.
        concurrency: How many requests to language models, or games with programs, go on at once.
        workers: Threads. They change only the times.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        all_in_equity: Settle all-ins by equity, for an unbiased estimate with less noise.
        out: A folder that keeps the work as it is done, and gets all reports. The same command resumes.
        csv: Write the ratings and the cross-table to this file.
        html: Write a page with a heat map to this file.
        outcomes: Write the outcome of each deal of each pairing to this file, as CSV.
        json: Print JSON.
    """
    with contest_command(cluster, workers, out, csv, html, outcomes) as executor:
        result = tournament(
            game,
            policies,
            deals,
            seed,
            partner=partner,
            on_illegal=on_illegal,
            timeout=timeout,
            concurrency=concurrency,
            workers=workers,
            executor=executor,
            all_in_equity=all_in_equity,
            out=out,
            progress=True,
        )
    deliver(result, json, outcomes, (csv, result.to_csv), (html, result.to_html))
    if out:
        folder = user_path(out)
        print(f"The reports are in {folder}. Open {folder / 'results.html'}.", file=sys.stderr)
    if json and result.failures:
        print(*result.notes(), sep="\n", file=sys.stderr)
    return 1 if result.failures else 0
