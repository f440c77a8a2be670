from contextlib import suppress
from dataclasses import replace

import gymnasium
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seatview
from seatview.core.naming import parse_call
from seatview.core.options import OneOf


@pytest.mark.parametrize(
    "text",
    [
        "dominoes(draw=True, opening=highest)",
        " Dominoes ( Opening = 'Highest' , draw=true, ) ",
        'dominoes-v0(draw="TRUE", opening="highest")',
        "seatview/dominoes_v0(draw=True, opening=\u201chighest\u201d)",
    ],
)
def test_a_game_is_read_as_people_type_it(text):
    assert seatview.load(text) == seatview.load("dominoes", draw=True, opening="highest")


def test_a_game_prints_as_the_text_that_loads_it():
    game = seatview.load("dominoes", seats=4, reward="points")
    assert str(game) == "dominoes(seats=4, reward=points)"
    assert (game.rules.seats, game.rules["target"], game.num_seats) == (4, 100, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dominos", "Did you mean dominoes"),
        ("dominoes-v9", "dominoes-v0"),
        ("dominoes(seat=4)", "Did you mean seats"),
        ("dominoes(seats=3)", "seats must be 2 or 4, not 3"),
        ("dominoes(seats=4.0)", "must be 2 or 4"),
        ("dominoes(target=0)", "from 1 to 10,000"),
        ("dominoes(target=True)", "whole number"),
        ("dominoes(draw=maybe)", "True or False"),
        ("dominoes(seats=2, Seats=4)", "given twice"),
        ("dominoes(4)", "Cannot read"),
        ("dominoes(seats=4", "Cannot read"),
        ("dominoes(target=__import__('os').getpid())", "Cannot read"),
        ("dominoes(target=" + "(" * 400 + ")" * 401, "Cannot read"),
        (" " * 990 + ")", "Cannot read"),
        ("d" * 2000, "at most 1000"),
        (None, "A game is a name"),
    ],
)
def test_a_wrong_name_or_option_is_explained(text, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        seatview.load(text)


@pytest.mark.filterwarnings("ignore:invalid escape")
@given(st.text("ab=(),'\" -1.[]{}*\\\n\0", max_size=14))
def test_the_parser_gives_options_or_our_own_error(text):
    with suppress(seatview.InvalidInput):
        assert isinstance(parse_call(f"game({text})")[1], dict)


def test_a_registered_game_is_known_everywhere_and_a_built_in_one_cannot_be_replaced(monkeypatch):
    monkeypatch.setattr(seatview.registry, "_games", dict(seatview.registry._games))
    spec = seatview.load("dominoes").spec
    with pytest.raises(seatview.InvalidInput, match="built in"):
        seatview.register(replace(spec))
    seatview.register(replace(spec, name="bones", version=2))
    seatview.register(replace(spec, name="bones", version=10))
    assert (seatview.load("bones").id, seatview.load("bones-v2").id) == ("bones-v10", "bones-v2")
    assert gymnasium.spec("seatview/bones-v2").kwargs == {"game": "bones-v2"}


def test_a_bare_none_is_the_word_where_an_option_has_it():
    _, typed = parse_call("bot(evidence=none)")
    assert OneOf(("weak", "none"), "").check("evidence", typed["evidence"]) == "none"
    with pytest.raises(seatview.InvalidInput, match="must be weak or strong, not None"):
        OneOf(("weak", "strong"), "").check("evidence", typed["evidence"])


def test_a_value_that_python_cannot_print_is_still_named():
    with pytest.raises(seatview.InvalidInput, match="not a huge list"):
        seatview.load("battleship", ships=[10**5000])


def test_a_hand_may_hold_any_amount_of_space():
    env = seatview.env("dominoes")
    env.reset(seed=0, options={"hands": ["6 - 6" + " " * 10**6 + "5|5"]})
    assert {"5-5", "6-6"} <= set(env.view("player_0").to_dict()["hand"])
