"""`seatview solve`."""

import os
import sys
import time
from itertools import count
from pathlib import Path

from seatview._support.console import asides_to_stderr, print_json
from seatview._support.files import user_path
from seatview._support.naming import command_line
from seatview.engine.game import load_game
from seatview_baselines.solvers.convergence import NO_MATPLOTLIB, PICTURE, can_draw
from seatview_baselines.solvers.folder import holds_solution
from seatview_baselines.solvers.solving import solve


def solve_command(
    game: str,
    *,
    algorithm: str | None = None,
    iterations: int | None = None,
    minutes: float | None = None,
    target: float | None = None,
    out: Path | None = None,
    table: bool = False,
    json: bool = False,
) -> None:
    """Solve a small two-seat zero-sum game by counterfactual regret minimization, and store the policy.

    Args:
        game: A name, with options if you like: "liars_dice(dice=1)".
        algorithm: cfr, cfr+, dcfr or pcfr+. By default that of the run in --out, or else cfr+.
        iterations: Stop after this many. With no limit of any kind, as the run in --out did, or after 1,000.
        minutes: Stop after this long.
        target: Stop when the exploitability is at most this.
        out: The folder of the solution, by default a new one in runs/. A run in it is resumed.
        table: Also print the policy, with a line for each observation at which a seat has a choice.
        json: Print JSON.
    """
    with asides_to_stderr():
        loaded = load_game(game)
        folder = user_path(out) if out else _new_folder(loaded.name)
        try:
            solution = solve(
                loaded,
                algorithm,
                iterations=iterations,
                minutes=minutes,
                target=target,
                out=folder,
                progress=True,
            )
        except KeyboardInterrupt:
            if holds_solution(folder):
                again = command_line(["seatview", "solve", game, "--out", str(folder)])
                print(f"The solution so far is saved in {folder}. To go on: {again}", file=sys.stderr)
            raise
    if json:
        rows = {"table": solution.policy.rows()} if table else {}
        print_json({**solution.to_dict(), "out": str(folder), **rows})
    else:
        print(f"{solution.table()}\n\n{solution}" if table else solution, flush=True)
    plot = f"Its convergence is in {folder / PICTURE}." if can_draw() else NO_MATPLOTLIB
    print(f"The solution is in {folder}, which loads as a policy. {plot}", file=sys.stderr)


def _new_folder(name: str) -> Path:
    stem = f"{name}-solution-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path("runs", f"{stem}-{copy}" if copy > 1 else stem) for copy in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))
