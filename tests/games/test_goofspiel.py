"""The rules of goofspiel, and what each way in makes of two seats that choose at once."""

import gymnasium
import numpy as np
import pytest

import seatview
from tests.table import Table, deal, legal_ids, same


def play(game, stock, *turns):
    return deal(game, stock=stock).play(*(f"bid {bid}" for turn in turns for bid in turn))


def test_the_higher_bid_takes_the_prize_and_a_tie_discards_it():
    table = play("goofspiel(cards=4)", "3 4 1 2", (2, 1), (4, 4), (1, 3))
    assert table.view(0).won == [["3"], ["1"]]
    assert (table.view(0).totals, table.view(1).totals) == ([3, 1], [1, 3])
    assert table.legal == {"bid 3"}
    assert not table.done  # the last bids are forced, and still played
    table.play("bid 3", "bid 2")
    assert (table.points, table.rewards) == ((5, 1), (1, -1))


def test_equal_points_draw_however_many_prizes_each_has():
    assert play("goofspiel(cards=3)", "3 1 2", (3, 1), (1, 2), (2, 3)).rewards == (0, 0)


@pytest.mark.parametrize("match", [False, True])
def test_the_points_reward_is_the_gap_and_a_match_is_one_deal(match):
    table = play(f"goofspiel(cards=3, reward=points, match={match})", "1 2 3", (3, 1), (1, 2), (2, 3))
    assert table.done
    assert table.rewards == (-4, 4)


def test_a_card_is_bid_once():
    table = play("goofspiel(cards=3)", "1 2 3", (3, 1))
    with pytest.raises(seatview.IllegalAction, match=r'player_0 cannot "bid 3". Legal: "bid 1", "bid 2"'):
        table.play("bid 3")


def test_the_view_holds_every_turn_and_the_seats_own_pending_bid():
    table = play("goofspiel(cards=4)", "3 4 1 2", (2, 1), (4, 4), (1,))
    view = table.view(0).to_dict()
    assert {name: view[name] for name in table.game.spec.fields} == {
        "hand": ["1", "3"],
        "opponent_hand": ["2", "3"],
        "prize": "1",
        "prizes": ["3", "4", "1"],
        "bids": {"3": 2, "4": 4},
        "opponent_bids": {"3": 1, "4": 4},
        "pending": 1,
        "won": [["3"], []],
        "totals": [3, 0],
    }
    assert str(table.view(0)).splitlines() == [
        "Prize 3 won: you bid 2, opponent 1",
        "Prize 4 tied: you bid 4, opponent 4",
        "Points so far: you 3, opponent 0",
        "Your cards: 1 3",
        "Opponent's cards: 2 3",
        "Prizes face down: 2",
        "Prize up: 1",
        "Your bid: 1",
    ]
    assert legal_ids(table.obs(0)) == [0]
    assert "now bids 1" in table.env.render(reveal=True)


def test_hidden_bids_show_only_who_won_even_at_the_end():
    one, other = (
        play("goofspiel(cards=4, bids=hidden)", "1 2 3 4", (4, low), (3, 3 - low), (1, 3), (2, 4))
        for low in (1, 2)
    )
    assert one.done
    assert same(one.obs(0), other.obs(0))
    assert one.env.render("player_0") == other.env.render("player_0")


def test_the_seat_asked_second_sees_what_the_first_saw():
    table = deal("goofspiel")
    first = table.obs()
    assert same(table.play("bid 9").obs(), first)
    assert table.to_move == 1


@pytest.mark.parametrize("stock", [[7, 13], "7 13", " 7, 13 ", ("7", 13), np.array([7, 13])])
def test_a_stock_is_read_as_typed_and_the_seed_gives_the_rest(stock):
    table = Table("goofspiel", {"stock": stock, "hands": [range(1, 14), None]})
    table.play(*(f"bid {bid}" for bid in range(1, 14) for _ in range(2)))
    assert table.view(0).prizes[:2] == ["7", "13"]
    assert sorted(map(int, table.view(0).prizes)) == list(range(1, 14))


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"stock": [1, 1]}, "has 1 2 times"),
        ({"stock": [6]}, "not a prize of this game, which has 1 to 5"),
        ({"stock": [0]}, "not a prize"),
        ({"hands": [[2, 2]]}, "a card twice"),
        ({"hands": [[9]]}, "not a card"),
        ({"first": 1}, "no first seat"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(seatview.InvalidInput, match=message):
        Table("goofspiel(cards=5)", position)


def test_in_parallel_form_both_seats_move_in_one_step():
    env = seatview.parallel_env("goofspiel(cards=3)")
    seen, _ = env.reset(seed=0, options={"stock": "1 2 3"})
    assert [legal_ids(obs) for obs in seen.values()] == [[1, 2, 3]] * 2
    with pytest.raises(seatview.InvalidInput, match="No action was given for player_1"):
        env.step({"player_0": 1})
    for own, other in (3, 1), (1, 2), (2, 3):
        seen, rewards, terminations, _, _ = env.step({"player_1": other, "player_0": own})
    assert rewards == {"player_0": -1, "player_1": 1}
    assert all(terminations.values())
    assert same(seen["player_0"], play(env.game, "1 2 3", (3, 1), (1, 2), (2, 3)).obs(0))


def test_a_refused_parallel_step_leaves_no_bid_pending():
    env = seatview.parallel_env("goofspiel", on_illegal="raise")
    env.reset(seed=0)
    before = env.state()
    with pytest.raises(seatview.IllegalAction, match="player_1"):
        env.step({"player_0": 5, "player_1": 0})
    assert np.array_equal(env.state(), before)


@pytest.mark.filterwarnings("ignore:.*forfeits")
@pytest.mark.parametrize(("reward", "stake"), [("win", 1), ("points", 91)])
@pytest.mark.parametrize("offender", [0, 1])
def test_a_forfeit_is_the_same_in_parallel_in_aec_and_in_the_batch(offender, reward, stake):
    game = seatview.load("goofspiel", reward=reward)
    parallel, env = seatview.parallel_env(game), seatview.env(game, on_illegal="forfeit")
    batch = seatview.batch(game, 1, seed=0, on_illegal="forfeit")
    parallel.reset(seed=0), env.reset(seed=0), batch.reset()
    bids = [5, 6] if offender == 0 else [6, 5]
    parallel.step({"player_0": 5, "player_1": 5})
    seen, rewards, _, _, infos = parallel.step(dict(zip(env.agents, bids, strict=True)))
    for bid in [5, 5, *bids[: offender + 1]]:
        env.step(bid)
        step = batch.step([bid])
    assert rewards == env.rewards
    assert (
        list(rewards.values())
        == step.rewards[0].tolist()
        == ([stake, -stake] if offender else [-stake, stake])
    )
    assert infos == env.infos
    assert all(same(obs, env.observe(agent)) for agent, obs in seen.items())
    assert game.decode(step.observation[0]).pending == 0  # of the next episode


@pytest.mark.parametrize("reward", ["win", "points"])
def test_two_forfeits_at_once_are_a_draw(reward):
    env = seatview.parallel_env("goofspiel", reward=reward)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        seen, rewards, terminations, _, infos = env.step({"player_0": 0, "player_1": 99})
    assert list(rewards.values()) == [0, 0]
    assert all(terminations.values())
    assert infos["player_0"] == infos["player_1"] == {"forfeit": True}
    view = env.game.decode(seen["player_1"])
    assert view.forfeit == view.winners == [0, 1]
    assert env.game.sample_world(view, np.random.default_rng(0)).rewards.tolist() == [0, 0]


@pytest.mark.parametrize("seat", [0, 1])
def test_the_gymnasium_seat_plays_a_whole_turn_in_each_step(seat):
    env = gymnasium.make("seatview/goofspiel-v0", opponent=lambda obs, rng: legal_ids(obs)[0], seat=seat)
    env.reset(seed=0)
    for turn, bid in enumerate([*range(2, 14), 1], start=1):
        observation, reward, terminated, _, _ = env.step(bid)
        assert sorted(env.unwrapped.game.decode(observation).opponent_bids.values()) == [*range(1, turn + 1)]
    assert (reward, terminated) == (1, True)


def test_descending_prizes_are_no_secret_and_no_chance():
    table = deal("goofspiel(cards=5, prizes=descending)", stock=[5, 4]).play("bid 1", "bid 2")
    game, rng = table.game, np.random.default_rng(0)
    assert "Prizes to come, in order: 3 2 1\nPrize up: 4" in table.env.render()
    worlds = [game.sample_world(table.view(0), rng) for _ in range(10)]
    assert {tuple(world.tables.states["stock"][0, :5]) for world in worlds} == {(4, 3, 2, 1, 0)}
    assert list(game.spec.starts(game.rules_record)) == [{"stock": ("5", "4", "3", "2", "1")}]


def test_descending_prizes_admit_no_other_order():
    with pytest.raises(seatview.InvalidInput, match="runs from 5 down to 1"):
        deal("goofspiel(cards=5, prizes=descending)", stock=[5, 3])
    with pytest.raises(seatview.InvalidInput, match="contradict"):
        seatview.load("goofspiel(cards=5, prizes=descending)").decode(
            deal("goofspiel(cards=5)", stock=[3]).obs()
        )
