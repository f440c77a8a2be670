"""`--cluster ADDRESS`: an executor on a running Dask scheduler."""

import asyncio
import logging
import re
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from seatview._support.naming import shown
from seatview.errors import InvalidInput, MissingExtra
from seatview_baselines.arena.workers import WorkerError

PATIENCE = 5  # seconds to reach the scheduler
_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\w:.%]+\]):(\d{1,5})", re.ASCII)


@contextmanager
def cluster_executor(address: str | None, workers: int) -> Iterator[Executor | None]:
    """The executor for a command's `--cluster` and `--workers`. None stands for threads."""
    if address is None:
        yield None
        return
    if workers != 1:
        raise InvalidInput("Give --workers or --cluster, not both: a cluster has its own workers.")
    found = _ADDRESS.fullmatch(address := address.strip().rstrip("/"))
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

    with _logs_off():  # Dask logs a traceback for each error that is reported here in one line
        try:
            asyncio.run(asyncio.wait_for(_greet(address), PATIENCE))
            client = Client(address, timeout=PATIENCE, set_as_default=False)
        except Exception as error:
            cause = f" within {PATIENCE} seconds." if isinstance(error, OSError) else f": {error}"
            raise WorkerError(f"No Dask scheduler answers at {address}{cause}") from error
        try:
            if not client.nthreads():
                print(f"Waiting for workers. To start one: dask worker {address}", file=sys.stderr)
            yield client.get_executor(pure=False)
        finally:
            client.close()


async def _greet(address: str) -> None:
    """A Client's own timeout ends with the connection, so it waits for ever on another kind of server."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as server:
        if (await server.identity())["type"] != "Scheduler":
            raise ValueError("that is a worker's address.")


@contextmanager
def _logs_off() -> Iterator[None]:
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)
