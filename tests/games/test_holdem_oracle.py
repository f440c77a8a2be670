"""Hold'em beside PokerKit: the seat to move, every legal move, every chip, and the order of the hands."""

from collections import Counter

import numpy as np
import pytest

import seatview
from seatview.core import driver, set_of
from seatview.core.cards import LABELS
from seatview.games.holdem.ranking import category, strength
from tests.table import Table

pokerkit = pytest.importorskip("pokerkit")

BY_HAND = (
    pokerkit.Automation.HOLE_DEALING,
    pokerkit.Automation.BOARD_DEALING,
    pokerkit.Automation.CARD_BURNING,
)
AUTOMATIC = tuple(each for each in pokerkit.Automation if each not in BY_HAND)
# Boards on which many hands tie, so that pots are split.
TYING = ("AS KH QD JC TS", "9S 9H 9D 9C 5S", "KS KH QD QC 8S")


def theirs(labels):
    return "".join(label[0] + label[1].lower() for label in labels)


class Reference:
    """It numbers the seats as we do, but for two: its seat 0 is then the big blind."""

    def __init__(self, rules, hands, board):
        self.rules, self.board = rules, list(board)
        self.order = [1, 0] if rules.seats == 2 else list(range(rules.seats))
        stacks, big = [rules.stack[seat] for seat in self.order], rules.blinds[1]
        if rules.betting == "limit":
            game = pokerkit.FixedLimitTexasHoldem(AUTOMATIC, True, 0, rules.blinds, big, 2 * big)
        else:
            game = pokerkit.NoLimitTexasHoldem(AUTOMATIC, True, 0, rules.blinds, big)
        self.state = game(stacks, rules.seats)
        for seat in self.order:
            self.state.deal_hole(theirs(hands[seat]))

    def by_seat(self, figures):
        return [figures[seat] for seat in self.order]

    def legal(self):
        """By name, with the bet that each raise goes to."""
        state, seat = self.state, self.state.actor_index
        moves = {"call": None} | ({"fold": None} if state.can_fold() else {})
        if self.rules.betting == "limit":
            bets = {"raise": state.min_completion_betting_or_raising_to_amount}
        else:
            all_in, pot = state.stacks[seat] + state.bets[seat], state.total_pot_amount
            pot += state.checking_or_calling_amount
            bets = {f"raise {size}%": max(state.bets) + pot * size // 100 for size in self.rules.raises}
            bets = {name: bet for name, bet in bets.items() if bet < all_in} | {"all in": all_in}
        return moves | {name: bet for name, bet in bets.items() if state.can_complete_bet_or_raise_to(bet)}

    def play(self, move, bet):
        state = self.state
        {"fold": state.fold, "call": state.check_or_call}.get(
            move, lambda: state.complete_bet_or_raise_to(bet)
        )()
        while state.can_burn_card("??"):
            state.burn_card("??")
            state.deal_board(theirs(self.board.pop(0) for _ in range(state.board_dealing_count)))


def any_game(rng, seats, betting):
    small, big = [(1, 2), (1, 2), (2, 5), (1, 3), (50, 100), (3, 3 + (seats == 2))][rng.integers(6)]
    deepest = big * rng.choice([4, 12, 40, 400])
    stack = rng.integers(small + 1 if seats == 2 else 1, deepest, seats, endpoint=True)
    raises = {"raises": [(50, 100), (10, 33, 250)][rng.integers(2)]} if betting == "no_limit" else {}
    return seatview.load("holdem", seats=seats, betting=betting, blinds=(small, big), stack=stack, **raises)


def compare_a_deal(game, rng, met):
    board = TYING[rng.integers(len(TYING))].split() if rng.random() < 0.4 else []
    pack = board + [str(label) for label in rng.permutation(LABELS) if label not in board]
    hands = [pack[5 + 2 * seat : 7 + 2 * seat] for seat in range(game.num_seats)]
    table, peer = Table(game, {"hands": hands, "stock": pack[:5]}), Reference(game.rules, hands, pack[:5])
    state, taste = peer.state, {"fold": rng.choice([0.05, 0.5]), "call": rng.choice([1, 4]), "all in": 0.3}
    while state.status:
        legal, view = peer.legal(), table.view(0)
        assert (table.done, table.to_move, table.legal) == (False, peer.order[state.actor_index], set(legal))
        assert (view.stacks, view.to_call) == (peer.by_seat(state.stacks), state.checking_or_calling_amount)
        assert sum(map(len, view.board)) == len(state.board_cards)
        met["not reopened"] += (
            0 < view.to_call < min(state.completion_betting_or_raising_amount, view.stacks[table.to_move])
        )
        weights = np.array([taste.get(move, 1) for move in legal], float)
        move = str(rng.choice(list(legal), p=weights / weights.sum()))
        table.play(move)
        peer.play(move, legal[move])
    assert table.done
    assert list(table.rewards) == list(table.points) == peer.by_seat(state.payoffs)
    pushes = [each.amounts for each in state.operations if isinstance(each, pokerkit.ChipsPushing)]
    met["side pots"] += len(pushes) > 1
    met["split pots"] += any(np.count_nonzero(amounts) > 1 for amounts in pushes)
    met["odd chips"] += any(len(set(amounts) - {0}) > 1 for amounts in pushes)


def compare(seats, betting, games, seed=0):
    """Return how many deals met each of the awkward rules."""
    rng, met = np.random.default_rng([seed, seats]), Counter()
    for _ in range(games):
        game = any_game(rng, seats, betting)
        for _ in range(4):
            compare_a_deal(game, rng, met)
    return met


@pytest.mark.parametrize("betting", ["limit", "no_limit"])
@pytest.mark.parametrize("seats", [2, 3, 4, 5, 6])
def test_every_move_and_payoff_is_pokerkits(seats, betting):
    met = compare(seats, betting, games=20)
    assert met["split pots"]
    assert seats < 5 or (met["side pots"] and met["odd chips"] and met["not reopened"])


def both(stack, hands, moves, board=TYING[0]):
    game, hands = seatview.load("holdem", seats=len(stack), betting="no_limit", stack=stack), hands.split(",")
    table = Table(game, {"hands": hands, "stock": board})
    peer = Reference(game.rules, [hand.split() for hand in hands], board.split())
    for move in moves:
        table.play(move)
        peer.play(move, peer.legal()[move])
    return table, peer


@pytest.mark.parametrize(("third", "reopened"), [("fold", True), ("all in", False)])
def test_short_all_ins_reopen_the_betting_when_they_add_up_to_a_raise(third, reopened):
    """Raises of 5, 3 and 3 do, until one more of 1 begins a new count."""
    moves = "raise 100%", "all in", "all in", third, "call", "call"
    table, peer = both((200, 200, 200, 10, 13, 14), "2S 3S,2H 3H,2D 3D,2C 3C,4S 5S,4H 5H", moves)
    assert table.legal == set(peer.legal())
    assert ("all in" in table.legal) == reopened


def test_two_odd_pots_with_the_same_winners_are_split_as_one():
    """The main pot is 15, and the side pots 4 and 3."""
    hands, moves = "AS 2H,AH 2D,3S 4H,3D 4C,5S 6H", ("all in", "all in", "all in", "all in", "call")
    table, peer = both((200, 200, 3, 4, 5), hands, moves, "KS KH QD QC 8S")
    assert list(table.rewards) == peer.by_seat(peer.state.payoffs) == [6, 6, -3, -4, -5]


@driver
def strengths(hands, values, categories):
    for index in range(len(hands)):
        values[index] = strength(hands[index])
        categories[index] = category(values[index])


@pytest.mark.parametrize("size", [5, 6, 7])
def test_hands_are_in_pokerkits_order(size):
    """Short packs make the rare hands common."""
    rng = np.random.default_rng(size)
    kinds = [
        ("A23456789TJQK", "SHDC"),
        ("A23456", "SH"),
        ("A9TJQK", "DC"),
        ("A27K", "SHDC"),
        ("A235689JQ", "HC"),
    ]
    packs = [[rank + suit for rank in ranks for suit in suits] for ranks, suits in kinds]
    hands = [rng.choice(pack, size, replace=False) for pack in packs for _ in range(250)]
    values, categories = np.zeros((2, len(hands)), np.int64)
    strengths(np.array([set_of(map(LABELS.index, hand)) for hand in hands]), values, categories)
    places = [pokerkit.StandardHighHand.from_game(theirs(hand)).entry.index for hand in hands]
    assert np.array_equal(
        np.unique(values, return_inverse=True)[1], np.unique(places, return_inverse=True)[1]
    )
    assert set(categories) == set(range(9))
