import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from types import ModuleType

import pytest

import seatview_baselines as baselines
from seatview import InvalidInput
from seatview_baselines.arena import cluster
from tests.baselines.arena.tournaments.policies import Stalling, stalled

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")


@pytest.fixture
def nodes(tmp_path):
    """The address of a scheduler, its process, and those of two workers."""
    started = []

    def start(*scheduler):
        process = subprocess.Popen(
            [sys.executable, "-m", "tests.baselines.arena.tournaments.node", *scheduler],
            cwd=Path(__file__).parents[4],
            env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        address = process.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:")
        assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
        return address

    try:
        address = start()
        start(address), start(address)
        yield address, started[0], started[1:]
    finally:
        for process in started:
            process.kill()
            process.communicate()


def test_a_cluster_gives_the_local_results_also_when_a_worker_is_killed(nodes, cli, tmp_path, monkeypatch):
    address, _, workers = nodes
    contests = [
        ("dominoes", "heuristic", "random"),
        ("tests.toys:RELAY", "random", "random"),
        ("tests.toys:SHOVE", "random", "random", "--all-in-equity"),
    ]
    for command, contest in product(("eval", "compare", "tournament"), contests):
        arguments = command, *contest, "--deals", 900, "--json"
        here, there = (json.loads(cli(*arguments, *more)[1]) for more in ((), ("--cluster", address)))
        assert here | {"ms_per_move": None} == there | {"ms_per_move": None}

    with distributed.Client(address, set_as_default=False) as client, ThreadPoolExecutor(1) as thread:
        only_here = ModuleType("only_here")
        exec("def act(obs, rng): return obs['action_mask'].argmax()", vars(only_here))
        monkeypatch.setitem(sys.modules, "only_here", only_here)
        with pytest.raises(InvalidInput, match=r"cannot load the policy act .*only_here.*PYTHONPATH"):
            baselines.evaluate("dominoes", "only_here:act", "random", 10, executor=client)

        def kill_in_mid_run():
            victim = {worker.pid: worker for worker in workers}[stalled(tmp_path / "stalled")]
            victim.kill()
            victim.wait()

        killing = thread.submit(kill_in_mid_run)
        policies = ["heuristic", "random", Stalling(tmp_path / "stalled")]
        survived = baselines.tournament("dominoes", policies, 1500, executor=client.get_executor())
        killing.result()
    assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert survived == baselines.tournament("dominoes", policies, 1500)
    assert not survived.failures


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_where_nobody_answers_gets_one_line(listens, cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        if listens:
            closed.listen()  # but it never says a word
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        status, out, err = cli("eval", "dominoes", "random", "random", "--cluster", address)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"No Dask scheduler answers at {address}" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--cluster", ""], "tcp://HOST:PORT"),
        (["--cluster", "8786"], "tcp://HOST:PORT"),
        (["--cluster", "127.0.0.1:99999"], "tcp://HOST:PORT"),
        (["--cluster", "127.0.0.1:8786", "--workers", 2], "not both"),
        (["--cluster", "127.0.0.1:8786"], 'pip install ".[cluster]"'),
    ],
)
def test_a_cluster_that_cannot_be_used_is_refused(flags, cause, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)  # as if not installed, so nothing can connect
    status, _, err = cli("tournament", "dominoes", "random", "heaviest", *flags)
    assert (status, err.count("\n"), cause in err) == (2, 1, True)
