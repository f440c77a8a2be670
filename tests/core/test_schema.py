"""Every kind of field, through the encoder and back, against a plain reading of its declaration."""

from types import SimpleNamespace
from typing import Annotated

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from seatview.core import Array, Record, driver
from seatview.core.bits import set_of
from seatview.core.schema import Axis, Bag, Choice, Count, Flag, Order, Set
from seatview.engine.codec import FINE, Layout, decode
from seatview.engine.drivers import encode_one

CARD = Axis("card", 60, lambda rules: [f"c{card}" for card in range(rules.cards)])
PLACE = Axis("place", 3, range(2))


class Sample(Record):
    flag: Annotated[bool, Flag(doc="")]
    held: Annotated[Array, Set(CARD, per=PLACE, doc="")]
    top: Annotated[int, Choice(CARD, optional=True, doc="")]
    absent: Annotated[int, Count(5, when=False, doc="")]
    pile: Annotated[Array, Order(CARD, doc="")]
    packs: Annotated[Array, Bag(CARD, 2, per=PLACE, doc="")]
    score: Annotated[int, Count(3000, least=-49, doc="")]


@driver
def decode_one(observation, pieces, views):
    return decode(observation, pieces, views[0])


@given(st.sampled_from([1, 15, 16, 17, 32, 52, 60]), st.integers(0, 2**32))
def test_fields_are_encoded_as_declared_and_come_back(cards, seed):
    rules, rng, views = SimpleNamespace(cards=cards), np.random.default_rng(seed), Sample.zeros(1)
    held, packs = rng.integers(2, size=(2, cards)), rng.integers(3, size=(2, cards))
    top, ranks, score = rng.integers(-1, cards), rng.permutation(cards), rng.choice([-49, 0, 1234, 3000])
    view, layout = views[0], Layout(Sample, rules)
    view["flag"], view["top"], view["score"], view["pile"][:cards], view["packs"][:2, :cards] = (
        1,
        top,
        score,
        ranks,
        packs,
    )
    view["held"][:2] = [set_of(np.flatnonzero(row)) for row in held]

    guarded = np.full(layout.size + 16, 7, np.float32)
    encode_one(views, layout.pieces, guarded[: layout.size])
    expected = [
        [1],
        *held,
        np.arange(cards) == top,
        ranks / cards,
        *packs / 2,
        [(score + 49) / 3049],
        [7] * 16,
    ]
    assert np.array_equal(guarded, np.concatenate(expected).astype(np.float32))

    back = Sample.zeros(1)
    assert decode_one(guarded[: layout.size], layout.pieces, back) == FINE
    assert back == views
    exported = {
        name: field.export(getattr(Sample.read(view), name), rules) for name, field in layout.fields.items()
    }
    assert exported["top"] == (None if top < 0 else f"c{top}")
    assert exported["pile"] == [f"c{card}" for card in np.argsort(ranks)[1:]]
    assert exported["held"][1] == [f"c{card}" for card in np.flatnonzero(held[1])]
    assert len(exported["packs"][0]) == packs[0].sum()
