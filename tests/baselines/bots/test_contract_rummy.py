"""Each habit of contract rummy's bots, in a fixed position."""

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver
from seatview.core.rng import Rng
from seatview_baselines.bots.contract_rummy.search import infer
from tests.table import deal, stacked, turns

ONE_SHORT = "7S 7H 7D KS KH 2C 3D 4H 5S 6C"
GOES_DOWN = "9S 9H 9D QS QH QD 2S 3S 4S 6S"
LOOSE = "AS 3C 5H 2D 6D 8D TH JH 4C 8C"


def rummy(*hands, stock, first=0, goal=1):
    return deal(f"contract_rummy(round={goal})", *hands, stock=stock, first=first)


def draw(table):
    table.play("draw")
    while "pass" in table.legal:
        table.play("pass")
    return table


def finish_turn(table, policy="heuristic"):
    """The moves that the policy makes, up to its discard."""
    moves = []
    while not table.done and not (moves and moves[-1].startswith("discard")):
        (move,) = table.choices(policy, times=2)
        moves.append(move)
        table.play(move)
    return moves


def after_an_opponent_goes_down(hand, drawn):
    table = rummy(hand, LOOSE, GOES_DOWN, stock=f"TC {drawn}", first=2)
    return draw(table.play("take", "lay 9S 9H 9D", "lay QS QH QD", "discard TC"))


def test_one_card_short_it_takes_or_buys_that_card_and_no_other():
    assert rummy(ONE_SHORT, stock="KD").choices("heuristic") == {"take"}
    assert rummy(ONE_SHORT, stock="QD").choices("heuristic") == {"draw"}
    assert rummy(ONE_SHORT, stock="KD", first=2).play("draw").choices("heuristic") == {"buy"}
    assert rummy(ONE_SHORT, stock="QD", first=2).play("draw").choices("heuristic") == {"pass"}


def test_one_card_short_it_keeps_its_dear_pair_even_with_an_opponent_down():
    assert draw(rummy(ONE_SHORT, stock="TC 8H")).choices("heuristic") == {"discard 8H"}
    assert after_an_opponent_goes_down(ONE_SHORT, "8H").choices("heuristic") == {"discard 8H"}


def test_it_takes_what_it_is_collecting_for_this_goal():
    hand = "5H 6H KS KD 2C 9C QD AS 8S 3D"
    assert [rummy(hand, stock="7H", goal=goal).choices("heuristic") for goal in (1, 3)] == [
        {"draw"},
        {"take"},
    ]
    assert [rummy(hand, stock="KC", goal=goal).choices("heuristic") for goal in (1, 3)] == [
        {"take"},
        {"draw"},
    ]


def test_with_an_opponent_just_down_points_outweigh_use():
    hand = "AS AH 2C 3D 4H 5S 6C 7H 8S 2D"
    assert draw(rummy(hand, stock="TC 3C")).choices("heuristic") == {"discard 8S"}
    assert after_an_opponent_goes_down(hand, "3C").choices("heuristic") == {"discard AS"}


def test_two_aces_stay_while_a_lone_king_goes():
    table = draw(rummy("AS AH KD 2C 2D 3D 3H 4H 5S 6C", stock="TC 7C"))
    assert table.choices("heuristic") == {"discard KD"}


def test_an_ace_is_of_use_at_either_end_of_a_suit():
    for near in ("2S 3S", "QS KS"):
        table = draw(rummy(f"AS {near} 5H 6H 7H 2D 6D 4C 8C", stock="TC JD", goal=3))
        assert table.choices("heuristic") == {"discard JD"}


def test_a_goer_is_held_back():
    hand = "2C 2D 3D 3H 4H 5S 6C 7H 8S 4D"
    assert after_an_opponent_goes_down(hand, "KC").choices("heuristic") == {"discard KC"}
    assert after_an_opponent_goes_down(hand, "QC").choices("heuristic") == {"discard 8S"}


def test_a_card_seen_taken_is_avoided_until_it_is_discarded():
    table = rummy("KD 9C 2C 2D 3D 3H 4H 4D 5S 5C", LOOSE, GOES_DOWN, stock="KS 6H 7C 7D 6C", first=2)
    draw(table.play("take", "discard 6S"))
    assert table.choices("heuristic(pickup_evidence=none)") == {"discard KD"}
    assert table.choices("heuristic") == {"discard 9C"}
    draw(draw(table.play("discard 6H")).play("discard 7C")).play("discard KS")
    assert draw(table).choices("heuristic") == {"discard KD"}


def test_strong_evidence_refuses_any_match():
    table = rummy("KD 6C 2C 2D 3D 3H 4H 4D 5S 5C", LOOSE, GOES_DOWN, stock="KS 6H", first=2)
    draw(table.play("take", "discard 6S"))
    assert table.choices("heuristic") == {"discard KD"}
    assert "discard KD" not in table.choices("heuristic(pickup_evidence=strong)")


@pytest.mark.parametrize(
    ("hand", "offered", "buyers"),
    [
        (ONE_SHORT, "KD", {"goal", "group"}),
        ("7S 7H JD KS KH 2C 3D 4H 5S 6C", "KD", {"group"}),
        ("7S 7H JD KS KH 2C 3D 4H 5S 6C", "JS", set()),
    ],
)
def test_the_third_buy(hand, offered, buyers):
    table = rummy(hand, f"{offered} 8D", "8H", stock="AD 9C TC QC AC 8C 9D TD QD AH 8S", first=2)
    table.play("draw", "buy", "discard 8H", "take", "discard 8H", "take", "discard 8D", "draw", "buy")
    table.play(f"discard {table.view().gained[-1]}", "take")
    table.play("discard AD", "take", f"discard {offered}", "draw")
    assert (table.to_move, table.view().buys[0]) == (0, 2)
    options = ("goal", "group", "never")
    assert {
        option for option in options if table.choices(f"heuristic(third_buy={option})") == {"buy"}
    } == buyers


def test_it_waits_one_turn_to_go_down_and_out_together():
    table = rummy("7S 7H 7D 7C 7C KS KH 2C 3D 7S", LOOSE, GOES_DOWN, stock="KD 5C 5D TD")
    assert finish_turn(table.play("take")) == ["discard 3D"]  # and then it has waited
    draw(draw(table).play("discard 5C")).play("discard 5D")
    moves = finish_turn(draw(table))
    assert [move.split()[0] for move in moves] == ["lay"] * 2 + ["add"] * 3 + ["discard"]


@pytest.mark.parametrize("hand", [ONE_SHORT, "7S 7H 7D 7C 7C KS KH KC 3D 7S"])
def test_it_does_not_wait_with_many_cards_left_or_none(hand):
    assert finish_turn(rummy(hand, stock="KD").play("take"))[0].startswith("lay")


def test_it_does_not_wait_with_an_opponent_down():
    table = after_an_opponent_goes_down("7S 7H 7D 7C 7C KS KH 2C 3D 7S", "KD")
    assert finish_turn(table)[0].startswith("lay")


def test_delay_to_buy_holds_back_and_keeps_the_goal():
    table = rummy(ONE_SHORT, stock="KD").play("take")
    assert table.choices("heuristic(delay_to_buy=True)") == {"discard 6C"}


def test_once_down_it_adds_all_it_can_and_takes_only_what_it_can_add():
    hand = "9S 9H 9C 5D 6D 7D 8D 9D TD 2C"
    table = rummy(hand, "4D KC", "KH 4D", stock="KS", goal=2).play("take", "lay 9S 9H 9C", "lay 5D 6D 7D 8D")
    assert finish_turn(table) == ["add 9D above", "add TD above", "discard KS"]
    table.play("take", "discard KC", "take", "discard 4D")
    assert table.choices("heuristic") == {"take"}
    table.play("take", "discard 4D", "take", "discard 4D", "take", "discard KH")
    assert table.choices("heuristic") == {"draw"}


@pytest.mark.parametrize("options", ["", "pickup_evidence=strong", "delay_to_buy=True"])
def test_it_never_throws_the_card_that_it_has_just_taken(options):
    env, rng = seatview.env("contract_rummy", match=True), np.random.default_rng(0)
    bot, takes = baselines.load(f"heuristic({options})", env.game), 0
    for seed in range(3):
        env.reset(seed=seed)
        taken = None
        while not env.terminations[env.agent_selection]:
            obs = env.last()[0]
            move = env.game.action_name(bot.act(obs, rng))
            assert move != f"discard {taken}"
            taken = env.game.decode(obs).top if move == "take" else None
            takes += move == "take"
            env.step(env.game.action_id(move))
    assert takes > 50


def test_the_same_view_gives_the_same_move():
    game = seatview.load("contract_rummy", round=6)
    bot, seen = baselines.load("heuristic", game), stacked(turns(game, 300, "heuristic"))
    assert np.array_equal(*(bot.act_batch(seen, np.random.default_rng(seed)) for seed in (0, 1)))


def test_pimc_buys_the_card_with_which_it_goes_out():
    table = rummy("7S 7H 7D 7C 7C KS KH 7H 7D 7S", stock="KD", first=2).play("draw")
    assert table.choices("pimc", times=3) == {"buy"}


def test_pimc_holds_a_goer_back_too():
    table = after_an_opponent_goes_down("2C 2D 3D 3H 4H 5S 6C 7H 8S 4D", "QC")
    assert "discard QC" not in table.choices("pimc", times=3)


@driver
def infer_one(views, rngs, states):
    infer(views[0], rngs[0], states[0])


def test_an_inferred_world_still_fits_the_view_and_holds_every_card():
    game, rng, moved = seatview.load("contract_rummy", round=2), np.random.default_rng(0), 0
    for obs in turns(game, 400, "heuristic")[::4]:
        view = game.decode(obs)
        world = game.sample_world(view, rng)
        state, hands = world.tables.states[0], world.tables.states["hands"].copy()

        def hidden(state=state):
            return state["hands"].sum(0) + np.bincount(state["stock"][: state["stock_count"]], minlength=52)

        before = hidden()
        infer_one(view.stored, Rng.zeros(1), world.tables.states)
        assert world.view(0) == view
        assert np.array_equal(hidden(), before)
        assert (state["hands"][1:] >= state["known"][1:]).all()
        moved += (state["hands"] != hands).any()
    assert moved > 50
