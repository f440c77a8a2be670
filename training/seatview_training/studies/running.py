"""Where a study's runs are trained: in processes on this machine, or on the workers of an executor."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any

import seatview
from seatview._support.console import Progress
from seatview._support.files import write_whole
from seatview._support.naming import describe_failure
from seatview_training.networks.checkpoint import DESCRIPTION
from seatview_training.run_folder.folder import SETTINGS, writing
from seatview_training.studies.folder import has_token
from seatview_training.studies.trainer import Trainer

Files = dict[str, bytes]
_POLL = 0.2  # seconds; Ctrl-C does not break a long wait on Windows


@dataclass(frozen=True)
class Job:
    game: str
    settings: Mapping[str, Any]
    study: Path
    place: Path
    """Of the run, within the study's folder."""

    @property
    def folder(self) -> Path:
        return self.study / self.place


def run_here(jobs: Sequence[Job], workers: int, report: Progress) -> list[str | None]:
    """The cause of each job's failure, or None. After Ctrl-C the runs in progress save themselves."""
    spent, idle = [0.0] * len(jobs), SimpleQueue[Trainer]()

    def run(number: int) -> str | None:
        job, trainer = jobs[number], idle.get()
        try:
            return trainer.train(job.game, job.settings, job.folder, lambda s: spent.__setitem__(number, s))
        finally:
            idle.put(trainer)

    with ThreadPoolExecutor(workers) as threads, ExitStack() as stack:
        trainers = [stack.enter_context(Trainer()) for _ in range(workers)]
        for trainer in trainers:
            stack.callback(trainer.ask_to_stop)  # all are asked before any is waited for
            idle.put(trainer)
        futures = [threads.submit(run, number) for number in range(len(jobs))]
        return _gather(futures, spent, lambda _, failure: failure, report)


def run_on(executor: Executor, jobs: Sequence[Job], token: str, report: Progress) -> list[str | None]:
    """The same on an executor's workers, which need not share this machine's disk."""

    def receive(number: int, result: tuple[str | None, Files]) -> str | None:
        failure, files = result
        with writing(jobs[number].folder):
            _unpack(files, jobs[number].folder)
        return failure

    futures: list[Future[Any]] = []
    try:
        for job in jobs:
            try:
                futures.append(
                    executor.submit(_run_there, job, _pack(job.folder), token, seatview.__version__)
                )
            except Exception as error:
                futures.append(Future())
                futures[-1].set_exception(error)
        return _gather(futures, [0.0] * len(jobs), receive, report)
    finally:
        for future in reversed(futures):
            future.cancel()


def _gather(
    futures: Sequence[Future[Any]],
    spent: list[float],
    receive: Callable[[int, Any], str | None],
    report: Progress,
) -> list[str | None]:
    failures: dict[int, str | None] = {}
    while waiting := {future: number for number, future in enumerate(futures) if number not in failures}:
        wait(waiting, _POLL)
        for future, number in waiting.items():
            if not future.done():
                continue
            if future.cancelled():
                failures[number] = "It was cancelled: the executor is shut down, or its scheduler is lost."
            elif error := future.exception():
                failures[number] = f"Its worker was lost: {describe_failure(error)}"
            else:
                failures[number] = receive(number, future.result())
            spent[number] = 1.0
        failed = sum(failure is not None for failure in failures.values())
        note = f"{len(failures) - failed} of {len(futures)} runs done" + f", {failed} failed" * bool(failed)
        report(sum(min(share, 1) for share in spent) / len(spent), note)
    return [failures[number] for number in range(len(futures))]


def _run_there(job: Job, files: Files, token: str, version: str) -> tuple[str | None, Files]:
    """On a worker. If it does not see the study's folder, the run's files go with the job and come back."""
    if version != seatview.__version__:
        return f"A worker has seatview {seatview.__version__}, not {version}.", {}
    if has_token(job.study, token):
        with Trainer() as trainer:
            return trainer.train(job.game, job.settings, job.folder, lambda _: None), {}
    with TemporaryDirectory(prefix="seatview-") as scratch, Trainer() as trainer:
        _unpack(files, folder := Path(scratch))
        return trainer.train(job.game, job.settings, folder, lambda _: None), _pack(folder)


def _pack(folder: Path) -> Files:
    files = (file for file in folder.rglob("*") if file.is_file() and not file.name.startswith("."))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _unpack(files: Files, folder: Path) -> None:
    # The settings make the folder a run that can go on, and the description says that it is finished.
    for name in sorted(files, key=lambda name: (name != SETTINGS, name == DESCRIPTION)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, files[name])
