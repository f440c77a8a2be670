import numpy as np
import pytest

import seatview
from tests.table import Table, deal, playing, same

THREE = "liars_dice(dice=1, seats=3, match=True)"


def bids(game):
    return " ".join(name.removeprefix("bid ") for name in seatview.load(game).action_names[2:])


def test_ones_rank_above_sixes_unless_they_are_plain():
    assert bids("liars_dice(dice=1)") == "1x2 1x3 1x4 1x5 1x6 1x1 2x2 2x3 2x4 2x5 2x6 2x1"
    assert bids("liars_dice(dice=1, ones=plain)") == "1x1 1x2 1x3 1x4 1x5 1x6 2x1 2x2 2x3 2x4 2x5 2x6"


def test_perudo_ones_rank_double_and_cannot_open():
    table = deal("liars_dice(dice=2, ones=perudo)")
    assert table.legal == {f"bid {quantity}x{face}" for quantity in range(1, 5) for face in range(2, 7)}
    assert "bid 1x1" in table.play("bid 2x6").legal
    assert {"bid 3x2", "bid 2x6"} & table.play("bid 1x1").legal == {"bid 3x2"}
    assert "bid 1x1" not in table.play("bid 3x2").legal
    assert table.play("bid 2x1").legal == {"liar", "bid 3x1", "bid 4x1"}


def test_the_opener_cannot_call_and_the_top_bid_must_be_called():
    table = deal("liars_dice")
    assert len(table.legal) == 60
    assert "liar" not in table.legal
    assert table.play("bid 10x5").legal == {"liar", "bid 10x6", "bid 10x1"}
    assert table.play("bid 10x1").legal == {"liar"}


@pytest.mark.parametrize(
    ("ones", "bid", "true"),
    [
        ("top", "5x5", True),
        ("top", "6x5", False),
        ("top", "2x1", True),
        ("top", "3x1", False),
        ("perudo", "5x5", True),
        ("perudo", "3x1", False),
        ("plain", "3x5", True),
        ("plain", "4x5", False),
    ],
)
def test_a_true_bid_beats_the_caller_and_a_false_one_the_bidder(ones, bid, true):
    table = deal(f"liars_dice(ones={ones})", "1 2 3 5 5", "1 4 5 6 6", first=1)
    table.play("bid 1x2", f"bid {bid}", "liar")
    assert (table.rewards, table.points) == (((1, -1), (0, -1)) if true else ((-1, 1), (-1, 0)))


def test_all_other_seats_share_the_win_of_one_deal():
    table = deal("liars_dice(dice=1, seats=3)", [2], [3], [4], first=2).play("bid 2x2", "liar")
    assert (table.rewards, table.points) == ((0.5, 0.5, -1), (0, 0, -1))


def test_the_view_holds_the_auction_and_no_other_cup():
    table = deal("liars_dice(seats=3, dice=3)", "5 2 5", "1 1 1", "6 6 6", first=1)
    view = table.play("bid 1x6", "bid 2x2", "bid 2x1", "bid 9x1").view(0)
    assert (view.hand, view.bids) == (["2", "5", "5"], ["1x6", "2x2", "2x1", "9x1"])
    assert (view.opener, view.to_move, view.quantity, view.face) == (1, 2, 9, "1")
    assert (view.shown, view.caller) == ([[], [], []], None)
    assert "Bids: next 1x6; previous 2x2; you 2x1; next 9x1" in str(view)


def test_the_largest_table_recalls_every_bid():
    table = deal("liars_dice(dice=6, seats=6)")
    table.play(*table.game.action_names[2:])
    assert table.view().bids == bids(table.game).split()
    assert len(table.view().bids) == 216


def test_one_die_each_has_24576_observations_at_decisions():
    seen = {0: set(), 1: set()}

    def walk(world):
        seen[world.to_move].add(world.observe(world.to_move)["observation"].tobytes())
        for action in world.legal_actions():
            if action != world.game.action_id("liar"):
                child = world.copy()
                child.step(action)
                walk(child)

    for die in range(1, 7):
        walk(deal("liars_dice(dice=1)", [die], [die]).env._world)
    assert len(seen[0]) == len(seen[1]) == len(seen[0] | seen[1]) / 2 == 24_576 / 2


def test_in_a_match_the_loser_gives_up_a_die_and_opens():
    table = deal("liars_dice(dice=2, match=True)", "2 2", "1 6").play("bid 3x2", "liar")
    view = table.view(0)
    assert (table.done, table.to_move, view.dice_held, view.bids) == (False, 1, [2, 1], [])
    assert (view.shown, view.called_quantity, view.called_face) == ([["2", "2"], ["1", "6"]], 3, "2")
    assert "you bid 3x2, opponent called liar, and the bid was true" in str(view)
    assert table.legal == {f"bid {quantity}x{face}" for quantity in range(1, 4) for face in range(1, 7)}


def test_a_seat_that_is_out_waits_and_the_next_opens():
    table = deal(THREE, [2], [3], [4], first=1).play("bid 3x6", "liar")
    assert (table.to_move, table.view(1).hand, table.view(1).legal_actions()) == (2, [], [0])
    assert table.play("bid 1x2", "bid 1x3").to_move == 2
    assert "player_1" in table.env.agents
    assert "Bids: next 1x2; previous 1x3" in str(table.view(1))


def test_the_last_seat_with_dice_wins_the_match():
    table = deal(THREE, [2], [3], [4], first=1).play("bid 3x6", "liar")
    assert [table.view(seat).hand for seat in (0, 2)] != [["1"], ["1"]]
    table.play("bid 2x1", "liar")
    assert (table.rewards, table.view(0).scores) == ((1, -0.5, -0.5), [0, -1, -1])
    assert "previous bid 2x1, you called liar, and the bid was false" in str(table.view(0))


def test_a_perudo_bid_never_exceeds_the_dice_in_play():
    table = deal("liars_dice(dice=2, ones=perudo, match=True)", "2 2", "2 2").play("bid 1x6", "liar")
    assert table.play("bid 3x6").legal == {"liar", "bid 2x1", "bid 3x1"}


def test_rolls_do_not_depend_on_who_lost():
    for seed in range(20):
        one, other = (
            deal("liars_dice(seats=3, match=True)", *["2 2 2 2 2"] * 3, seed=seed).play(bid, "liar")
            for bid in ("bid 1x6", "bid 1x2")
        )
        assert one.view(2).hand == other.view(2).hand
        for cut, full in (one.view(0).hand, other.view(0).hand), (other.view(1).hand, one.view(1).hand):
            assert cut in [full[:die] + full[die + 1 :] for die in range(5)]


def test_a_match_gives_observations_that_the_single_deal_reads():
    env = seatview.env(THREE)
    single = seatview.load(env.game, match=False)
    for _, obs, _ in playing(env, 0):
        assert single.decode(obs).to_dict() == env.game.decode(obs).to_dict()


def test_dice_are_read_as_numbers_or_text_and_the_rest_come_from_the_seed():
    assert same(deal("liars_dice", [6, "1", " 3 "]).obs(), deal("liars_dice", "6, 1 3").obs())
    assert deal("liars_dice", np.array([6, 6, 1, 2, 2])).view().hand == list("12266")
    hands = {"".join(deal("liars_dice", "6 6 6 6", seed=seed).view().hand) for seed in range(40)}
    assert hands == {f"{die}6666" for die in range(1, 7)}


@pytest.mark.parametrize("typed", ["bid 2\u00d75", "Bid 2 x 5", "BID 2 \u00d7 5", "bid 2*5"])
def test_bids_are_read_as_people_type_them(typed):
    game = seatview.load("liars_dice")
    assert game.action_name(game.action_id(typed)) == "bid 2x5"


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"hands": [[7]]}, "7 is not a die face"),
        ({"hands": [[0]]}, "0 is not a die face"),
        ({"hands": [[True]]}, "True is not a die face"),
        ({"hands": [[], [1] * 6]}, "Hand 1 has 6 dice, but a cup holds 5"),
        ({"hands": [[1], [2], [3]]}, "3 hands"),
        ({"hands": [1, 2]}, "Hand 0 must be a list"),
        ({"stock": [1]}, "no stock"),
        ({"stock": "1 2"}, "no stock"),
        ({"first": 2}, "first must be"),
    ],
)
def test_an_impossible_position_names_its_cause(position, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        Table("liars_dice", position)


@pytest.mark.parametrize("option", ["dice=0", "dice=7", "seats=1", "seats=7", "ones=wild"])
def test_an_impossible_option_is_named(option):
    with pytest.raises(seatview.InvalidInput, match=f"option {option.partition('=')[0]} must be"):
        seatview.load(f"liars_dice({option})")


@pytest.mark.parametrize(
    ("ones", "ladder"),
    [
        ("top", "1x2 1x3 1x1 2x2 2x3 2x1"),
        ("plain", "1x1 1x2 1x3 2x1 2x2 2x3"),
        ("perudo", "1x2 1x3 2x2 2x3 1x1 2x1"),
    ],
)
def test_fewer_faces_shorten_the_ladder(ones, ladder):
    table = deal(f"liars_dice(dice=1, faces=3, ones={ones})").play("bid 1x2")
    bids = [f"bid {bid}" for bid in ladder.split()]
    assert list(table.game.action_names[2:]) == bids
    assert table.legal == {"liar", *bids[bids.index("bid 1x2") + 1 :]}
    assert "faces 1 to 3" in table.env.render()


def test_a_face_that_the_dice_lack_is_refused():
    with pytest.raises(seatview.InvalidInput, match="5 is not a die face of this game, which has 1 to 4"):
        deal("liars_dice(faces=4)", [5])
