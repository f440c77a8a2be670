import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import seatview_baselines as baselines
from seatview import InvalidInput, PolicyError, SeatviewError
from seatview_baselines.arena import pickling as parcels
from tests.baselines.arena.tournaments.policies import Locked, crash, lowest, sometimes_illegal

CHECKPOINT = Path(__file__).parents[3] / "training" / "networks" / "format_1"


def processes(method, count=2):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"no {method} here")
    return ProcessPoolExecutor(count, multiprocessing.get_context(method))


def everything(**how):
    with pytest.raises(PolicyError) as fault:
        baselines.evaluate("dominoes", sometimes_illegal, "random", 1500, **how)
    entrants = ["heuristic", "random", sometimes_illegal, "tests.baselines.arena.tournaments.policies:Locked"]
    return (
        str(fault.value),
        baselines.evaluate(
            "dominoes(seats=4)", "heuristic", lambda obs, rng: lowest(obs, rng), 600, 1, **how
        ),
        baselines.compare("liars_dice(seats=3)", "heuristic", "easy", "random", 600, **how),
        baselines.tournament("dominoes", entrants, 600, **how),
    )


@pytest.fixture(scope="module")
def local():
    return everything()


@pytest.mark.parametrize("kind", ["threads", "fork", "spawn"])
def test_every_executor_gives_the_local_results_and_stays_open(kind, local):
    with ThreadPoolExecutor(3) if kind == "threads" else processes(kind) as executor:
        assert everything(executor=executor) == local
        assert executor.submit(abs, -1).result() == 1


def test_workers_give_the_local_results(local):
    assert everything(workers=3) == local


def test_a_checkpoint_travels_to_another_process():
    with processes("fork", 1) as executor:
        there = baselines.evaluate("dominoes", CHECKPOINT, "random", 50, executor=executor)
    assert there == baselines.evaluate("dominoes", CHECKPOINT, "random", 50)


def test_what_cannot_travel_and_a_lost_worker_get_clear_errors(monkeypatch):
    with processes("fork", 1) as executor:
        with pytest.raises(InvalidInput, match=r"Locked cannot be sent.*module:attribute"):
            baselines.evaluate("dominoes", Locked(), "random", 5, executor=executor)
        executor.submit(abs, 0).result()  # it forks now, and so keeps the true version
        with monkeypatch.context() as patch:
            patch.setattr(parcels, "VERSION", "0.0.1")
            with pytest.raises(InvalidInput, match=r"A worker has seatview .* not 0\.0\.1"):
                baselines.evaluate("dominoes", "random", "random", 5, executor=executor)
        with pytest.raises(SeatviewError, match="lost a chunk"):
            baselines.evaluate("dominoes", crash, "random", 5, executor=executor)


def test_a_wrong_executor_is_refused():
    with pytest.raises(InvalidInput, match=r"concurrent\.futures\.Executor"):
        baselines.evaluate("dominoes", "random", "random", executor=4)
    with ThreadPoolExecutor(1) as executor, pytest.raises(InvalidInput, match="not both"):
        baselines.evaluate("dominoes", "random", "random", workers=2, executor=executor)


def test_after_ctrl_c_threads_stop_within_their_chunk():
    calls = []

    def slow(obs, rng):
        calls.append(1)
        if len(calls) == 5:
            signal.raise_signal(signal.SIGINT)
        time.sleep(0.02)
        return lowest(obs, rng)

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        baselines.evaluate("dominoes", slow, "random", workers=2)
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert len(calls) < 100  # a chunk has over 3,000


def test_ctrl_c_ends_the_command_even_while_a_policy_hangs(tmp_path):
    (tmp_path / "hanging.py").write_text(
        "import sys, time\ndef act(obs, rng):\n    print('asked', flush=True)\n    time.sleep(600)"
    )
    command = [sys.executable, "-m", "seatview", "eval", "dominoes", "hanging:act", "random", "--workers=2"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        try:
            assert process.stderr.readline().strip() == b"asked"
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read().strip()) == (130, b"seatview: interrupted")
        finally:
            process.kill()
