"""`--cluster ADDRESS`: an executor on a running Dask scheduler."""

import logging
import re
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from seatview.core.naming import shown
from seatview.errors import InvalidInput, MissingExtra
from seatview_baselines.arena.workers import WorkerError

PATIENCE = 5  # seconds to reach the scheduler
_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\w:.%]+\]):(\d{1,5})/?", re.ASCII)


@contextmanager
def cluster_executor(address: str | None, workers: int) -> Iterator[Executor | None]:
    """The executor for a command's `--cluster` and `--workers`. None stands for threads."""
    if address is None:
        yield None
        return
    if workers != 1:
        raise InvalidInput("Give --workers or --cluster, not both: a cluster has its own workers.")
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found[1]) < 2**16:
        raise InvalidInput(
            f"--cluster takes a Dask scheduler's address, tcp://HOST:PORT, not {shown(address)}."
        )
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra(
            '--cluster needs Dask. In the seatview folder, run: pip install ".[cluster]"'
        ) from None

    with _silenced("distributed"):  # it logs a traceback for each error that is reported here in one line
        try:
            client = Client(address.rstrip("/"), timeout=PATIENCE, set_as_default=False)
        except Exception as error:
            cause = f" within {PATIENCE} seconds." if isinstance(error, OSError) else f": {error}"
            raise WorkerError(f"No Dask scheduler answers at {address}{cause}") from error
        try:
            if not client.nthreads():
                print(f"Waiting for workers. To start one: dask worker {address}", file=sys.stderr)
            yield client.get_executor(pure=False)
        finally:
            client.close()


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)
