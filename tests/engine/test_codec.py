"""The vector decoder against a reading of one float at a time, on sound and on damaged observations."""

from types import SimpleNamespace
from typing import Annotated

import numpy as np
import pytest

import seatview
from seatview.core import Array, Record, driver
from seatview.core.schema import NONE, Amount, Axis, Bag, Choice, Count, Flag, Series, Set, places
from seatview.engine.codec import BITS, FINE, ONE_HOT, SCALED, WIDE, Layout, decode, decode_all
from seatview.engine.drivers import BLOCK, IMPLAUSIBLE, encode_many, view_reader
from seatview.errors import InvalidInput

CARD = Axis("card", 40, lambda rules: [f"c{card}" for card in range(rules.cards)])
NEAR_MISSES = [0, 1, 0.5, 2, -1, -0.0, 0.009, 0.011, -0.009, -0.011, 0.991, 0.989, 1.009, 1.011, 1e-40]
DAMAGE = np.array([*NEAR_MISSES, 1 / 3, 1e30, -1e30, np.inf, -np.inf, np.nan], np.float32)


class Sample(Record):
    flag: Annotated[bool, Flag(doc="")]
    held: Annotated[int, Set(CARD, doc="")]
    trump: Annotated[int, Choice(CARD, doc="")]
    top: Annotated[int, Choice(CARD, optional=True, doc="")]
    absent: Annotated[int, Count(5, when=False, doc="")]
    played: Annotated[Array, Series(CARD, places("turn", 3), doc="")]
    chips: Annotated[int, Amount(100_000, least=-7, doc="")]
    score: Annotated[int, Count(3000, least=-49, doc="")]
    packs: Annotated[Array, Bag(CARD, 3, doc="")]


@driver
def decode_each(observations, pieces, views, faults):
    for row in range(len(views)):
        faults[row] = decode(observations[row], pieces, views[row])


@driver
def decode_together(observations, pieces, views):
    return decode_all(observations, pieces, views)


def float_by_float(observation, pieces, stored):
    for coding, source, start, length, least, span, blank, follows, required, _ in pieces.tolist():
        if coding == WIDE:
            shown = float(observation[start])
            if not 0 <= shown <= 1 or np.float32(round(shown * span) / span) != shown:
                return start
            stored[source : source + 2] = np.array([round(shown * span) + least], np.int32).view(np.int16)
            continue
        if coding == ONE_HOT and least == 0:
            stored[source] = NONE
        for lane in range(length):
            exact = float(observation[start + lane] * np.float32(span))
            if not -0.01 <= exact <= span + 0.01 or abs(exact - round(exact)) > 0.01:
                return start + lane
            if coding == SCALED:
                stored[source + lane] = round(exact) + least
            elif coding == BITS:
                stored.view(np.uint16)[source] |= round(exact) << lane
            elif round(exact):
                if stored[source] != blank or (follows and not stored[source - 1]):
                    return start + lane
                stored[source] = least + lane
        if required and stored[source] == NONE:
            return start
    return FINE


def observations_of(layout, cards, count, rng):
    views = Sample.zeros(count)
    views["flag"], views["held"] = rng.integers(2, size=count), rng.integers(2**cards, size=count)
    views["trump"], views["top"] = rng.integers(cards, size=count), rng.integers(-1, cards, size=count)
    views["played"] = rng.integers(1, cards + 1, (count, 3)) * (
        np.arange(3) < rng.integers(4, size=(count, 1))
    )
    views["chips"], views["score"] = rng.integers(-7, 100_001, count), rng.integers(-49, 3001, count)
    views["packs"][:, :cards] = rng.integers(4, size=(count, cards))
    observations = np.empty((count, layout.size), np.float32)
    encode_many(views, layout.pieces, observations)
    return observations, views


@pytest.mark.parametrize("cards", [1, 3, 15, 16, 17, 40])
def test_the_first_fault_and_the_view_are_those_of_a_plain_reading(cards):
    rng, layout, count = np.random.default_rng(cards), Layout(Sample, SimpleNamespace(cards=cards)), 600
    observations, views = observations_of(layout, cards, count, rng)
    together = Sample.zeros(count)
    assert decode_together(observations, layout.pieces, together)
    assert together.tobytes() == views.tobytes()

    for row in range(count):
        first = rng.integers(layout.size)
        for index in first + rng.integers(6, size=rng.integers(1, 4)):  # close, so often in one piece
            observations[row, index % layout.size] = rng.choice(DAMAGE[:2] if row % 2 else DAMAGE)
    decoded, faults = Sample.zeros(count), np.empty(count, np.int64)
    decode_each(observations, layout.pieces, decoded, faults)
    assert 50 < (faults == FINE).sum() < count - 50
    for row in range(count):
        expected, alone = Sample.zeros(1), Sample.zeros(1)
        assert faults[row] == float_by_float(observations[row], layout.pieces, expected.view(np.int16))
        assert decode_together(observations[row : row + 1], layout.pieces, alone) == (faults[row] == FINE)
        if faults[row] == FINE:
            assert decoded[row : row + 1].tobytes() == alone.tobytes() == expected.tobytes()


@pytest.fixture(scope="module")
def played():
    batch = seatview.batch("dominoes", 3 * BLOCK + 5, seed=0)
    batch.reset()
    return batch.game, [batch.step(batch.random_actions()) for _ in range(3)][-1].observation


def contradict(game, observation):
    observation[game.layout.slices["hand"]] = 0


def test_a_batch_names_its_first_bad_row_whatever_the_kind_of_fault(played):
    game, observations = played[0], played[1].copy()
    index = game.layout.slices["played"].start + 20
    observations[-1, index] = np.nan
    with pytest.raises(InvalidInput, match=f"Row {3 * BLOCK + 4} .* played cannot hold nan at index {index}"):
        game.read_views(observations)
    contradict(game, observations[-3])
    with pytest.raises(InvalidInput, match=f"Row {3 * BLOCK + 2} .* contradict"):
        game.read_views(observations)


def test_a_driver_can_read_one_view_at_a_time(played):
    game, observations = played[0], played[1].copy()
    read_view = view_reader(game.spec)

    @driver
    def read(observations, pieces, rules, views, faults):
        for row in range(len(views)):
            faults[row] = read_view(observations[row], pieces, rules[0], views[row])

    expected, faults = game.read_views(observations), np.empty(len(observations), np.int64)
    views = np.full(expected.nbytes, 255, np.uint8).view(expected.dtype)
    observations[0, 9] = 7
    contradict(game, observations[1])
    read(observations, game.layout.pieces, game.compiled_rules, views, faults)
    assert faults.tolist() == [9, IMPLAUSIBLE] + [FINE] * (len(views) - 2)
    assert views[2:].view(np.uint8).tobytes() == expected[2:].view(np.uint8).tobytes()
