"""A game that goes beyond a capacity, or breaks an assumption, is refused as it loads."""

from dataclasses import replace
from typing import Annotated

import pytest

import seatview
from seatview.core import Amount, Axis, Bag, BaseView, Choice, Count, Flag, Order, Series, Set, Setup, places
from tests.toys import DICE, DiceRules, DiceView

SOUND = Setup(seats=2, sides=2, actions=("stop", "roll"), points=(0, 3))


def with_field(field):
    members = {"__annotations__": {"odd": Annotated[int, field]}}
    return replace(DICE, View=type("View", (DiceView,), members))


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        (Set(places("cell", 65), doc=""), "65 labels, but a Set holds at most 64"),
        (Order(Axis("card", 3, "JQKA"), doc=""), "4 labels along card, whose capacity is 3"),
        (Flag(doc="", per=Axis("seat", 2, range(3))), "3 labels along seat, whose capacity is 2"),
        (Series(places("move", 2), Axis("turn", 1, range(2)), doc=""), "capacity is 1"),
        (Choice(places("card", 0), doc=""), "no labels"),
        (Count(40_000, doc=""), "limit of 32,767. An Amount holds more"),
        (Count(20_000, least=-20_000, doc=""), "limit of 32,767"),
        (Bag(places("card", 2), 2**15, doc=""), "limit of 32,767"),
        (Count(1, least=2, doc=""), "from 2 down to 1"),
        (Amount(10**7, doc=""), "limit of 8,388,608"),
    ],
)
def test_a_field_beyond_its_capacity_is_named(field, complaint):
    with pytest.raises(seatview.InvalidInput, match=f"view field odd .*{complaint}"):
        seatview.load(with_field(field))


def test_an_observation_that_is_too_long_is_refused():
    with pytest.raises(seatview.InvalidInput, match="at most 32,767 floats"):
        seatview.load(with_field(Choice(places("cell", 200), per=places("turn", 200), doc="")))


def test_a_set_of_64_labels_shows_its_last():
    cells = Set(places("cell", 64), doc="")
    assert seatview.load(with_field(cells)).observation_size == seatview.load(DICE).observation_size + 64
    assert cells.export(-(2**63) + 1, None) == [0, 63]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"seats": 3}, "3 seats do not make 2 sides"),
        ({"sides": 0}, "do not make 0 sides"),
        ({"sides": 4}, "do not make 4 sides"),
        ({"seats": 8}, "2 to 6 seats, not 8"),
        ({"actions": ()}, "1 to 499 actions"),
        ({"actions": [f"bid {n}" for n in range(500)]}, "1 to 499 actions besides wait, not 500"),
        ({"actions": ("stop", "wait")}, 'two actions named "wait"'),
        ({"actions": (1, 2)}, "must be text"),
        ({"points": (1, 3)}, "include 0"),
        ({"points": (0, 0.5)}, "whole numbers"),
        ({"points": (0, 40_000)}, "32,767 steps. For more, extend WideRules"),
        ({"scores": (-20_000, 20_000)}, "scores run from -20,000 to 20,000"),
    ],
)
def test_a_setup_that_the_engine_cannot_serve_is_refused(changes, complaint):
    with pytest.raises(seatview.InvalidInput, match=complaint):
        seatview.load(replace(DICE, setup=lambda rules: replace(SOUND, **changes)))


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"View": BaseView}, "BaseView needs the member `rules: DiceRules`"),
        ({"State": DiceRules}, "State must be a class that extends BaseState"),
        ({"defaults": {"rewards": "points"}}, "default to rewards, which is no option"),
        ({"defaults": {"reward": "chips"}}, "must be win or points"),
        ({"position": dict}, "both position and arrange"),
        ({"twin": max}, "twin needs position and arrange"),
        ({"match_winners": DICE.deal}, "range of scores"),
    ],
)
def test_parts_that_do_not_go_together_are_refused(changes, complaint):
    with pytest.raises(seatview.InvalidInput, match=complaint):
        seatview.load(replace(DICE, **changes))
