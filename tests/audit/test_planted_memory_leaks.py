"""The audit passes honest recurrent policies, and catches each way for memory to go astray."""

import numpy as np
import pytest

import seatview
from seatview.audit import Unchecked, audit
from seatview.audit.memory import ALONE, CHECKS, KEPT, ROWS, check_memory
from seatview.engine.policy_memory import SeatMemory
from tests.recurrent import Counter, Elman

GAME = seatview.load("dominoes")


def failed(policy):
    outcomes = check_memory(GAME, policy, 0)
    return {each.check for each in outcomes if not isinstance(each, Unchecked) and not each.passed}


class KeepsAStash(Counter):
    """What it saw for one seat decides its move for the next."""

    stash = 0

    def choose(self, masks, hashes, rng):
        shift, self.stash = self.stash, hashes[0]
        return super().choose(masks, hashes + shift, rng)


class DrawsItsOwnLuck(Counter):
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def choose(self, masks, hashes, rng):
        return super().choose(masks, self.rng.integers(99, size=len(masks)), rng)


class NormalisesOverTheBatch(Elman):
    def step(self, observations, masks, memory):
        return super().step(observations, masks, memory - 0.05 * memory.mean(axis=0))


class ReadsTheRowBefore(Counter):
    """Its memory is sound, and only its move is not."""

    def choose(self, masks, hashes, rng):
        return super().choose(masks, hashes.cumsum(), rng)


class KnowsItsRow(Counter):
    def choose(self, masks, hashes, rng):
        return super().choose(masks, hashes + np.arange(len(masks)), rng)


class DrawsRowByRow(Counter):
    def choose(self, masks, hashes, rng):
        return [rng.permutation(np.flatnonzero(mask))[0] for mask in masks]


@pytest.mark.parametrize(
    ("policy", "checks"),
    [
        (Counter(), set()),
        (KeepsAStash(), {KEPT, ROWS, ALONE}),
        (DrawsItsOwnLuck(), {KEPT, ROWS, ALONE}),
        (NormalisesOverTheBatch(GAME), {ROWS, ALONE}),
        (ReadsTheRowBefore(), {ROWS, ALONE}),
        (KnowsItsRow(), {ALONE}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_policy_fails_the_checks_that_it_should(policy, checks):
    assert failed(policy) == checks


def test_memory_that_outlives_its_game_is_caught(monkeypatch):
    monkeypatch.setattr(SeatMemory, "forget", lambda self, rows: None)
    assert {KEPT, ALONE} <= failed(Counter())


def test_memory_that_reaches_another_seat_is_caught(monkeypatch):
    read = SeatMemory.read
    monkeypatch.setattr(SeatMemory, "read", lambda self, rows, seat: read(self, rows, 0))
    assert {KEPT, ALONE} <= failed(Counter())


def test_luck_that_cannot_be_traced_to_a_row_is_no_fault_and_no_pass():
    kept, rows, alone = check_memory(GAME, DrawsRowByRow(), 0)
    assert (kept.passed, rows.passed, type(alone)) == (True, True, Unchecked)


def test_the_whole_audit_checks_the_memory_of_a_network():
    game = seatview.load("kuhn_poker")
    report = audit(game, Elman(game), deals=20)
    assert report.passed, report.failures
    assert set(CHECKS) <= {finding.check for finding in report.findings}
    assert KEPT in {each.check for each in audit(game, Stashing(game), deals=20).failures}


class Stashing(Elman):
    def step(self, observations, masks, memory):
        self.inward = self.inward + 1e-3 * observations.mean()
        return super().step(observations, masks, memory)
