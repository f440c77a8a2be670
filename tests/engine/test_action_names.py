"""Actions and labels as people type them, and the hints for text that is no action."""

import json
import re
from collections import Counter

import numpy as np
import pytest

import seatview
from seatview.cli.terminal.typed import read_move
from seatview.core.contract import tidy
from seatview.engine.action_names import ActionReader
from tests.table import deal

SPELLINGS = [
    ("hokm", "play AS", ["play SA", "play sa", "play \u2660A", "PLAY_SA", "play a s"]),
    ("gin_rummy", "knock TH", ["knock H10", "knock HT", "knock \u2665\ufe0f10"]),
    ("gin_rummy", "discard 7D", ["discard D7", "discard 7 d", "discard7d"]),
    ("contract_rummy", "lay 7S 7H 7D", ["lay D7 S7 H7", "lay h7 7s d7", "lay s7h7d7", "lay 7 s 7 h 7 d"]),
    ("contract_rummy", "add 4H below", ["add H4 below"]),
    ("battleship", "fire B7", ["fire 7B", "fire 7 b", "fire7b", "fire B-7", "fire 7-B"]),
    ("battleship", "place A10 down", ["place 10A down", "place 10 a down", "place a 10 down"]),
    ("dominoes", "play 3-5 on 5", ["play (5, 3) on 5", "play 5 3 on 5", "play 3,5 on 5", "play [5,3] on 5"]),
    ("liars_dice", "liar", ["call", "Dudo!", "call liar"]),
    ("liars_dice", "bid 4x2", ["4 2s", "four twos", "bid 4 2's", "Bid four 2s", "4 twos", "4x2", "bid 4 2"]),
    ("liars_dice", "bid 6x6", ["six sixes", "6 6s"]),
    ("liars_dice", "bid 10x1", ["ten aces", "10 1s", "ten ones"]),
    ("liars_dice(seats=6)", "bid 21x1", ["twenty-one ones", "twenty one ones"]),
    ("liars_dice(seats=6)", "bid 20x1", ["twenty ones"]),
]


@pytest.mark.parametrize(("game", "name", "spellings"), SPELLINGS)
def test_an_action_is_read_as_people_say_it(game, name, spellings):
    game = seatview.load(game)
    for typed in spellings:
        assert game.action_name(game.action_id(typed)) == name, typed
        assert game.action_name(read_move(game, typed, range(1, game.num_actions))) == name, typed


@pytest.mark.parametrize(
    ("game", "typed"),
    [("liars_dice", "42s"), ("liars_dice", "four sevens"), ("battleship", "fire 11A"), ("hokm", "play S1")],
)
def test_text_that_names_no_action_is_refused_without_a_guess(game, typed):
    with pytest.raises(seatview.InvalidInput, match=rf"has no action '{typed}'\.$"):
        seatview.load(game).action_id(typed)


@pytest.mark.parametrize(
    ("game", "legal", "typed"),
    [("gin_rummy", "discard 7D", "d 7"), ("battleship", "place D3 across", "b 3 d")],
)
def test_a_short_verb_or_direction_is_not_taken_for_a_part_of_a_label(game, legal, typed):
    game = seatview.load(game)
    with pytest.raises(seatview.InvalidInput, match=r"no legal move\.$"):
        read_move(game, typed, [game.action_id(legal)])


@pytest.mark.parametrize(
    ("game", "plain", "typed"),
    [
        ("gin_rummy", "AS TH 7D", ["SA H10 d7", ["\u2660A", "HT", "D7"]]),
        (
            "battleship(size=4, ships=(3, 2))",
            "A1 B1 C1 A2 A3",
            ["1A 1B 1C 2A 3A", ["1a across", ["2A", "3A"]]],
        ),
        (
            "dominoes",
            "3-5 6-6",
            [[(5, 3), [6, 6]], np.array([[3, 5], [6, 6]]), "(5, 3) (6,6)", "[(3, 5), (6, 6)]", "[5 3] 6/6"],
        ),
    ],
)
def test_a_hand_is_read_as_people_write_it_and_its_replay_opens(game, plain, typed, tmp_path):
    for hand in typed:
        table = deal(game, hand)
        assert table.view(0) == deal(game, plain).view(0), hand
        table.env.replay().save(tmp_path / "game.json")
        assert seatview.load_replay(tmp_path / "game.json").first_world().view(0) == table.view(0)


@pytest.mark.parametrize("tile", [(3, 7), (3, -5), (3, 5, 5), (3, None), (True, 1), ((3, 5), (6, 6)), 35])
def test_anything_else_is_no_tile(tile):
    with pytest.raises(seatview.InvalidInput, match="is not a tile"):
        deal("dominoes", [tile])


def test_a_replay_may_have_its_moves_as_people_say_them(tmp_path):
    replay, file = deal("liars_dice").play("bid 4x2", "liar").env.replay(), tmp_path / "game.json"
    replay.save(file)
    file.write_text(json.dumps(json.loads(file.read_text()) | {"moves": [[0, "four twos"], [1, "dudo"]]}))
    assert seatview.load_replay(file).actions == replay.actions


def hinted(reader, text):
    """The action that the error suggests, if there is an error and it does."""
    try:
        reader.action_id(text)
    except seatview.InvalidInput as error:
        return (re.findall(r'Did you mean "(.*)"', str(error)) or [None])[0]
    return None


@pytest.mark.parametrize(
    ("game", "typed", "meant"),
    [
        ("hokm", "paly SA", "play AS"),
        ("hokm", "QH", "play QH"),
        ("battleship", "shoot 7B", "fire B7"),
        ("battleship", "place B3 acros", "place B3 across"),
        ("dominoes", "pas", "pass"),
        ("liars_dice", "lair", "liar"),
        ("liars_dice", "bet four twos", "bid 4x2"),
        ("gin_rummy", "dicsard7h", "discard 7H"),
        ("gin_rummy", "7H", None),
        ("goofspiel", "bid 14", None),
        ("duel", "switch 4", None),
        ("dominoes", "play 3-5 on 4", None),
        ("contract_rummy", "lay 7S 7H", None),
    ],
)
def test_a_hint_mends_a_word_or_supplies_the_verb(game, typed, meant):
    assert hinted(seatview.load(game).action_reader, typed) == meant


def slips(name):
    """The name with one character dropped, doubled, or changed."""
    for at, letter in enumerate(name):
        yield from (name[:at] + other + name[at + 1 :] for other in ("", letter * 2, "9", "Z"))


def label_signs(name):
    """The capitals and digits, in which the built-in games write their labels."""
    return Counter(re.findall("[A-Z0-9]", name))


@pytest.mark.parametrize("game_id", seatview.registry.BUILT_IN)
def test_a_hint_never_names_another_card_tile_cell_or_number(game_id):
    game, hints = seatview.load(game_id), 0
    for name in game.action_names[:: 1 + game.num_actions // 25]:
        for typed in slips(name):
            if meant := hinted(game.action_reader, typed):
                hints += 1
                assert label_signs(meant) <= label_signs(typed.upper()), typed
                assert label_signs(meant) == label_signs(name), typed
    assert hints > 20


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        (["play king", "play eight"], "paly king", "play king"),
        (["play king", "play eight"], "play kong", None),
        (["play king", "play eight"], "play eighty", None),
        (["a1", "a2", "resign"], "a3", None),
        (["AS", "KS", "Resign"], "QS", None),
        (["AS", "KS", "Resign"], "resing", "Resign"),
        (["raise 100", "fold"], "raise 1000", None),
    ],
)
def test_the_rule_holds_for_the_names_of_any_game(names, typed, meant):
    assert hinted(ActionReader("game", ["wait", *names], tidy), typed) == meant


def test_the_terminal_hints_only_at_a_legal_move_with_the_card_that_was_typed():
    game = seatview.load("gin_rummy")
    for typed in ("dicsard 9h", "discard 1h"):
        with pytest.raises(seatview.InvalidInput, match=r"no legal move\.$"):
            read_move(game, typed, [game.action_id("discard TH")])
