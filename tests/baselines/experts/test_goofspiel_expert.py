import pytest

import seatview
import seatview_baselines as baselines


@pytest.mark.parametrize("prizes", ["random", "descending"])
def test_with_four_cards_it_is_an_equilibrium_in_points(prizes):
    game = seatview.load("goofspiel", cards=4, prizes=prizes, reward="points")
    assert baselines.exploitability(game, "expert").exploitability == pytest.approx(0, abs=1e-4)


def test_with_four_cards_it_gives_up_next_to_no_wins_for_points():
    assert baselines.exploitability("goofspiel(cards=4)", "expert").exploitability < 0.01


def test_its_first_bid_is_mixed_and_rises_with_the_prize():
    env, expert, means = seatview.env("goofspiel"), baselines.load("expert", "goofspiel"), []
    for prize in "2", "7", "12":
        env.reset(seed=0, options={"stock": [prize]})
        stated = expert.probabilities(env.observe("player_0"))
        means.append(stated @ range(len(stated)))
        assert stated.max() < 0.8
    assert means[0] + 2 < means[1] < means[2] - 2


@pytest.mark.parametrize(
    "options", [{}, {"reward": "points"}, {"prizes": "descending"}, {"cards": 8, "match": True}], ids=str
)
def test_it_beats_the_heuristic_in_wins_and_in_points(options):
    game = seatview.load("goofspiel", **options)
    result = baselines.evaluate(game, "expert", "heuristic", 800, seed=0)
    assert result.win_share_ci[0] > 0.5
    assert result.points_ci[0] > 0


def test_hidden_bids_are_refused():
    assert "expert" not in baselines.available("goofspiel(bids=hidden)")
    with pytest.raises(seatview.InvalidInput, match="only bids=shown"):
        baselines.load("expert", "goofspiel(bids=hidden)")


def test_the_recipe_learns(tmp_path):
    pytest.importorskip("seatview_training.experts.goofspiel").make(tmp_path, 0.002)
    made = baselines.load("expert", "goofspiel", folder=tmp_path)
    assert baselines.evaluate("goofspiel", made, "random", 200, seed=0).win_share_ci[0] > 0.55


def test_it_reads_a_habit_from_the_order_of_the_bids():
    """The same cards are gone and the points are level, so the equilibrium is the same."""

    def chances(bids):
        env = seatview.parallel_env("goofspiel")
        env.reset(seed=0, options={"stock": [2, 4, 6, 10, 12, 8]})
        for bid in bids:
            obs = env.step(dict.fromkeys(env.agents, env.game.action_id(f"bid {bid}")))[0]
        return baselines.load("expert", env.game).probabilities(obs["player_0"])

    after_matching, after_no_habit = chances([2, 4, 6, 10, 12]), chances([12, 2, 10, 4, 6])
    assert (
        after_matching[8:].sum() > after_no_habit[8:].sum() + 0.05
    )  # it expects the 8, and loses to it less
