import numpy as np
import pytest

import seatview
from tests.table import Table, deal, playing, same

LOW = "0-0 0-1 0-2 1-1 1-2 2-2 2-3"
HIGH = "6-6 5-6 5-5 4-6 4-5 4-4 3-6"


def test_a_tile_joins_either_end_that_it_fits():
    table = deal("dominoes", "3-5 0-0", "3-3 5-6 0-1 0-2 1-1 1-2 2-2").play("open 3-5")
    assert table.legal == {"play 3-3 on 3", "play 5-6 on 5"}
    assert table.play("play 5-6 on 5").view().ends == [3, 6]


def test_a_tile_that_fits_both_ends_is_two_moves():
    table = deal("dominoes", "3-5 3-6 0-1 0-2 1-1 1-2 2-2", "5-6").play("open 3-5", "play 5-6 on 5")
    assert table.legal == {"play 3-6 on 3", "play 3-6 on 6"}


def test_a_seat_passes_only_when_it_cannot_play():
    assert deal("dominoes", HIGH, LOW).play("open 6-6").legal == {"pass"}
    assert deal("dominoes", HIGH, LOW).play("open 3-6").legal == {"play 2-3 on 3"}


RUN = [
    "open 6-6",
    "play 5-6 on 6",
    "play 5-5 on 5",
    "play 4-5 on 5",
    "play 4-4 on 4",
    "play 4-6 on 4",
    "play 3-6 on 6",
]


def test_going_out_scores_the_opponents_pips():
    table = deal("dominoes(reward=points)", HIGH, LOW).play(*" | pass | ".join(RUN).split("|"))
    assert table.rewards == (17, -17)
    assert table.view(0).shown == [[], LOW.split()]


def test_going_out_against_the_double_blank_wins_with_no_points():
    table = deal("dominoes", "1-1 2-2 3-3 4-4 5-5 6-6 1-3", "1-2 2-3 3-4 4-5 5-6 1-6 0-0").play("open 1-1")
    for low in range(1, 6):
        table.play(f"play {low}-{low + 1} on {low}", f"play {low + 1}-{low + 1} on {low + 1}")
    table.play("play 1-6 on 6", "play 1-3 on 1")
    assert (table.points, table.rewards) == ((0, 0), (1, -1))


@pytest.mark.parametrize(
    ("own", "other", "points", "rewards"),
    [
        ("0-0 1-1 1-2 1-3 2-2 2-3 1-4", "3-3 3-4 4-4 4-5 5-5 5-6 6-6", (40, 0), (1, -1)),
        ("0-0 3-3 3-4 4-4 4-5 5-5 5-6", "1-1 1-2 1-3 2-2 2-3 1-4 1-5", (0, 22), (-1, 1)),
        ("0-0 1-1 1-2 1-3 2-2 5-6 6-6", "1-4 2-3 1-5 2-4 3-3 1-6 2-5", (6, 0), (1, -1)),
        ("0-0 1-1 1-2 2-6 2-2 5-6 6-6", "1-4 2-3 1-5 2-4 3-3 1-6 1-3", (0, 1), (-1, 1)),
        ("0-0 1-1 1-2 2-5 2-2 5-6 6-6", "1-4 2-3 1-5 2-4 3-3 1-6 1-3", (0, 0), (0, 0)),
    ],
)
def test_a_blocked_deal_goes_to_the_lighter_hand_by_the_difference(own, other, points, rewards):
    table = deal("dominoes", own, other).play("open 0-0", "pass")
    assert not table.done
    assert (table.play("pass").points, table.rewards) == (points, rewards)


def test_a_stuck_seat_draws_singly_until_a_tile_fits():
    table = deal("dominoes(draw=True)", HIGH, LOW, stock="0-3 1-6").play("open 6-6")
    assert table.legal == table.play("draw").legal == {"draw"}
    assert table.play("draw").legal == {"play 1-6 on 6"}
    assert (table.view(1).drawn, table.view(0).drawn) == (["0-3", "1-6"], [])
    assert table.view(0).draws_after == {"6-6": 2}


def test_the_last_two_tiles_are_never_drawn():
    table = deal("dominoes(draw=True)", "0-6 1-6 2-6 3-6 4-6 5-6 6-6", LOW).play("open 6-6", *["draw"] * 12)
    assert (table.legal, table.view().stock_count) == ({"pass"}, 2)


@pytest.mark.parametrize(
    ("hands", "opener", "tile"),
    [
        (["0-0 0-1 0-2 0-3 0-4 0-5 0-6", "5-6 4-6 4-5 3-6 3-5 3-4 2-6"], 0, "0-0"),
        (["0-0 0-1 0-2 0-3 0-4 0-5 0-6", "5-6 4-6 4-5 3-6 3-5 3-4 1-1"], 1, "1-1"),
        (["4-5 0-1 0-2 0-3 0-4 0-5 0-6", "3-6 1-2 1-3 1-4 1-5 1-6 2-3"], 1, "3-6"),
    ],
)
def test_the_highest_double_opens_or_else_the_heaviest_tile(hands, opener, tile):
    table = Table("dominoes(opening=highest)", {"hands": hands})
    assert (table.to_move, table.legal) == (opener, {f"open {tile}"})
    with pytest.warns(UserWarning, match=f"seat {opener} opens"):
        assert Table("dominoes(opening=highest)", {"hands": hands, "first": 1 - opener}).to_move == opener


def test_partners_win_together_and_count_the_other_team_only():
    env = seatview.env("dominoes(seats=4, reward=points)")
    endings = set()
    for seed in range(60):
        list(playing(env, seed))
        shown = env.view("player_0").shown
        pips = [sum(int(tile[0]) + int(tile[2]) for tile in shown[side] + shown[side + 2]) for side in (0, 1)]
        out = [seat % 2 for seat in range(4) if not shown[seat]]
        lead = pips[1] - pips[0] if not out else pips[1] if out == [0] else -pips[0]
        assert list(env.rewards.values()) == [lead, -lead] * 2
        endings.add(tuple(out))
    assert endings == {(), (0,), (1,)}


def test_in_a_match_the_lead_moves_on_and_memory_starts_afresh():
    env, openers = seatview.env("dominoes(seats=4, match=True, opening=highest)"), []
    for agent, obs, _ in playing(env, 0):
        view = env.game.decode(obs)
        assert max(view.scores) < 100
        if not view.played:
            openers.append(env.possible_agents.index(agent))
            assert view.passed_after == view.stuck_on == [[]] * 4
            assert obs["action_mask"].sum() == (1 if view.deals == 0 else 7)
            assert any(view.shown) == (view.deals > 0)
    assert len(openers) > 4
    assert set(np.diff(openers) % 4) == {1}
    assert env.view("player_0").scores[env.view("player_0").winners[0]] >= 100


def test_a_match_ends_after_100_deals_and_goes_to_the_better_score():
    env = seatview.env("dominoes(match=True, target=10000)")
    list(playing(env, 0))
    view = env.view("player_0")
    assert (view.deals, view.winners) == (100, [np.argmax(view.scores)])


def test_the_deals_of_a_match_do_not_depend_on_the_play():
    def opening_hands(policy):
        env = seatview.env("dominoes(match=True, draw=True, target=1000)")
        return [env.view(who).hand for who, obs, _ in playing(env, 0, policy) if not env.view(who).played][
            :10
        ]

    assert opening_hands("random") == opening_hands("heaviest")


@pytest.mark.parametrize("game", ["dominoes", "dominoes(draw=True)", "dominoes(seats=4)"])
def test_the_view_tells_apart_every_history_that_the_seat_can(game):
    env, histories = seatview.env(game), {}
    for seed in range(300):
        moves = []
        rng = np.random.default_rng(seed)
        env.reset(seed=seed % 2)
        while not env.terminations["player_0"]:
            seen = env.observe("player_0")["observation"].tobytes()
            assert histories.setdefault((seed % 2, seen), list(moves)) == moves
            moves.append(int(rng.choice(np.flatnonzero(env.last()[0]["action_mask"]))))
            env.step(moves[-1])
    assert len(histories) > 500


def test_the_text_shows_the_line_and_each_pass_with_its_ends():
    table = deal("dominoes", HIGH, LOW).play("open 5-6", "pass", "play 3-6 on 6")
    assert table.env.render() == (
        "dominoes, as player_1 sees it\n"
        "Table: [5|6][6|3]\n"
        "Ends: 3 and 5\n"
        "Moves: opponent 5-6; you passed on 5 and 6; opponent 3-6 on 6\n"
        "Your hand: 0-0 0-1 0-2 1-1 1-2 2-2 2-3\n"
        "Hidden: opponent 5 tiles, stock 14\n"
        "To move: you"
    )


def test_labels_are_read_as_people_type_them():
    typed = deal("dominoes", [" 5-3", "6|6", "1 - 0", "[2|4]"], "4\u20131, 2 | 2")
    assert same(typed.obs(), deal("dominoes", "3-5 6-6 0-1 2-4", "1-4 2-2").obs())
    assert typed.game.action_id("Play 5|3 ON 5") == typed.game.action_id("play 3-5 on 5")


def test_what_a_position_leaves_out_comes_from_the_seed():
    hands = [Table("dominoes", {"hands": [None, LOW]}, seed).view(0).hand for seed in (0, 0, 1)]
    assert hands[0] == hands[1] != hands[2]
    assert not set(hands[0]) & set(LOW.split())
    assert Table("dominoes", {"first": 1}).view(0).hand == Table("dominoes", None).view(0).hand


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"hands": ["3-5", "5-3"]}, "3-5 2 times"),
        ({"hands": ["3-5"], "stock": ["3-5"]}, "3-5 2 times"),
        ({"hands": ["3-7"]}, "'3-7' is not a tile"),
        ({"hands": [f"{LOW} 6-6"]}, "Hand 0 has 8 tiles"),
        ({"hands": [[], [], []]}, "3 hands"),
        ({"hands": "3-5"}, "one hand for each seat"),
        ({"stock": f"{LOW} {HIGH} 0-6"}, "holds 14"),
        ({"first": 2}, "first must be"),
        ({"first": True}, "first must be"),
    ],
)
def test_an_impossible_position_is_refused_and_the_game_stands(position, cause):
    table = deal("dominoes", HIGH, LOW).play("open 6-6")
    before = table.obs()
    with pytest.raises(seatview.InvalidInput, match=cause):
        table.env.reset(seed=1, options=position)
    assert same(table.obs(), before)


def test_four_seats_cannot_draw():
    with pytest.raises(seatview.InvalidInput, match="needs seats=2"):
        seatview.load("dominoes", seats=4, draw=True)
