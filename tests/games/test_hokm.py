import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.api.aec import AECEnv
from seatview.audit.records import Dealer
from seatview.audit.twins import check_twins
from seatview.core.contract import Played
from seatview.games.hokm import SPEC
from tests.table import Table, deal, legal_ids, same

RANKS = "AKQJT98765432"
SPADES, HEARTS, DIAMONDS, CLUBS = (" ".join(rank + suit for rank in RANKS) for suit in "SHDC")
MIXED = (
    "AS KS 2H 3H 4D 5S 6S 7H 8H 9D TD 2C 3C",
    "QS JS AH KH 2D 3D 5D 6D 7D 8D JD QD KD",
    "2S 3S 4S 4H 5H 6H AD 4C 5C 6C 7C 8C 9C",
    "7S 8S 9S TS 9H TH JH QH TC JC QC KC AC",
)


def trick(table, cards):
    return table.play(*(f"play {card}" for card in cards.split()))


def play_out_the_deal(table):
    deals = table.view(0).deals
    while table.view(0).deals == deals:
        table.play(min(table.legal))
    return table


def test_the_hakem_names_trump_on_five_cards_while_the_others_have_none():
    table = deal("hokm", *MIXED, first=1)
    assert [set(table.view(seat).hand) for seat in range(4)] == [
        set(),
        set(MIXED[1].split()[:5]),
        set(),
        set(),
    ]
    assert (table.to_move, table.legal) == (1, {"trump S", "trump H", "trump D", "trump C"})
    table.play("trump C")
    assert [set(table.view(seat).hand) for seat in range(4)] == [set(hand.split()) for hand in MIXED]
    assert [set(table.view(seat).first_five) for seat in range(4)] == [
        set(),
        set(MIXED[1].split()[:5]),
        set(),
        set(),
    ]
    assert (table.to_move, len(table.legal)) == (1, 13)


def test_the_hakems_last_eight_cards_change_nothing_until_trump_is_named():
    one, other = deal("hokm", MIXED[0]), deal("hokm", "AS KS 2H 3H 4D AC KC QC JC TC 9C 8C 7C")
    assert all(same(one.obs(seat), other.obs(seat)) for seat in range(4))
    assert one.env.render("player_0") == other.env.render("player_0")
    assert not same(one.play("trump S").obs(0), other.play("trump S").obs(0))


def test_a_partners_hand_is_as_hidden_as_an_opponents():
    one, other = deal("hokm", *MIXED), deal("hokm", MIXED[0], MIXED[2], MIXED[1], MIXED[3])
    assert same(one.play("trump S").obs(0), other.play("trump S").obs(0))


def twins(moves, seat):
    played = Played(0, {"hands": [hand.split() for hand in MIXED], "first": 0}, moves)
    rng = np.random.default_rng(0)
    return [SPEC.twin(None, played, seat, rng).position["hands"] for _ in range(20)]


def test_a_twin_varies_the_hakems_last_eight_cards_only_while_trump_is_unnamed():
    before = [hands[0] for hands in twins([], 0)]
    assert all(hand[:5] == MIXED[0].split()[:5] for hand in before)
    assert len({frozenset(hand[5:]) for hand in before}) == 20
    assert all(hands[0] == MIXED[0].split() for hands in twins([(0, "trump S")], 0))


def test_a_twin_varies_another_seats_own_hand_before_trump_and_its_partners_after():
    assert len({frozenset(hands[1]) for hands in twins([], 1)}) == 20
    assert len({frozenset(hands[3]) for hands in twins([(0, "trump S")], 1)}) == 20


def test_the_audit_catches_a_hakem_that_peeks_at_its_last_eight_cards():
    env = AECEnv(seatview.load("hokm"), render_mode="ansi")

    class Peeker:
        def act(self, obs, rng):
            lines = env.render(reveal=True).splitlines()
            hand = next(line for line in lines if line.startswith(f"{env.agent_selection}:"))
            legal = legal_ids(obs)
            return legal[-(hand.count("S") % 2)]  # once trump is named, this is no more than the seat knows

    (finding,) = check_twins(Dealer(env, baselines.load("random", env.game), 0), Peeker(), 600)
    assert "after 0 moves" in finding.detail
    assert "by its policy's move" in finding.detail


def test_a_seat_follows_suit_if_it_can_and_else_plays_anything():
    assert trick(deal("hokm", *MIXED).play("trump H"), "5S").legal == {"play QS", "play JS"}
    assert len(trick(deal("hokm", *MIXED).play("trump H"), "2C").legal) == 13


@pytest.mark.parametrize(
    ("trump", "cards", "winner"),
    [("H", "AS QS 2S 7S", 0), ("H", "5S QS 2S 7S", 1), ("D", "2C 2D 9C AC", 1), ("S", "2C AH 9C TC", 3)],
    ids=["the ace is high", "the highest of the suit", "the lowest trump", "a discard never wins"],
)
def test_the_winner_of_a_trick_leads(trump, cards, winner):
    table = trick(deal("hokm", *MIXED).play(f"trump {trump}"), cards)
    assert (table.to_move, table.view(winner).tricks, table.view(winner).trick) == (winner, [1, 0], [])


def test_a_void_comes_from_an_accepted_move_only():
    table = trick(deal("hokm", *MIXED).play("trump H"), "2C 2D")
    with pytest.raises(seatview.IllegalAction):
        table.play("play AD")
    assert table.view(0).voids == [[], ["C"], [], []]
    assert table.view(2).voids == [[], [], [], ["C"]]


@pytest.mark.parametrize(("trump", "points"), [("S", (2, 0)), ("D", (2, 0)), ("H", (0, 3))])
def test_seven_tricks_to_none_end_the_deal_with_a_kot(trump, points):
    table = play_out_the_deal(deal("hokm", SPADES, HEARTS, DIAMONDS, CLUBS).play(f"trump {trump}"))
    assert (table.done, table.points, len(table.view(0).hand)) == (True, points, 6)


@pytest.mark.parametrize(("trump", "hakem"), [("S", 0), ("H", 1)])
def test_the_hakem_stays_while_its_team_wins_and_the_next_deal_starts_clean(trump, hakem):
    table = play_out_the_deal(
        deal("hokm(match=True)", SPADES, HEARTS, DIAMONDS, CLUBS).play(f"trump {trump}")
    )
    view = table.view(0)
    assert (table.to_move, view.hakem, view.trump, view.played) == (hakem, hakem, None, [])
    assert (view.voids, view.tricks, len(table.view(hakem).hand)) == ([[]] * 4, [0, 0], 5)


def test_a_position_lists_the_first_five_first():
    table = deal("hokm", *MIXED, first=2)
    world = table.game.sample_world(table.view(2), np.random.default_rng(0))
    position = SPEC.position(SPEC.State.read(world.tables.states[0]))
    assert set(position["hands"][0][:5]) == set(MIXED[2].split()[:5])
    assert Table("hokm", position).view(0) == table.view(2)


def test_any_seat_can_be_made_the_hakem_of_a_seeded_deal():
    assert [len(Table("hokm", {"first": seat}).view(seat).hand) for seat in range(4)] == [5] * 4


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"stock": "AS"}, "no stock"),
        ({"hands": ["AS", "AS"]}, "AS 2 times"),
        ({"hands": [f"{SPADES} AH"]}, "a hand holds 13"),
        ({"first": 4}, "from 0 to 3"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(position, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        Table("hokm", position)


def test_an_empty_stock_is_allowed():
    assert deal("hokm", *MIXED, stock=[]).view(0) == deal("hokm", *MIXED).view(0)


@pytest.mark.parametrize("typed", ["trump h", "trump \u2665", "Trump  Hearts", "trump heart"])
def test_trump_is_read_as_people_type_it(typed):
    assert deal("hokm", *MIXED).play(typed).view(1).trump == "H"


def test_the_text_tells_each_trick_and_void():
    table = trick(deal("hokm", *MIXED).play("trump D"), "2C 2D 9C AC AH")
    assert str(table.view(2)).splitlines() == [
        "Hakem: partner",
        "Trump: diamonds",
        "Trick 1: partner 2C, previous 2D, you 9C, next AC",
        "Trick 2, so far: previous AH",
        "Tricks won: your team 0, the other team 1",
        "Shown void: previous in clubs",
        "Your hand: 4S 3S 2S 6H 5H 4H AD 8C 7C 6C 5C 4C",
        "To move: you",
    ]
