"""`solve`: from a game to its solution, kept in a folder if there is one."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from seatview._support.console import Progress, progress_bar
from seatview._support.files import user_path
from seatview._support.naming import command_line, plain, unknown
from seatview.engine.game import Game, GameLike, as_typed, load_game
from seatview.errors import Unsupported
from seatview_baselines.solvers import folder as files
from seatview_baselines.solvers.budget import ITERATIONS, Budget
from seatview_baselines.solvers.cfr import ALGORITHMS
from seatview_baselines.solvers.run import Run
from seatview_baselines.solvers.solution import Solution
from seatview_baselines.solvers.tree import SEATS, NoExactFigure, Tree, build_tree

DEFAULT_ALGORITHM = "cfr+"
_SAVE_EVERY = 60  # seconds, and so the most that a crash can lose


def solve(
    game: GameLike,
    algorithm: str | None = None,
    *,
    iterations: int | None = None,
    minutes: float | None = None,
    target: float | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Solution:
    """Approach an equilibrium of a small two-seat zero-sum game with perfect recall, over its whole tree.

    It stops at the first of `iterations`, `minutes` and `target` that it meets. With none of them it takes
    those of the run in `out`, or else 1,000 iterations. A game that does not suit raises `Unsupported`.

    Args:
        game: A name, a `Game`, a spec or `module:attribute`.
        algorithm: "cfr", "cfr+", "dcfr" or "pcfr+". By default that of the run in `out`, or else "cfr+".
        iterations: Stop after this many, those of a resumed run included.
        minutes: Stop after this long, the time of a resumed run included.
        target: Stop at the first check that finds the exploitability at most this.
        out: A folder that gets the solution every minute, at the end and on Ctrl-C. A run in it is resumed.
        progress: Show a bar on standard error.
        options: The game's options.
    """
    loaded, folder = load_game(game, **options), None if out is None else user_path(out)
    budget = Budget.checked({"iterations": iterations, "minutes": minutes, "target": target})
    algorithm = None if algorithm is None else _named_algorithm(algorithm)
    tree = _tree_to_solve(loaded)
    with ExitStack() as stack:
        if folder:
            stack.enter_context(files.claim(folder))
        if folder and files.holds_solution(folder):
            stored = Solution.load(folder, loaded)
            run, budget = Run(loaded, tree, algorithm or stored.algorithm), budget or stored.budget
            stored.check_leads_to(folder, loaded, run.algorithm, budget.iterations, run.digest())
            if not run.fits(stored):
                raise files.damaged(folder, "its regrets or checks do not fit its game and iterations")
            run.resume(stored)
        else:
            run = Run(loaded, tree, algorithm or DEFAULT_ALGORITHM)
        report = stack.enter_context(progress_bar(f"{run.algorithm} in {loaded}", progress))
        return _finish(run, budget or Budget(ITERATIONS), folder, report)


def _finish(run: Run, budget: Budget, folder: Path | None, report: Progress) -> Solution:
    while True:
        with _signals_held() as held:
            save_at = time.monotonic() + _SAVE_EVERY
            while run.share_done(budget) < 1:
                run.advance(budget)
                note = (
                    f"iteration {run.iterations:,}, exploitability {run.exploitability:.3g} at the last check"
                )
                report(run.share_done(budget), note)
                if held or (folder and time.monotonic() >= save_at):
                    break
            solution = run.solution(budget)
            if folder:
                solution.write(folder)
        if run.share_done(budget) >= 1:
            return solution


@contextmanager
def _signals_held() -> Iterator[list[int]]:
    """Ctrl-C, and the SIGTERM of a job scheduler, take effect only on leaving. It lists those that came."""
    held: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM) if is_main else ():
            if signal.getsignal(number) not in (None, signal.SIG_IGN):
                before = signal.signal(number, lambda caught, _: held.append(caught))
                restore.callback(signal.signal, number, before)
        yield held
    for caught in dict.fromkeys(held):
        signal.raise_signal(caught)


def _named_algorithm(name: Any) -> str:
    typed = plain(name).replace("_", "").replace("plus", "+") if isinstance(name, str) else None
    if typed not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return typed


def _tree_to_solve(game: Game) -> Tree:
    try:
        return build_tree(game)
    except NoExactFigure as error:
        raise Unsupported(f"Cannot solve {game}: {error.reason}. {_advice(game)}") from None


def _advice(game: Game) -> str:
    train = command_line(["seatview", "train", as_typed(game)])
    if game.num_seats != SEATS or not game.traits.zero_sum or not game.traits.perfect_recall:
        return f"CFR needs two opposed seats with perfect recall. To learn a policy by self-play: {train}"
    if game.rules.match and game.spec.match_winners:
        return f"Solve one deal, with match=False, or learn a policy for the match by self-play: {train}"
    return (
        f"If it has options that make it smaller, seatview show {game.name} lists them. "
        f"Or learn a policy by self-play, and measure that with seatview exploit: {train}"
    )
