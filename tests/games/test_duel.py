"""The rules of duel, one position at a time."""

import pytest

import seatview
from tests.table import Table, deal, legal_ids, same

MIXED = "fire water grass"
FIRES = "fire fire fire"
STRIKES = ("strike", "strike")


def damage(table):
    """What each creature has lost, by seat."""
    return [[table.game.rules.health - left for left in team] for team in table.view(0).health]


@pytest.mark.parametrize(("better", "worse"), [("water", "fire"), ("fire", "grass"), ("grass", "water")])
def test_a_strike_deals_three_two_or_one_by_the_elements(better, worse):
    assert damage(deal("duel", better, worse).play(*STRIKES)) == [[1, 0, 0], [3, 0, 0]]
    assert damage(deal("duel", worse, better).play(*STRIKES)) == [[3, 0, 0], [1, 0, 0]]
    assert damage(deal("duel", better, better).play(*STRIKES)) == [[2, 0, 0], [2, 0, 0]]


@pytest.mark.parametrize(
    ("moves", "lost"),
    [
        (("strike", "switch 2"), [[0, 0, 0], [0, 1, 0]]),
        (("switch 3", "strike"), [[0, 0, 3], [0, 0, 0]]),
        (("ambush", "switch 2"), [[0, 0, 0], [0, 4, 0]]),
        (("switch 2", "ambush"), [[0, 4, 0], [0, 0, 0]]),
        (("ambush", "strike"), [[2, 0, 0], [0, 0, 0]]),
        (("ambush", "ambush"), [[0, 0, 0], [0, 0, 0]]),
        (("switch 2", "switch 3"), [[0, 0, 0], [0, 0, 0]]),
    ],
)
def test_switches_come_first_and_an_ambush_hurts_only_a_foe_that_switched(moves, lost):
    assert damage(deal("duel", MIXED, MIXED).play(*moves)) == lost


def test_the_first_living_creature_replaces_a_fallen_one_and_spare_damage_is_lost():
    table = deal("duel(health=3)", MIXED, MIXED).play("switch 3", "ambush")
    assert table.view(0).health == [[3, 3, 0], [3, 3, 3]]
    assert table.view(0).active == [1, 1]
    assert table.legal == {"strike", "ambush", "switch 2"}


def test_a_replacement_is_no_switch_to_an_ambush():
    table = deal("duel(health=2)", FIRES, FIRES).play("ambush", "strike", "ambush", "ambush")
    assert table.view(0).health == [[0, 2, 2], [2, 2, 2]]


def test_a_creature_that_falls_still_lands_its_blow_so_both_teams_can_be_wiped_out():
    table = deal("duel", FIRES, FIRES).play(*STRIKES * 8)
    assert not table.done
    assert table.legal == {"strike", "ambush"}
    assert table.play(*STRIKES).done
    assert (table.points, table.rewards) == ((0, 0), (0, 0))


@pytest.mark.parametrize("match", [False, True])
@pytest.mark.parametrize(("reward", "paid"), [("win", 1), ("points", 12)])
def test_a_wipe_out_ends_the_deal_and_the_match(reward, paid, match):
    table = deal(f"duel(reward={reward}, match={match})", FIRES, "water water water").play(*STRIKES * 6)
    assert table.done
    assert (table.points, table.rewards) == ((0, 12), (-paid, paid))


@pytest.mark.parametrize(
    ("last", "points", "rewards"), [("strike", (18, 16), (1, -1)), ("ambush", (18, 18), (0, 0))]
)
def test_after_thirty_turns_more_health_wins(last, points, rewards):
    table = deal("duel", FIRES, FIRES).play(*["ambush"] * 58)
    assert not table.done
    assert table.play(last, "ambush").done
    assert (table.points, table.rewards) == (points, rewards)


def test_the_active_creature_cannot_be_switched_to():
    with pytest.raises(
        seatview.IllegalAction, match=r'cannot "switch 1"\. Legal: "strike", "ambush", "switch 2"'
    ):
        deal("duel").play("switch 1")


def test_the_view_holds_every_turn_and_the_seats_own_pending_move():
    table = deal("duel", MIXED, "water fire fire").play("switch 3", "strike", "ambush")
    view = table.view(0).to_dict()
    assert {name: view[name] for name in table.game.spec.fields} == {
        "hand": ["fire", "water", "grass"],
        "revealed": [["fire", None, "grass"], ["water", None, None]],
        "health": [[6, 6, 5], [6, 6, 6]],
        "active": [3, 1],
        "turn": 1,
        "pending": "ambush",
        "moves": [["switch 3"], ["strike"]],
    }
    assert str(table.view(0)).splitlines() == [
        "Turn 1: you switch 3, opponent strike",
        "Turns played: 1 of 30",
        "Opponent's team: 1 water (health 6, active), 2 unknown (health 6), 3 unknown (health 6)",
        "Your team: 1 fire (health 6), 2 water (health 6, unseen), 3 grass (health 5, active)",
        "You have chosen: ambush",
    ]
    assert legal_ids(table.obs(0)) == [0]
    assert "player_0 has chosen: ambush" in table.env.render(reveal=True)


def test_a_bench_is_hidden_until_it_enters_and_stays_so_after_the_end():
    one, other = (deal("duel(turns=2)", f"fire water {last}", MIXED) for last in ("fire", "grass"))
    for move in "switch 2", "strike", "switch 1", "strike":
        assert same(one.play(move).obs(1), other.play(move).obs(1))
        assert one.env.render("player_1") == other.env.render("player_1")
    assert one.done
    assert one.view(1).revealed[1] == ["fire", "water", None]


def test_a_pending_switch_shows_nothing():
    table = deal("duel", MIXED, MIXED)
    before = table.obs(1)
    assert same(table.play("switch 2").obs(1), before)


def test_a_team_is_read_as_typed_and_the_seed_gives_the_rest():
    tables = [Table("duel", {"hands": [" Water, GRASS "]}, seed) for seed in range(30)]
    assert {tuple(table.view(0).hand) for table in tables} == {
        ("water", "grass", last) for last in MIXED.split()
    }


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hands": ["fire ice"]}, "'ice' is not a creature"),
        ({"hands": ["fire fire fire fire"]}, "a hand holds 3"),
        ({"hands": [MIXED] * 3}, "has 2 seats"),
        ({"stock": ["fire"]}, "no stock"),
        ({"first": 1}, "no first seat"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(seatview.InvalidInput, match=message):
        Table("duel", position)


@pytest.mark.parametrize("field", ["revealed", "health", "active", "turn", "moves"])
def test_an_observation_that_its_own_moves_do_not_lead_to_is_refused(field):
    table = deal("duel", MIXED, MIXED)
    where, start = table.game.layout.slices[field], table.obs(0)["observation"]
    observation = table.play("switch 2", "strike").obs(0)["observation"]
    observation[where] = start[where]
    with pytest.raises(seatview.InvalidInput):
        table.game.decode(observation)
