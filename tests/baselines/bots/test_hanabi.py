import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.bots.hanabi.features import PRESET, Move
from seatview_baselines.networks.features import describe
from tests.table import deal, playing

JUNK = "G3 G4 W3 W4 B3"


@pytest.mark.parametrize(
    ("bot", "seats", "least"),
    [
        ("heuristic", 2, 23),
        ("heuristic", 3, 23),
        ("heuristic", 4, 22.5),
        ("heuristic", 5, 21),
        ("cautious", 2, 16),
    ],
)
def test_the_mean_score(bot, seats, least):
    assert baselines.evaluate(f"hanabi(seats={seats})", bot, bot, deals=60, seed=0).points > least


@pytest.mark.parametrize("partner", ["cautious", "heuristic", "random"])
def test_cautious_never_misplays_whoever_its_partner_is(partner):
    env, rng = seatview.env("hanabi", lives=10), np.random.default_rng(0)
    bots, plays = (
        {"player_0": baselines.load("cautious", env.game), "player_1": baselines.load(partner, env.game)},
        [],
    )
    for seed in range(10):
        env.reset(seed=seed)
        while not env.terminations["player_0"]:
            env.step(bots[env.agent_selection].act(env.observe(env.agent_selection), rng))
        view = env.view("player_0")
        plays += [
            card for move, card in zip(view.moves[::2], view.results[::2], strict=True) if "play" in move
        ]
    assert plays
    assert not [card for card in plays if "misplayed" in card]


def test_a_hint_tells_heuristic_to_play_the_newest_card_touched_and_cautious_nothing():
    table = deal("hanabi", JUNK, "Y3 R4 Y4 R1 B4").play("hint 1 R")
    assert table.choices("heuristic") == {"play 4"}
    assert not [move for move in table.choices("cautious") if "play" in move]


def test_both_play_a_card_that_the_hints_make_certain():
    table = deal("hanabi", JUNK, "Y3 R1 Y4 R4 B4").play("hint 1 1")
    assert table.choices("heuristic") == table.choices("cautious") == {"play 2"}


@pytest.mark.parametrize(("oldest", "move"), [("Y2", "play"), ("Y5", "hint")])
def test_heuristic_puts_off_a_sure_play_to_save_a_critical_card(oldest, move):
    table = deal("hanabi", f"{oldest} G4 W3 R4 B3", "R1 R3 Y4 G3 B4").play("hint 1 1")
    assert {choice.split()[0] for choice in table.choices("heuristic")} == {move}


def test_heuristic_gives_no_hint_that_would_be_taken_for_a_play():
    assert deal("hanabi", JUNK, "Y3 R1 Y4 B4 R4").choices("heuristic") == {"hint 1 1"}


@pytest.mark.parametrize("options", [{"hints": 0}, {"ranks": 1}, {"colors": 1}, {"seats": 5, "hand_size": 1}])
@pytest.mark.parametrize("bot", ["cautious", "heuristic"])
def test_they_play_odd_variants_to_the_end(bot, options):
    env = seatview.env("hanabi", **options)
    assert all(obs["action_mask"][action] for seed in range(3) for _, obs, action in playing(env, seed, bot))


def figures(table):
    described = describe(table.game, PRESET.features, table.obs()["observation"][np.newaxis])
    rows = described.moves.ravel().view(Move.dtype)
    return dict(zip(map(table.game.action_name, described.actions), rows, strict=True))


def test_the_features_count_the_cards_in_sight():
    move = figures(deal("hanabi", "R1 R1 R5 G4 G4", "Y3 R4 Y4 R1 B4").play("hint 1 R"))["play 4"]
    assert (move["playable"], move["critical"], move["hinted_newest"]) == pytest.approx((1 / 7, 0, 1))


def test_the_features_follow_a_hinted_card_as_it_moves_down():
    table = deal("hanabi", JUNK, "Y3 R4 Y4 R1 B4").play("hint 1 R", "discard 1", "play 1")
    assert [figures(table)[f"play {place}"]["hinted_earlier"] for place in range(1, 6)] == [0, 0, 1, 0, 0]


def test_the_features_say_what_a_hint_would_do():
    moves = figures(deal("hanabi", JUNK, "Y5 R1 Y1 B4 R4"))
    assert (moves["hint 1 1"]["sure_plays"], moves["hint 1 5"]["touched_critical"]) == (2, 1)
    assert (moves["hint 1 R"]["is_playable"], moves["hint 1 Y"]["is_playable"]) == (0, 1)
