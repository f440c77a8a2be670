"""A Dask scheduler or, given its address, a worker. It prints its own address, and ends with its input.

Dask's defaults listen on every interface, so each port here is on 127.0.0.1, and a hook refuses the rest.
"""

import asyncio
import sys

from distributed import Scheduler, Worker

HOME = "127.0.0.1"


def stay_home(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        assert arguments[1][0] == HOME, arguments


async def serve(scheduler=None):
    ports = {"host": HOME, "port": 0, "dashboard": False, "dashboard_address": f"{HOME}:0"}
    async with Worker(scheduler, nthreads=1, **ports) if scheduler else Scheduler(**ports) as node:
        print(node.address, flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    sys.addaudithook(stay_home)
    asyncio.run(serve(*sys.argv[1:]))
