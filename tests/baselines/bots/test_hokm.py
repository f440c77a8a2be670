import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver, local
from seatview.core.base import Moves
from seatview.core.rng import Rng
from seatview_baselines.bots.hokm import heuristic
from seatview_baselines.bots.hokm.search import is_small, solve
from tests.table import deal, legal_ids, stacked, turns

GAME = seatview.load("hokm")
FORGETFUL = "heuristic(memory=False)"


def after(cards, *hands, first=0):
    """Spades are trump."""
    return deal("hokm", *hands, first=first).play("trump S", *(f"play {card}" for card in cards.split()))


def both(table):
    """The one card that the heuristic plays here, with its memory and without."""
    (remembering,), (forgetful,) = table.choices("heuristic"), table.choices(FORGETFUL)
    return remembering[-2:], forgetful[-2:]


@pytest.mark.parametrize(("five", "suit"), [("2H 5H 7H AS KD", "H"), ("2H 3H AC KC 9S", "C")])
def test_it_names_trump_by_length_and_then_strength(five, suit):
    assert deal("hokm", five).choices("heuristic") == {f"trump {suit}"}


def test_it_draws_trumps_when_long_and_not_when_short():
    assert both(after("", "AS 9S 7S 5S 3S 2S AH 4H 5D 6D 7D 8C 9C")) == ("AS", "AS")
    assert both(after("", "AS 9S 7H 5H 3D 2C AH 4H 5D 6D 7D 8C 9C")) == ("AH", "AH")


def test_trumps_outstanding_leave_out_those_played_and_its_own():
    # Four are played and it holds four, so five are out: it is long, which against nine it is not.
    table = after("AS 2S 3S 4S", "AS KS 9S 8S 7S AH 2H 3H 5D 6D 7D 8C 9C", "2S", "3S", "4S")
    assert both(table) == ("KS", "AH")


def test_it_stops_drawing_trumps_once_both_opponents_have_none():
    hands = "AS KS QS JS TS 9S AH 2H 3H 5D 6D 8C 9C", "KH QH JH TH 9H 8H AD KD QD JD AC KC QC"
    table = after("AS 8H 2S 2C", *hands, "8S 7S 6S 5S 4S 3S 2S", "2C")
    assert both(table) == ("AH", "9S")


def test_it_knows_that_its_queen_is_now_highest():
    table = after("AH KH 2H 3H", "AH QH 4H 5H 6H 2S 3S 2D 3D 4D 5D 2C 3C", "KH", "2H", "3H")
    assert both(table) == ("QH", "2C")


NO_HEARTS = "4S 5S 6S 7S 6D 7D 8D 9D TD 6C 7C 8C 9C"


def test_it_does_not_lead_into_an_opponents_ruff():
    table = after("AH 6D 2H 3H", "AH KH 2S 3S 2D 3D 4D 5D JD QD 2C 3C 4C", NO_HEARTS, "2H", "3H")
    assert both(table) == ("2C", "KH")


def test_it_leads_to_its_partners_ruff():
    table = after("AH 2H 6D 3H", "AH 4H 5H 6H 7H 2S 3S 2D 3D 4D 5D 2C 3C", "2H", NO_HEARTS, "3H")
    assert both(table) == ("4H", "2C")


WITH_HEARTS = "AH QH TH 2H 2S 3S 2D 3D 4D 5D 2C 3C 4C"


@pytest.mark.parametrize(
    ("hand", "cards", "choice"),
    [
        (WITH_HEARTS, "9H 3H 4H", "TH"),
        (WITH_HEARTS, "JH 3H 4H", "QH"),
        (NO_HEARTS, "AH 3H 4H", "4S"),
        (WITH_HEARTS, "3H 9H 4H", "2H"),
        (NO_HEARTS, "3H 9H 4H", "6C"),
    ],
    ids=["wins cheaply", "wins with enough", "ruffs low", "does not overtake", "does not ruff its partner"],
)
def test_last_to_play(hand, cards, choice):
    assert both(after(cards, *cards.split(), hand)) == (choice, choice)


@pytest.mark.parametrize("lead", ["4H", "JH", "KH"])
def test_third_to_play_it_does_not_overtake_its_partner(lead):
    assert both(after(f"{lead} 3H", lead, "3H", WITH_HEARTS)) == ("2H", "2H")


@pytest.mark.parametrize(("lead", "card"), [("4H", "AH"), ("JH", "2H")])
def test_with_cover_it_overtakes_only_a_low_card_that_the_last_seat_could_beat(lead, card):
    assert after(f"{lead} 3H", lead, "3H", WITH_HEARTS).choices("heuristic(cover=True)") == {f"play {card}"}


@pytest.mark.parametrize("policy", ["heuristic", FORGETFUL])
def test_the_heuristic_leaves_nothing_to_chance(policy):
    bot, seen = baselines.load(policy, GAME), stacked(turns(GAME, 2000))
    assert np.array_equal(*(bot.act_batch(seen, np.random.default_rng(seed)) for seed in (0, 1)))


@driver
def choose_for(views, memory, actions):
    params = local(heuristic.Params)
    params.memory = memory
    for row in range(len(views)):
        actions[row] = heuristic.choose(views[row], local(Moves), params, local(Rng))


@pytest.mark.parametrize("memory", [False, True])
def test_only_with_memory_does_it_read_more_than_its_hand_trump_and_the_trick(memory):
    views = GAME.read_views(stacked(turns(GAME, 3000, "heuristic"))["observation"])
    bare = np.zeros_like(views)
    for field in ("rules", "hand", "trump", "trick", "led"):
        bare[field] = views[field]
    bare["played_by"] = views["played_by"] & views["trick"][:, None]
    actions = np.zeros((2, len(views)), np.int64)
    choose_for(views, memory, actions[0])
    choose_for(bare, memory, actions[1])
    assert (actions[0] != actions[1]).any() == memory


def minimax(world, action=None):
    """Seat 0's reward under best play, over every legal card."""
    if action is not None:
        world = world.copy()
        world.step(action)
    if world.done:
        return world.rewards[0]
    return (min if world.to_move % 2 else max)(minimax(world, reply) for reply in world.legal_actions())


@driver
def solved(states):
    return is_small(states[0]), solve(states[0], True), solve(states[0], False)


def test_the_solver_agrees_with_plain_minimax():
    rng, game, values = np.random.default_rng(0), seatview.load(GAME, reward="points"), []
    views = [view for obs in turns(game, 2500) if 38 <= len((view := game.decode(obs)).played) <= 44]
    for world in (game.sample_world(view, rng) for view in views):
        values.append(minimax(world))
        assert solved(world.tables.states) == (True, values[-1], values[-1] > 0)
    assert min(values.count(1), values.count(-1)) > 30


def test_pimc_plays_the_card_that_plain_minimax_clearly_prefers():
    rng, bot, decisive = np.random.default_rng(0), baselines.load("pimc", GAME), 0
    for obs in turns(GAME, 20_000):
        if len(legal := legal_ids(obs)) == 2 and len((view := GAME.decode(obs)).played) >= 44:
            worlds = [GAME.sample_world(view, rng) for _ in range(20)]
            lead = np.mean([minimax(world, legal[0]) - minimax(world, legal[1]) for world in worlds])
            if abs(lead) >= 1:
                decisive += 1
                assert bot.act(obs, rng) == legal[int(lead < 0)]
    assert decisive >= 10
