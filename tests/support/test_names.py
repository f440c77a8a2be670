from contextlib import suppress
from dataclasses import replace

import gymnasium
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seatview
from seatview._support.naming import format_call, parse_call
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
        ("dominoes(target=__import__('os').getpid())", "must be a whole number"),
        ("dominoes(target=1.5e0)", "not 1.5"),
        ("dominoes(seats=4 draw=true)", "Cannot read"),
        ("dominoes(target=1,000)", "Cannot read"),
        ("dominoes(opening='highest)", "Cannot read"),
        ("dominoes(target=)", "Cannot read"),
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


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ('"models/big-net.pt"', "models/big-net.pt"),
        ("models/big-net.pt", "models/big-net.pt"),
        ("Old-Run", "Old-Run"),
        ("mine:Mine", "mine:Mine"),
        ("~/O'Neil's runs/seed=0", "~/O'Neil's runs/seed=0"),
        ("2024-01-31", "2024-01-31"),
        ("1#best", "1#best"),
        ("\uff21\ufb01", "\uff21\ufb01"),
        ("pimc(samples=5, note='a)')", "pimc(samples=5, note='a)')"),
        ('"it\u2019s \u201cso\u201d, (a"', "it\u2019s \u201cso\u201d, (a"),
        ("\u201cbig-net, it's\u201d", "big-net, it's"),
        (r"runs\new", r"runs\new"),
        (r'"C:\new\table"', r"C:\new\table"),
        (r'"models\best.pt"', r"models\best.pt"),
        (r"'C:\\new\\net.pt'", r"C:\new\net.pt"),
        (r'"one\ntwo \"2\""', 'one\ntwo "2"'),
        ("'true'", "true"),
        ("TRUE", True),
        ("-1e-3", -0.001),
        ("1_000", 1000),
        ("(5)", 5),
        ("[old-run, (1,), []]", ("old-run", (1,), ())),
        ("{self:3, bots:Bot: 1, 'a: b': none}", {"self": 3, "bots:Bot": 1, "a: b": None}),
    ],
)
def test_a_value_is_never_rewritten(typed, value):
    assert parse_call(f"bot(Big-Model={typed}, last=1)") == ("bot", {"big_model": value, "last": 1})


def test_dashes_in_an_options_name_and_word_and_exponents_in_counts_are_read():
    assert seatview.load("battleship(on-sink=Flag)") == seatview.load("battleship", on_sink="flag")
    assert OneOf(("no_draw", "may_draw"), "").check("rule", parse_call("a(b=May-Draw)")[1]["b"]) == "may_draw"
    assert str(seatview.load("dominoes(target=1.5e2)")) == "dominoes(target=150)"
    assert str(seatview.load("battleship(ships=(2e0, 3))")) == "battleship(ships=(2, 3))"


@given(
    st.text("an.:=(),'\"\u201c -1\\\n", max_size=10)
    | st.sampled_from(["True", "1e2", "one\ntwo.txt", None, False])
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.lists(st.integers()).map(tuple)
)
def test_format_call_is_the_inverse_of_parse_call(value):
    options = {"first": value, "second": value}
    assert parse_call(format_call("bot", options)) == ("bot", options)
