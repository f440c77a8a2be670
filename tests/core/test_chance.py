"""Bit sets, random streams and the constrained deal."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from seatview.core import bits, driver
from seatview.core.dealing import deal_out
from seatview.core.rng import Rng, derive, pick, random_key, shuffle
from seatview.engine.policy import policy_stream


def figures(items, item):
    total = 0
    for member in bits.members(items):
        total = total * 3 % 1009 + member
    simple = bits.count(items), bits.lowest(items), bits.highest(items), bits.has(items, item)
    return simple, bits.without(items, item), bits.first_few(item), total


compiled_figures = driver(figures)


@given(st.sets(st.integers(0, 62), min_size=1), st.integers(0, 62))
def test_bit_sets_mean_the_same_in_python_and_compiled(items, item):
    found = compiled_figures(bits.set_of(items), item)
    assert found == figures(bits.set_of(items), np.int8(item))
    assert found[:2] == ((len(items), min(items), max(items), item in items), bits.set_of(items - {item}))


@driver
def draw(rngs, keys, orders, picks):
    for row in range(len(keys)):
        keys[row] = random_key(rngs[0])
        shuffle(rngs[0], orders[row], 4)
        picks[row] = pick(rngs[0], 0b1011 << 40)


def test_the_generator_is_splitmix64_and_its_shuffles_are_uniform():
    keys, picks = np.zeros((2, 24_000), np.int64)
    orders = np.tile(np.arange(4), (24_000, 1))
    draw(Rng.zeros(1), keys, orders, picks)
    assert keys.view(np.uint64)[0] == 0xE220A8397B1DCDAF  # its first output from a state of 0
    for seen, kinds in ((Counter(map(tuple, orders)), 24), (Counter(picks), 3)):
        assert len(seen) == kinds
        assert chisquare(list(seen.values())).pvalue > 1e-3


def test_each_policy_stream_is_its_own_and_does_not_hold_the_seed():
    streams = [policy_stream(7, seat) for seat in range(3)]
    assert len({stream.random() for stream in streams}) == 3
    assert all(stream.bit_generator.seed_seq.entropy not in (7, derive(7, "deals")) for stream in streams)


@driver
def deal_many(cards, sizes, allowed, rngs, dealt):
    for row in range(len(dealt)):
        if not deal_out(cards, len(sizes), sizes, allowed, rngs[0], dealt[row]):
            return False
    return True


def every_deal(cards, sizes, allowed):
    takers = ([hand for hand in range(len(sizes)) if bits.has(allowed[hand], card)] for card in range(cards))
    for owners in product(*takers):
        if [owners.count(hand) for hand in range(len(sizes))] == sizes:
            yield tuple(
                bits.set_of(c for c in range(cards) if owners[c] == hand) for hand in range(len(sizes))
            )


@pytest.mark.parametrize(
    ("sizes", "allowed"),
    [
        ([2, 2, 1], [0b11111] * 3),
        ([2, 3, 2], [0b0011111, 0b1111110, 0b1110001]),
        (
            [3, 0, 3, 3],
            [0b000111111, 0, 0b111111000, 0b111000111],
        ),  # so tight that plain shuffles mostly fail
    ],
)
def test_constrained_deals_are_uniform(sizes, allowed):
    possible = set(every_deal(sum(sizes), sizes, allowed))
    dealt = np.zeros((200 * len(possible), len(sizes)), np.int64)
    assert deal_many(2 ** sum(sizes) - 1, np.array(sizes), np.array(allowed), Rng.zeros(1), dealt)
    seen = Counter(map(tuple, dealt.tolist()))
    assert seen.keys() == possible
    assert chisquare(list(seen.values())).pvalue > 1e-3


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_deal_is_found_exactly_when_there_is_one(hands):
    sizes, allowed = map(list, zip(*hands, strict=True))
    dealt, possible = np.zeros((1, len(sizes)), np.int64), set(every_deal(sum(sizes), sizes, allowed))
    assert deal_many(2 ** sum(sizes) - 1, np.array(sizes), np.array(allowed), Rng.zeros(1), dealt) == bool(
        possible
    )
    assert not possible or tuple(dealt[0]) in possible
