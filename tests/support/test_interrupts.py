"""Ctrl-C, where Python alone would hold it back or lose it."""

import signal
import threading
import time

import numpy as np
import pytest

import seatview
import seatview.audit
import seatview_baselines as baselines
from seatview._support.interrupts import stop_if_asked
from tests.table import stacked, turns

pytestmark = pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="It sends a POSIX signal.")


@pytest.fixture
def ctrl_c():
    """A function that presses it, from any thread."""
    return lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


def test_it_gets_through_in_the_middle_of_a_slow_bots_move(ctrl_c):
    bot, released, threads = baselines.load("pimc(samples=100000)", "dominoes"), threading.Event(), []

    def move(*_):
        threads.append(threading.current_thread())
        ctrl_c()
        released.wait(60)

    bot._decide = move
    with pytest.raises(KeyboardInterrupt):
        bot.act_batch(stacked(turns("dominoes", 5)), np.random.default_rng(0))
    (thread,) = threads
    assert thread is not threading.main_thread()  # on which compiled code would hold the signal back
    released.set()
    thread.join()
    assert threads == [thread]  # the other rows were dropped


def test_a_slow_bot_moves_as_it_would_on_the_main_thread():
    bot, seen = baselines.load("classic_pimc(samples=301)", "dominoes"), turns("dominoes", 12)
    moves = bot.act_batch(stacked(seen), np.random.default_rng(0))
    assert bot._is_slow
    bot._is_slow, bot._rows_per_call = False, 32
    assert np.array_equal(bot.act_batch(stacked(seen), np.random.default_rng(0)), moves)


def test_the_audit_does_not_wait_for_its_threads(ctrl_c, monkeypatch):
    started, finished = threading.Event(), []

    def long_check(*_):
        started.set()
        for _ in range(1000):
            time.sleep(0.01)
            stop_if_asked()
        finished.append(True)

    monkeypatch.setattr(seatview.audit, "check_deals", long_check)
    monkeypatch.setattr(seatview.audit, "check_fields", lambda game: started.wait() and ctrl_c())
    with pytest.raises(KeyboardInterrupt):
        seatview.audit.audit("dominoes", deals=20, workers=2)
    assert finished == []


def test_a_command_stops_even_if_the_signal_lands_in_a_finaliser(ctrl_c, cli, monkeypatch):
    """The compiler runs thousands of them, and callbacks, in which Python drops any exception."""
    finished = []

    class Finalised:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    def long_work():
        Finalised()
        for _ in range(1000):
            time.sleep(0.01)
        finished.append(True)
        return []

    monkeypatch.setattr(seatview, "game_names", long_work)
    assert (cli("list"), finished) == ((130, "", "seatview: interrupted\n"), [])
