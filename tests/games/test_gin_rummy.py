import pytest

import seatview
from tests.table import Table, deal, playing

KNOCKER = "AS 2S 3S 4H 5H 6H 9C 9D 9S 5D"  # deadwood 5
DEFENDER = "TS JS QS 7C 7D 7S KH KD KC 5C"  # the same


def knock(hand, defender, game="gin_rummy", card="QD", upcard="2H"):
    """Seat 0 draws a card and knocks with it."""
    table = deal(seatview.load(game, reward="points"), hand, defender, stock=[upcard, card])
    return table.play("pass", "pass", "draw", f"knock {card}")


def throw_what_is_drawn(table):
    held = set(table.view().hand)
    (drawn,) = set(table.play("draw").view().hand) - held
    table.play(f"discard {drawn}")


def test_the_first_upcard_is_offered_to_each_and_then_the_first_seat_must_draw():
    table = deal("gin_rummy", KNOCKER, DEFENDER, stock="2H QD", first=1)
    assert (table.to_move, table.legal, table.view().stock_count) == (1, {"take", "pass"}, 31)
    assert (table.play("pass").to_move, table.legal) == (0, {"take", "pass"})
    assert (table.play("pass").to_move, table.legal) == (1, {"draw"})
    assert "QD" in table.play("draw").view().hand
    assert (table.play("discard QD").to_move, table.legal) == (0, {"take", "draw"})


def test_the_card_just_taken_cannot_be_thrown_or_knocked_until_the_next_turn():
    table = deal("gin_rummy", KNOCKER, DEFENDER, stock="2H QD 8D").play("take")
    assert table.legal == {*(f"discard {card}" for card in KNOCKER.split()), "knock 5D", "knock 3S"}
    assert "discard 2H" in table.play("discard 5D", "draw", "discard QD", "draw").legal


@pytest.mark.parametrize(
    ("game", "upcard", "knocks"),
    [
        ("gin_rummy", "2H", {"knock QD", "knock 5D"}),
        ("gin_rummy(knock=5)", "2H", {"knock QD"}),
        ("gin_rummy(knock=4)", "2H", set()),
        ("gin_rummy(oklahoma=True)", "5S", {"knock QD"}),
        ("gin_rummy(oklahoma=True)", "4D", set()),
        ("gin_rummy(oklahoma=True, knock=0)", "JD", {"knock QD", "knock 5D"}),
    ],
)
def test_a_knock_needs_deadwood_within_the_limit(game, upcard, knocks):
    table = deal(game, KNOCKER, DEFENDER, stock=[upcard, "QD"]).play("pass", "pass", "draw")
    assert {move for move in table.legal if move.startswith("knock")} == knocks


def test_an_ace_in_oklahoma_means_gin_only():
    table = deal("gin_rummy(oklahoma=True)", "AS 2S 3S 4H 5H 6H 9C 9D 9S AD", DEFENDER, stock="AH 4S")
    table.play("pass", "pass", "draw")
    assert {move for move in table.legal if move.startswith("knock")} == {"knock AD"}


def test_equal_deadwood_is_an_undercut():
    assert knock(KNOCKER, DEFENDER).rewards == (-25, 25)
    assert knock(KNOCKER, DEFENDER, "gin_rummy(undercut_bonus=0)").view(0).winners == [1]


def test_less_deadwood_scores_the_difference_and_more_gives_it_away_with_the_bonus():
    assert knock(KNOCKER, DEFENDER.replace("5C", "6C")).points == (1, 0)
    assert knock(KNOCKER, DEFENDER.replace("5C", "2C"), "gin_rummy(undercut_bonus=10)").points == (0, 13)


def test_a_long_chain_of_layoffs():
    table = knock(KNOCKER, "2H 3H 7H 8H 4S 5S 9H TH KD KC", upcard="2D")  # 7H to TH are a run in any case
    assert (table.points, table.view(0).laid_off) == ((15, 0), ["4S", "5S", "2H", "3H"])
    table = knock("2S 3S 4S 4H 5H 6H 9C 9D 9S 5D", "AS 5S 6S 2H 3H 7H 8H JH KD KC", upcard="2D")
    assert (table.points, len(table.view(0).laid_off)) == ((25, 0), 7)
    assert knock(KNOCKER, "2H 8H 5S 7C 7D 7S KH KD KC KS", upcard="2D").points == (10, 0)  # links missing


def test_a_chain_goes_on_through_a_card_that_would_also_fit_a_set():
    table = knock("4H 5H 6H 7S 7D 7C AS 2S 3S 5D", "7H 8H KS KD KC TS TD TC 2C 2D")
    assert (table.points, table.view(0).laid_off) == ((0, 26), ["7H", "8H"])


def test_the_defender_breaks_its_own_set_if_the_layoffs_are_worth_more():
    table = knock("AS 2S 3S 8H 9H TH 8C 9C TC 5D", "JH JC JD QH QC 2D 2C AD AC 3H")
    assert (table.points, table.view(0).laid_off) == ((14, 0), ["JH", "QH", "JC", "QC"])


def test_a_card_that_fits_both_a_set_and_a_run_counts_once():
    table = knock(KNOCKER, "7S 7D 7C 8C TS JS QS 6C 2C 2D")  # 7C is worth more in the run than in the set
    assert table.points == (13, 0)
    table = deal("gin_rummy", "7S 7D 7C 8C 6C TS JS QS KS AD", stock="2H QD")
    assert not any(move.startswith("knock") for move in table.play("pass", "pass", "draw").legal)


def test_a_fourth_card_goes_to_the_run_that_needs_it_and_otherwise_to_the_set():
    table = knock("7S 7D 7C 7H 8C 6C TS JS QS AD", "KH KD KC 2S 3S 4S 4D 4C 3H 5H")
    assert (table.points, table.view(0).shown_runs[-3:]) == ((12, 0), ["6C", "7C", "8C"])
    table = knock("7S 7D 7C 7H 4H 5H 6H AS AD 2D", "8H 9S TS JS KH KD KC 2C 3C 4C")
    assert (table.points, table.view(0).laid_off) == ((4, 0), [])


def test_there_is_no_layoff_on_gin():
    defender = "TS JS QS 7C 7D 7S KH KD KC 3H"
    assert knock(KNOCKER, defender).points == (0, 30)
    gin = KNOCKER.replace("5D", "4S")
    assert (knock(gin, defender).points, knock(gin, defender).view(1).laid_off) == ((28, 0), [])
    assert knock(gin, defender.replace("3H", "KS"), "gin_rummy(gin_bonus=20)").points == (20, 0)


def test_an_ace_is_low_and_no_run_crosses_suits():
    assert knock(KNOCKER, "QS KS AH 7C 7D 7S KH AD 2D 5C").points == (34, 0)


def at_the_wall():
    table = deal("gin_rummy", KNOCKER, DEFENDER).play("pass", "pass")
    while table.view().stock_count > 3:
        throw_what_is_drawn(table)
    return table


def test_a_discard_that_leaves_two_cards_in_the_stock_draws_the_deal():
    table = at_the_wall()
    throw_what_is_drawn(table)
    assert (table.done, table.rewards, table.points) == (True, (0, 0), (0, 0))
    assert (table.view(0).stock_count, table.view(0).shown, table.view(0).knocker) == (2, [[], []], None)


def test_a_seat_may_still_knock_at_the_wall():
    table = at_the_wall().play("draw")
    table.play(min(move for move in table.legal if move.startswith("knock")))
    assert table.done
    assert table.rewards != (0, 0)


def test_the_hundredth_discard_draws_the_deal():
    table = deal("gin_rummy")
    for _ in range(100):
        assert not table.done
        table.play("take").play(min(table.legal))
    assert (table.done, table.rewards, table.view(0).stock_count) == (True, (0, 0), 31)


def test_the_view_remembers_the_pile_the_pickups_and_the_declined_upcards():
    table = deal("gin_rummy", KNOCKER, DEFENDER, stock="2H QD 8D")
    table.play("pass", "take", "discard 5C", "draw", "discard 9S", "take")
    view = table.view(0)
    assert (view.pile, view.discarded_by, view.upcard) == (["5C"], [[], ["5C"]], None)
    assert (view.picked_up, view.declined) == ([[], ["9S", "2H"]], [["2H", "5C"], []])
    assert (view.just_taken, view.phase, view.to_move, view.first, view.turns) == ("9S", "discard", 1, 0, 2)
    view = table.play("discard 2H").view(1)
    assert (view.pile, view.upcard, view.picked_up, view.first) == (["5C", "2H"], "2H", [["9S"], []], 1)


def test_a_knock_shows_both_hands_but_not_the_knock_card():
    table = knock(KNOCKER, DEFENDER.replace("5C", "3H"))
    view = table.view(1)
    assert (view.knocker, set(view.shown[1])) == (1, set(KNOCKER.split()))
    assert "QD" not in f"{view.to_dict()} {view}"
    assert "opponent: [9S 9D 9C] [AS 2S 3S] [4H 5H 6H], deadwood 5 (5D)" in str(view)
    assert "you: [7S 7D 7C] [KH KD KC] [TS JS QS], laid off 3H, deadwood 0 (none)" in str(view)


def test_a_match_alternates_the_first_seat_and_goes_to_the_target():
    table = knock(KNOCKER, DEFENDER, "gin_rummy(match=True, target=26)")
    view = table.view(0)
    assert (table.done, table.to_move, view.scores, view.knocker) == (False, 1, [0, 25], 0)
    assert (len(view.pile), view.declined, view.turns, view.stock_count) == (1, [[], []], 0, 31)
    assert knock(KNOCKER, DEFENDER, "gin_rummy(match=True, target=25)").done


def test_a_match_deals_the_same_cards_however_it_is_played():
    def second_deal(policy):
        env = seatview.env("gin_rummy", match=True, target=500)
        return next(env.view(a).hand for a, _, _ in playing(env, 3, policy) if env.view(a).deals)

    assert second_deal("hard") == second_deal("random")


def test_labels_are_read_as_people_type_them():
    table = deal("gin_rummy", ["10♥", " 7 d", "a♠\ufe0f"], stock="k♧").play("TAKE", "Discard 10 ♡")
    assert table.view(0).pile == ["TH"]
    assert {"7D", "AS", "KC"} < set(table.view(0).hand)


@pytest.mark.parametrize(
    ("game", "position", "cause"),
    [
        ("gin_rummy(gin_bonus=-1)", {}, "gin_bonus must be a whole number from 0"),
        ("gin_rummy(undercut_bonus=-25)", {}, "undercut_bonus must be a whole number from 0"),
        ("gin_rummy(knock=11)", {}, "knock must be a whole number from 0 to 10"),
        ("gin_rummy(target=0)", {}, "target must be a whole number from 1"),
        ("gin_rummy", {"hands": ["AS", "1S"]}, "'1S' is not a card"),
        ("gin_rummy", {"hands": ["10H"], "stock": "TH"}, "has TH 2 times"),
        ("gin_rummy", {"hands": [f"{KNOCKER} KS"]}, "Hand 0 has 11 cards"),
        ("gin_rummy", {"hands": ["AS", "2S", "3S"]}, "3 hands"),
        ("gin_rummy", {"stock": [r + s for r in "A23456789" for s in "SHDC"]}, "36 cards, but it holds 32"),
        ("gin_rummy", {"first": 2}, "first must be"),
    ],
)
def test_an_impossible_option_or_position_is_refused_with_its_cause(game, position, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        Table(game, position)
