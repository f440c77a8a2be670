import pytest

import seatview
from seatview.core import cards
from seatview.core.bits import has, set_of


def test_the_tables_agree_with_the_labels():
    assert (len(set(cards.LABELS)), cards.LABELS[0], cards.LABELS[19], cards.LABELS[51]) == (
        52,
        "AS",
        "7H",
        "KC",
    )
    for card, label in enumerate(cards.LABELS):
        assert cards.RANK_LABELS[cards.RANK[card]] + cards.SUIT_LABELS[cards.SUIT[card]] == label
        assert [has(suit, card) for suit in cards.OF_SUIT] == [suit == label[1] for suit in "SHDC"]
        assert [has(rank, card) for rank in cards.OF_RANK] == [rank == label[0] for rank in "A23456789TJQK"]


@pytest.mark.parametrize(
    "typed", ["TH", "th", " t h ", "10H", "10 h", "10♥", "T♡", "10♥\ufe0f", "t♥\ufe0e", "\uff11\uff10\uff28"]
)
def test_a_card_is_read_as_people_type_it(typed):
    assert cards.LABELS[cards.CARD_READER.number(typed)] == "TH"
    assert cards.tidy(f"Discard {typed}") == cards.tidy("discard TH")
    assert cards.tidy(f"add 2 {typed}") == cards.tidy("add 2 TH")


def test_every_suit_has_two_signs():
    assert cards.CARD_READER.numbers("A♠ A♥, A♦ A♣; A♤ A♡ A♢ A♧", "The hand") == [0, 13, 26, 39] * 2
    assert cards.tidy("trump ♦\ufe0f") == cards.tidy("trump D")


@pytest.mark.parametrize("typed", ["1H", "11H", "110H", "7", "7X", "", 7, None])
def test_anything_else_is_refused(typed):
    with pytest.raises(seatview.InvalidInput, match="is not a card of this game, which has AS to KC"):
        cards.CARD_READER.number(typed)


def test_a_set_of_cards_as_text():
    assert (cards.cards_text(set_of([22, 0, 19])), cards.cards_text(0)) == ("AS 7H TH", "none")
