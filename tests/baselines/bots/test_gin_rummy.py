import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver, local
from seatview.core.rng import Rng
from seatview.games.gin_rummy.melds import deadwood
from seatview_baselines.bots.gin_rummy.search import infer
from tests.table import deal, turns

GAME = seatview.load("gin_rummy")
LEVELS = ["easy", "medium", "hard", "pimc(samples=50)"]
MELDED = "AS 2S 3S 4H 5H 6H"


def having_drawn(hand, other=None, *, stock):
    return deal(GAME, hand, other, stock=stock).play("pass", "pass", "draw")


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_an_upcard_that_melds_and_knocks_with_the_least_deadwood(level):
    table = deal(GAME, f"{MELDED} 9C 9D 2D 7C", stock="9H")
    assert table.choices(level) == {"take"}
    assert {"knock 2D", "knock 7C"} <= table.play("take").legal
    assert table.choices(level) == {"knock 7C"}


def test_easy_takes_a_card_that_only_pairs():
    table = deal(GAME, f"{MELDED} KC 2D 5C 8D", stock="KH")
    assert (table.choices("easy"), table.choices("medium")) == ({"take"}, {"pass"})


def test_medium_throws_its_dearest_card_and_hard_keeps_a_live_near_meld():
    table = having_drawn(f"{MELDED} TC JC 9D 2D", stock="7S 4C")
    assert (table.choices("medium"), table.choices("hard")) == ({"discard TC", "discard JC"}, {"discard 9D"})


def test_hard_gives_up_a_near_meld_whose_out_is_in_the_pile():
    hand = f"{MELDED} QC KC 9D 2D"
    assert having_drawn(hand, stock="7S 4C").choices("hard(danger=0)") == {"discard 9D"}
    assert having_drawn(hand, stock="JC 4C").choices("hard(danger=0)") <= {"discard QC", "discard KC"}


def test_hard_takes_an_upcard_that_does_not_meld_only_for_a_clear_gain():
    table = deal(GAME, f"{MELDED} KC 2D 5C 8D", stock="KH")
    assert [table.choices(bot) for bot in ("medium", "hard", "hard(margin=8)")] == [
        {"pass"},
        {"take"},
        {"pass"},
    ]
    assert deal(GAME, f"{MELDED} KC 2D 5C 8D", stock="QS").choices("hard") == {"pass"}


def test_hard_does_not_feed_a_known_pickup():
    table = deal(GAME, f"{MELDED} KC 9D 2D 5C", "7S", stock="KH AC").play(
        "pass", "take", "discard 7S", "draw"
    )
    assert (table.choices("hard(caution=0)"), table.choices("hard")) == ({"discard KC"}, {"discard 9D"})


@pytest.mark.parametrize("options", ["", "shortlist=False", "infer=False, drop=0", "combine=vote"])
def test_pimc_keeps_its_melds(options):
    table = having_drawn(f"{MELDED} 8C 9C KD QH", stock="7S JS")
    assert table.choices(f"pimc(samples=200, {options})", 5) <= {"discard KD", "discard QH", "discard JS"}


@driver
def infer_in(views, key, worlds):
    """Return by how much the opponent's deadwood fell."""
    rng, before = local(Rng), deadwood(worlds[0].hands[1])
    rng.position = key
    infer(views[0], rng, worlds[0])
    return before - deadwood(worlds[0].hands[1])


def test_an_inferred_world_still_fits_the_view_and_gives_the_opponent_a_better_hand():
    rng, gains = np.random.default_rng(0), []
    for key, obs in enumerate(turns(GAME, 400, "hard") + turns(GAME, 200)):
        view = GAME.decode(obs)
        world = GAME.sample_world(view, rng)
        gains.append(infer_in(view.stored, key, world.tables.states))
        state = world.tables.states[0]
        stock = sum(1 << int(card) for card in state["stock"][: state["stock_count"]])
        assert world.view(0) == view
        assert GAME.decode(world.observe(1)).picked_up[0] == view.picked_up[1]
        assert (stock | int(state["hands"][0]) | int(state["hands"][1])).bit_count() + len(view.pile) == 52
    assert np.mean(gains) > 10


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("last", ["AD", "9H"])
def test_a_hand_that_can_already_knock_takes_no_upcard_that_spoils_it(level, last):
    assert deal(GAME, f"{MELDED} 9C 9D 9S {last}", stock="QC").choices(level, times=5) == {"pass"}


def test_hard_wins_about_nine_matches_in_ten_against_easy_and_easy_the_rest():
    low, high = baselines.evaluate(GAME, "hard", "easy", deals=500, seed=0, match=True).win_share_ci
    assert 0.85 < low < high < 0.95


def stated(table, policy):
    """The moves to which the policy gives any probability."""
    chances = baselines.load(policy, table.game).probabilities(table.obs())
    return {table.game.action_name(action): chances[action] for action in np.flatnonzero(chances)}


def test_challenge_takes_an_upcard_only_if_it_joins_a_meld():
    assert stated(deal(GAME, f"{MELDED} 9C 9D 2D 7C", stock="9H"), "challenge") == {"take": 1}
    allows_a_knock = deal(GAME, f"{MELDED} 9C 9D 9S KC", stock="AD")
    assert (allows_a_knock.choices("medium"), stated(allows_a_knock, "challenge")) == ({"take"}, {"pass": 1})
    spoils_two_runs = deal(GAME, "4S 5S 6S 4H 5H 6H KC QD 9C 8D", stock="5D")
    assert (spoils_two_runs.choices("medium"), stated(spoils_two_runs, "challenge")) == (
        {"pass"},
        {"take": 1},
    )


def test_challenge_throws_any_card_that_leaves_the_least_deadwood_and_knocks_at_once():
    table = having_drawn(f"{MELDED} TC JC 9D 2D", stock="7S 4C")
    assert stated(table, "challenge") == {"discard TC": 0.5, "discard JC": 0.5}
    assert table.choices("challenge") == {"discard TC", "discard JC"}
    table = having_drawn(f"{MELDED} 9C 9D 9S KC", stock="7S QD")
    assert stated(table, "challenge") == {"knock KC": 0.5, "knock QD": 0.5}
