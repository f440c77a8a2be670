"""The expert of Hanabi: its network with two seats, its code with more, and `search` on top of it."""

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver, local
from seatview.games.hanabi.cards import LABELS, OF_CARD, OF_RANKS
from seatview.games.hanabi.options import places_in_hand
from seatview_baselines.bots.hanabi import hats
from seatview_baselines.bots.hanabi.conventions import Notes
from seatview_baselines.bots.hanabi.expert import WEIGHTS
from seatview_baselines.experts.arrays import load_arrays, save_arrays
from seatview_baselines.experts.shipped import SHIPPED
from seatview_baselines.search.improvement.playouts import play_out
from tests.table import deal, playing, stacked, turns

JUNK = "G3 G4 W3 W4 B3"


@driver
def read_code(views, beliefs):
    notes = local(Notes)
    hats.take_notes(views[0], notes)
    for seat in range(len(beliefs)):
        for place in range(beliefs.shape[1]):
            beliefs[seat, place] = notes.beliefs[seat, place]


def decoded(game, obs):
    """By seat from the viewer's and by place, the set of copies that the code leaves open."""
    beliefs = np.zeros((game.num_seats, places_in_hand(game.rules)), np.int64)
    read_code(game.read_views(obs["observation"][None]), beliefs)
    return beliefs


def own_hand(env, agent):
    before = env.possible_agents[env.possible_agents.index(agent) - 1]
    return [card for card in env.view(before).hands[0] if card]


def test_with_two_seats_it_beats_the_heuristic():
    expert, heuristic = (
        baselines.evaluate("hanabi", bot, bot, 1500, seed=0) for bot in ("expert", "heuristic")
    )
    assert expert.points_ci[0] > heuristic.points_ci[1]


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_with_more_it_is_nearly_perfect(seats):
    assert baselines.evaluate(f"hanabi(seats={seats})", "expert", "expert", 50, seed=0).points > 24.6


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_every_seat_reads_the_same_from_the_code_and_it_is_true(seats):
    env = seatview.env("hanabi", seats=seats)
    for _ in playing(env, seats, "expert"):
        read = [decoded(env.game, env.observe(agent)) for agent in env.possible_agents]
        for seat, agent in enumerate(env.possible_agents):
            assert (np.roll(read[seat], seat, axis=0) == read[0]).all()
            truth = OF_CARD[[LABELS.index(card) for card in own_hand(env, agent)]]
            assert (read[seat][0, : len(truth)] & truth).all()


def test_one_hint_tells_two_seats_what_to_play():
    table = deal("hanabi(seats=3)", JUNK, "R1 Y3 Y4 B4 R4", "G1 R3 W2 Y2 B2")
    table.play(*table.choices("expert"))
    assert table.choices("expert") == {"play 1"}
    assert not decoded(table.game, table.obs(2))[0, 0] & ~OF_RANKS[1]  # its oldest card is a 1


@pytest.mark.parametrize("seats", [2, 3, 5])
def test_it_moves_legally_after_moves_that_keep_no_convention(seats):
    obs = stacked(turns(f"hanabi(seats={seats})", 100) + turns(f"hanabi(seats={seats})", 200, "cautious"))
    stated = baselines.load("expert", f"hanabi(seats={seats})").probabilities(obs)
    assert ((stated * obs["action_mask"]).sum(axis=1) == 1).all()


@pytest.mark.parametrize("options", [{"colors": 4}, {"lives": 1}, {"seats": 4, "hand_size": 5}], ids=str)
def test_other_variants_are_refused(options):
    with pytest.raises(seatview.InvalidInput, match="two to five seats, with the defaults"):
        baselines.load("expert", seatview.load("hanabi", **options))


def test_a_default_that_is_spelled_out_is_no_other_variant():
    assert "expert" in baselines.available("hanabi(seats=4, hand_size=4)")


def test_with_a_ranker_of_zeros_it_is_the_heuristic(tmp_path):
    shipped = load_arrays(SHIPPED / "hanabi" / WEIGHTS)
    save_arrays(tmp_path / WEIGHTS, {name: 0 * weights for name, weights in shipped.items()})
    obs, rng = stacked(turns("hanabi", 300, "heuristic")), np.random.default_rng(0)
    blank, heuristic = (
        baselines.load("expert", "hanabi", folder=tmp_path),
        baselines.load("heuristic", "hanabi"),
    )
    assert (blank.act_batch(obs, rng) == heuristic.act_batch(obs, rng)).all()


@pytest.mark.parametrize("seats", [2, 4])
def test_search_guesses_its_hand_better_than_the_hints_alone_allow(seats):
    env, right = seatview.env("hanabi", seats=seats), np.zeros(2)
    searches = [baselines.Search(env.game, infer=infer, recall=100 * infer) for infer in (True, False)]
    for turn, (agent, obs, _) in enumerate(playing(env, 0, "expert")):
        for index, search in enumerate(searches if turn % 4 == 3 else ()):
            guesses = [world.view(seats - 1).hands[0] for world in search.beliefs(obs, 20)[0]]
            right[index] += (np.array(guesses) == own_hand(env, agent)).sum()
    assert right[0] > 1.2 * right[1]


def test_search_reads_a_hint_that_its_partner_chose_not_to_give():
    """With a playable 1 on offer, the expert would not have opened by saving a 5."""
    table = deal("hanabi", JUNK, "R5 Y3 Y4 B4 R4").play("hint 1 5")

    def chance_of_a_one(recall):
        worlds = baselines.Search(table.game, recall=recall).beliefs(table.obs(), 200)[0]
        return np.mean([any("1" in card for card in world.view(1).hands[0]) for world in worlds])

    assert chance_of_a_one(recall=10) < 0.5 * chance_of_a_one(recall=0)


def test_the_fast_lines_of_search_end_as_the_experts_own_play_does():
    game = seatview.load("hanabi")
    simulator, obs = baselines.Search(game)._simulator, turns(game, 200, "expert")
    late = [each for each in obs if 0 < game.decode(each).stock <= 5]
    assert late
    for each in late[::3]:
        worlds = simulator.worlds(game.read_views(each["observation"][None]), 8, 0)[0]
        moves = np.flatnonzero(each["action_mask"])
        slow = play_out(game, simulator.player, worlds, moves, 0, by_points=True)[0]
        assert (simulator.outcomes(worlds, moves, 0)[0] == slow).all()
