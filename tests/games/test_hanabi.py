import numpy as np
import pytest

import seatview
from seatview.games.hanabi.options import HINTS, SEATS, TURNS, longest_game
from seatview.games.hanabi.vector import standard_size, standard_vector
from tests.table import Table, deal, legal_ids, stacked, turns

HANDS = "R1 R2 Y1 G5 B3", "R1 W1 W2 B3 B4"
TINY = "hanabi(colors=1, hand_size=3)"


def test_the_opening_has_plays_and_the_hints_that_touch_a_card():
    table = deal("hanabi", *HANDS)
    hints = {f"hint 1 {value}" for value in "RWB1234"}
    assert (table.to_move, table.legal) == (0, hints | {f"play {place}" for place in range(1, 6)})
    assert table.view().hands == [HANDS[1].split()]


def test_a_hint_tells_of_the_cards_that_it_touches_and_of_the_others():
    table = deal("hanabi", *HANDS).play("hint 1 W", "hint 1 1")
    view = table.view(1)
    assert view.colors[0][:2] == [list("RYGB"), ["W"]]
    assert view.ranks[1][:2] == [[1], [2, 3, 4, 5]]
    assert (view.told_color, view.told_rank, view.hints) == ([[2, 3], []], [[], [1, 3]], 6)


def test_what_is_known_of_a_card_moves_with_it_and_a_new_card_goes_last():
    table = deal("hanabi", *HANDS, stock="G4").play("hint 1 W", "play 1")
    view = table.view(0)
    assert (view.hands, view.told_color[1]) == ([["W1", "W2", "B3", "B4", "G4"]], [1, 2])
    assert view.colors[1][3:] == [list("RYGB"), list("RYGWB")]


def test_the_view_has_every_move_with_its_result():
    moves = ["hint 1 W", "play 1", "play 1", "discard 3"]
    view = deal("hanabi", *HANDS).play(*moves).view(1)
    assert (view.first, view.moves, view.results) == (1, moves, [[2, 3], "R1", "R1 misplayed", "B3"])
    assert (view.discards, view.fireworks, view.lives, view.hints) == (["R1", "B3"], {"R": 1}, 2, 8)


def test_the_history_names_every_card_drawn_but_the_seats_own():
    table = deal("hanabi", *HANDS, stock="G4 Y5").play("hint 1 W", "play 1", "play 4")
    assert table.env.history("player_0") == [
        "Partner holds R1 W1 W2 B3 B4.",
        "You told partner white: places 2 3.",
        "Partner played R1 from place 1.",
        "Partner drew G4.",
        "You misplayed G5 from place 4.",
        "Lives left: 2.",
        "You drew a card.",
    ]


def test_with_no_token_there_is_no_hint():
    table = deal("hanabi(hints=1)", *HANDS).play("hint 1 W")
    assert {move.split()[0] for move in table.legal} == {"play", "discard"}


def test_each_point_is_paid_at_once_and_the_last_life_takes_them_back():
    table = deal("hanabi(lives=1)", *HANDS)
    assert [table.play(move).rewards for move in ("play 1", "play 2", "play 3")] == [(1, 1), (1, 1), (-2, -2)]
    assert (table.done, table.points) == (True, (0,))


def test_a_forfeit_scores_0():
    env = seatview.env("hanabi", on_illegal="forfeit")
    env.reset(seed=0, options={"hands": HANDS})
    env.step(env.game.action_id("play 1"))
    env.step(env.game.action_id("discard 1"))
    assert list(env.rewards.values()) == [-1, -1]
    assert env.game.decode(env.observe("player_0")).points == [0]


@pytest.mark.parametrize(("opening", "hints"), [([], 8), (["hint 1 1", "hint 1 1"], 7)])
def test_a_finished_firework_returns_a_token_if_there_is_room(opening, hints):
    table = deal("hanabi(ranks=2)", "R1", "R2").play(*opening, "play 1", "play 1")
    assert table.view().hints == hints


def test_complete_fireworks_end_the_game():
    table = deal(TINY, "R1 R3 R5", "R2 R4").play(*["play 1"] * 5)
    assert (table.done, table.points) == (True, (5,))


def test_each_seat_has_one_turn_after_the_last_draw():
    table = deal(TINY, "R1 R1 R1", "R2 R2 R3").play("play 1", *["hint 1 R", "discard 1"] * 3)
    assert (table.view().stock, table.view().last_turns) == (0, 2)
    assert not table.play("hint 1 R").done
    assert (table.play("discard 1").done, table.points, table.view(0).held) == (True, (1,), [2, 3])


@pytest.mark.parametrize("options", [{}, {"hand_size": 1, "hints": HINTS}, {"seats": 5}, {"hints": 1}])
def test_the_longest_game_just_fills_the_log(options):
    table = Table(seatview.load("hanabi", **options), None)
    while not table.done:
        table.play(min((move for move in table.legal if "hint" in move), default="discard 1"))
    assert len(table.view(0).moves) == longest_game(table.game.rules_record)


def test_no_variant_needs_a_longer_log():
    games = (seatview.load("hanabi", seats=n, hand_size=1, hints=HINTS) for n in range(2, SEATS + 1))
    assert max(longest_game(game.rules_record) for game in games) == TURNS


@pytest.mark.parametrize(("seats", "held"), [(2, 5), (3, 5), (4, 4), (5, 4)])
def test_the_size_of_a_hand_follows_the_seats(seats, held):
    assert Table(seatview.load(seatview.load("hanabi"), seats=seats), None).view().held == [held] * seats


def test_labels_are_read_as_people_type_them():
    table = deal("hanabi", "r1, 2R", ["y 5"]).play("HINT 1 yellow", "hint 1  2")
    assert (table.view(1).hands[0][:2], table.view(1).moves) == (["R1", "R2"], ["hint 1 Y", "hint 1 2"])


@pytest.mark.parametrize(
    ("game", "position", "complaint"),
    [
        ("hanabi", {"hands": ["R5", "R5"]}, "R5 2 times; the pack has 1"),
        ("hanabi(ranks=3)", {"hands": ["R3"], "stock": "R3"}, "R3 2 times; the pack has 1"),
        ("hanabi(colors=2)", {"hands": ["G1"]}, "not a card of this game, which has R1 to Y5"),
        ("hanabi(seats=4)", {"hands": ["R1 R2 R3 R4 R5"]}, "a hand holds 4"),
        (TINY, {"stock": "R1 R2 R3 R4 R5"}, "The stock has 5 cards, but it holds 4"),
        ("hanabi", {"first": 1}, "seat 0 is the first"),
        ("hanabi(seats=3, colors=1)", {}, "3 hands of 5 cannot be dealt from the 10 cards"),
    ],
)
def test_what_cannot_be_dealt_is_refused(game, position, complaint):
    with pytest.raises(seatview.InvalidInput, match=complaint):
        Table(game, position)


def test_the_cards_come_in_one_order_however_play_goes():
    one, other = Table("hanabi", None, seed=3), Table("hanabi", None, seed=3)
    assert (
        one.play("play 1").view(1).hands[0][-1]
        == other.play(other.game.action_name(legal_ids(other.obs())[-1]), "discard 2").view(0).hands[0][-1]
    )


def test_the_standard_vector_takes_a_view_an_observation_or_a_batch():
    game = seatview.load("hanabi(seats=3)")
    seen = turns(game, 5)
    batch = standard_vector(stacked(seen), game)
    assert (batch.shape, batch.dtype) == ((5, 956), np.float32)
    for obs, row in zip(seen, batch, strict=True):
        ways = (obs, game), (obs["observation"].tolist(), "hanabi(seats=3)"), (game.decode(obs),)
        assert all(np.array_equal(standard_vector(*way), row) for way in ways)
    assert [standard_size(f"hanabi(seats={n})") for n in range(2, 6)] == [658, 956, 1041, 1280]


def test_the_standard_vector_refuses_what_is_not_of_its_game():
    obs = turns("hanabi(seats=3)", 1)[0]
    for arguments, complaint in [
        ((obs,), "An observation of hanabi has shape"),
        ((obs, "hokm"), "one of Hanabi, not of hokm"),
        (([[0], [0, 1]],), "array of numbers"),
        ((seatview.load("hanabi(seats=3)").decode(obs), "hanabi"), "a view of hanabi.seats=3., not of"),
    ]:
        with pytest.raises(seatview.InvalidInput, match=complaint):
            standard_vector(*arguments)


def test_a_policy_plays_whether_or_not_the_usual_hand_size_is_spelled_out():
    assert seatview.load("hanabi").plays_like(seatview.load("hanabi(hand_size=5)"))
    assert seatview.load("hanabi(seats=4, hand_size=4)").plays_like(seatview.load("hanabi(seats=4)"))
    assert not seatview.load("hanabi").plays_like(seatview.load("hanabi(hand_size=4)"))
