from itertools import product

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver, local
from seatview_baselines.bots.liars_dice import levels
from tests.table import deal, stacked

LEVELS = ("easy", "medium", "hard")


@driver
def chance_true(views, listen, quantity, face):
    odds = local(levels.Odds)
    levels.reckon(views[0], listen, odds)
    return levels.chance_true(views[0], odds, quantity, face - 1)


@pytest.mark.parametrize("ones", ["top", "plain"])
def test_without_listening_a_bids_chance_is_its_share_of_all_rolls(ones):
    view = deal(f"liars_dice(dice=2, seats=3, ones={ones})", "1 5", first=2).play("bid 1x3").view()
    rolls = np.array([(1, 5, *roll) for roll in product(range(1, 7), repeat=4)])
    for quantity, face in product(range(1, 7), repeat=2):
        found = ((rolls == face) | (rolls == 1) & (ones == "top")).sum(axis=1)
        assert chance_true(view.stored, 0.0, quantity, face) == pytest.approx((found >= quantity).mean())


def test_listening_makes_a_face_likelier_only_if_another_seat_bid_it():
    view = deal("liars_dice(ones=plain)", "2 2 3 3 4").play("bid 1x5", "bid 1x6").view()
    deaf = chance_true(view.stored, 0.0, 2, 6)
    assert chance_true(view.stored, 3.0, 2, 5) < deaf < chance_true(view.stored, 3.0, 2, 6)


@pytest.mark.parametrize(
    ("bids", "five", "four"),
    [(["1x2"], 0.271, 0.271), (["1x5"], 0.583, 0.271), (["1x5", "1x6", "2x5"], 0.697, 0.242)],
)
def test_listening_gives_a_hidden_die_the_chances_on_the_games_page(bids, five, four):
    view = deal("liars_dice", "2 2 2 2 2", first=1).play(*bids).view()
    for face, chance in ((5, five), (4, four)):
        assert chance_true(view.stored, 3.0, 5, face) ** (1 / 5) == pytest.approx(chance, abs=5e-4)


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_calls_an_impossible_bid_and_raises_on_a_full_cup(level):
    assert deal("liars_dice", "2 2 3 3 4", first=1).play("bid 6x6").choices(level) == {"liar"}
    assert "liar" not in deal("liars_dice", "6 6 6 1 1", first=1).play("bid 3x6").choices(level)


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_listener_believes_a_seat_that_keeps_to_its_face(level):
    table = deal("liars_dice", "2 3 4 6 6", first=1).play("bid 2x6", "bid 3x2", "bid 4x6")
    assert table.choices(f"{level}(listen=False)") == {"liar"}
    assert "liar" not in table.choices(level)


def test_only_hard_bluffs_and_as_often_as_it_is_told():
    table = deal("liars_dice", "2 2 2 3 3")

    def bluffs(policy):
        bot = baselines.load(policy, table.game)
        actions = bot.act_batch(stacked([table.obs()] * 1000), np.random.default_rng(0))
        return np.mean([table.game.action_name(action)[-1] not in "23" for action in actions])

    assert bluffs("medium") == bluffs("hard(bluff=0)") == bluffs("hard(bluff=False)") == 0
    assert bluffs("hard") == bluffs("hard(bluff=True)") == pytest.approx(0.25, abs=0.05)
    assert bluffs("hard(bluff=1)") == 1


def test_an_amount_out_of_range_is_refused():
    with pytest.raises(seatview.InvalidInput, match="bluff must be a number from 0 to 1, True or False"):
        baselines.load("hard(bluff=2)", "liars_dice")


def test_each_level_beats_the_one_below_in_matches():
    for level, below in zip(LEVELS, ("random", *LEVELS), strict=False):
        assert baselines.evaluate("liars_dice(match=True)", level, below, deals=300).win_share_ci[0] > 0.5


@pytest.mark.parametrize("policy", ["medium(listen=0)", "hard(listen=0, bluff=0)"])
def test_a_bot_reckons_with_the_faces_that_the_dice_have(policy):
    """Of six hidden dice, three count as threes 90% of the time with three faces, and 32% with six."""
    for faces, calls in ((3, False), (6, True)):
        table = deal(f"liars_dice(dice=6, faces={faces})", None, "3 3 3 3 3 3").play("bid 9x3")
        assert (table.choices(policy) == {"liar"}) == calls
