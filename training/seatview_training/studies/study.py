"""The course of a study: check all of it, train what is left, and report."""

import os
from concurrent.futures import Executor
from dataclasses import replace

from seatview._support.console import progress_bar
from seatview._support.files import user_path
from seatview.core.options import check_whole
from seatview_baselines.arena.workers import check_executor
from seatview_training.studies import folder
from seatview_training.studies.checks import check_cells
from seatview_training.studies.design import blame, read_design
from seatview_training.studies.reports import write_reports
from seatview_training.studies.result import Study
from seatview_training.studies.running import Job, run_here, run_on

MAX_WORKERS = 256


def study(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    workers: int = 1,
    executor: Executor | None = None,
    steps: int | None = None,
    trust: bool = False,
    progress: bool = True,
) -> Study:
    """Train each variant in each game with each seed, and write a CSV file, tables and a figure.

    A run that fails is in the result's `failures`, and costs no other. The same call again trains only what
    is unfinished or new.

    Args:
        file: The study, in TOML.
        out: A new folder, or one that holds this study.
        workers: How many runs train at once, each in a process of its own. The results do not depend on it.
        executor: In their place, a Dask `Client` or any `concurrent.futures.Executor`.
        steps: A budget for every run in place of the file's, to try a study out.
        trust: Let the file name code to run, such as a `module:attribute`.
        progress: Show a bar.
    """
    workers = check_whole("workers", workers, 1, MAX_WORKERS)
    executor = check_executor(executor, workers)
    path, home = user_path(file), user_path(out)
    design = read_design(path, trust, steps)
    folder.check_usable(home, path)
    for cell in design.cells:
        folder.check_unchanged(home, cell)
    # Seed by seed, so that an early look already compares all the variants.
    left = [
        (cell, seed)
        for seed in design.seeds
        for cell in design.cells
        if not folder.is_finished(home / folder.run_place(cell, seed))
    ]
    with blame(str(path)):
        unfinished = {cell.place for cell, _ in left}
        check_cells((cell for cell in design.cells if cell.place in unfinished), runs_here=executor is None)
    jobs = [
        Job(
            cell.panel.source,
            replace(cell.settings, seed=seed).to_dict(),
            home.absolute(),
            folder.run_place(cell, seed),
        )
        for cell, seed in left
    ]
    with folder.claim(home) as token:
        with progress_bar(f"Running {path.name}", progress) as report:
            causes = run_on(executor, jobs, token, report) if executor else run_here(jobs, workers, report)
        return write_reports(home, design, dict(zip((job.place for job in jobs), causes, strict=True)))
