"""Threads that share a batch's rows."""

import os
import threading
import time
from queue import SimpleQueue

import numpy as np
import pytest

import seatview
from seatview._compiler import thread_pool
from seatview._compiler.thread_pool import CHUNK, LEADER, Shift, ThreadPool, take_rows
from seatview.core import driver, local


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1, 2, 3}, raising=False)


@driver
def tick(job, ticks):
    shift = local(Shift)
    while take_rows(job, len(ticks), shift):
        for row in range(shift.first, shift.stop):
            ticks[row] += 1


@pytest.mark.parametrize("rows", [1, CHUNK, CHUNK + 1, 1001, 300_007])
@pytest.mark.parametrize("threads", [1, 2, 3])
def test_every_row_is_done_once_before_run_returns(rows, threads):
    crew, ticks = ThreadPool(rows, threads), np.zeros(rows, np.int64)
    for job in range(1, 40):
        crew.run(tick, ticks)
        assert (ticks == job).all()


def test_a_team_is_no_larger_than_the_cores_or_the_work():
    assert [ThreadPool(rows, 256).members for rows in (1, CHUNK + 1, 10**6)] == [1, 2, 4]


def test_only_the_cores_that_the_process_may_run_on_count(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    assert ThreadPool(10**6, 256).members == thread_pool.usable_cores() == 4
    monkeypatch.delattr(os, "sched_getaffinity")  # as on Windows and macOS
    assert thread_pool.usable_cores() == 64


def test_a_late_helper_holds_nothing_up_and_finds_nothing_left(monkeypatch):
    unserved = SimpleQueue()
    monkeypatch.setattr(thread_pool, "_helper", lambda process, member: unserved)
    ticks = np.zeros(1000, np.int64)
    ThreadPool(1000, 2).run(tick, ticks)
    work, job, arguments, _ = unserved.get_nowait()
    work(job, *arguments)
    assert (ticks == 1).all()


def test_a_helper_leaves_alone_a_job_that_the_leader_never_began():
    ticks, left = np.zeros(1000, np.int64), threading.Event()

    def interrupted(job):
        if job[2] == LEADER:
            raise KeyboardInterrupt
        tick(job, ticks)
        left.set()

    with pytest.raises(KeyboardInterrupt):
        ThreadPool(1000, 2).run(interrupted)
    assert left.wait(60)
    assert not ticks.any()


def test_ctrl_c_waits_for_the_rows_that_a_helper_has_taken():
    ticks, interrupted = np.zeros(1000, np.int64), threading.Event()

    def work(job):
        if job[2] == LEADER:
            job[0][thread_pool._OPEN] = 1
            interrupted.set()
            raise KeyboardInterrupt
        interrupted.wait(60)
        time.sleep(0.05)
        tick(job, ticks)

    with pytest.raises(KeyboardInterrupt):
        ThreadPool(1000, 2).run(work)
    assert ticks.all()


def test_a_helper_that_fails_raises_in_the_leader():
    def failing(job):
        if job[2] != LEADER:
            raise IndexError("out of bounds")

    with pytest.raises(IndexError, match="out of bounds"):
        ThreadPool(1000, 2).run(failing)


@pytest.mark.parametrize("row", [0, 499, 500, 999])
def test_an_illegal_action_in_any_share_stops_every_game(row):
    batch = seatview.batch("dominoes", 1000, seed=0, threads=2)
    batch.reset()
    before, actions = batch.state(), batch.random_actions()
    actions[row] = -1
    with pytest.raises(seatview.IllegalAction, match=f"In game {row},"):
        batch.step(actions)
    assert np.array_equal(batch.state(), before)
