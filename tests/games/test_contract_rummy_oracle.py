"""The game against a referee that is written from the rules alone, and the goal solver against brute force.

For more deals than the tests play: `python -m tests.games.test_contract_rummy_oracle DEALS`.
"""

import sys
from collections import Counter
from functools import lru_cache
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import deal, legal_ids

RANKS, SUITS = "A23456789TJQK", "SHDC"
LINE = RANKS + "A"
PACK = [rank + suit for suit in SUITS for rank in RANKS] * 2
GOALS = {1: (3, 3), 2: (3, 4), 3: (4, 4), 4: (3, 3, 3), 5: (3, 3, 4), 6: (3, 4, 4), 7: (4, 4, 4)}
GROUPS = [tuple(r + s for s in suits) for r in RANKS for suits in combinations_with_replacement(SUITS, 3)]
GROUPS += [tuple(r + s for r in LINE[low : low + 4]) for s in SUITS for low in range(11)]
GROUP_SETS = [(group, frozenset(group)) for group in GROUPS]


def clash(one, other):
    if len(one) == len(other) == 3:
        return one[0][0] == other[0][0]
    apart = abs(RANKS.index(one[0][0]) - RANKS.index(other[0][0]))
    return len(one) == len(other) == 4 and one[0][1] == other[0][1] and apart == 4


@lru_cache(maxsize=64)
def ways_down(cards, goal):
    """By brute force: every choice of groups that makes the goal from these cards."""
    held, distinct = Counter(cards), set(cards)
    groups = [group for group, needs in GROUP_SETS if needs <= distinct and not Counter(group) - held]
    return [
        Counter(way)
        for way in combinations_with_replacement(groups, len(goal))
        if tuple(map(len, way)) == goal
        and not Counter(sum(way, ())) - held
        and not any(clash(*pair) for pair in combinations(way, 2))
    ]


class Referee:
    def __init__(self, hands, stock, first, goal, buys, ahead, shuffled):
        self.hands, self.pile, self.stock = [list(hand) for hand in hands], stock[:1], stock[1:]
        self.goal, self.buys, self.shuffled = goal, [buys] * len(hands), shuffled
        self.turn, self.thrower, self.asked, self.drawn = first, None, [], False
        self.groups, self.laying, self.turns, self.refills, self.end = [[] for _ in hands], [], 0, 0, None
        self.ahead = ahead
        self.asked = self.buyers() if ahead else []

    @property
    def mover(self):
        return self.asked[0] if self.asked else self.turn

    def around(self):
        return [(self.turn + step) % len(self.hands) for step in range(len(self.hands))]

    def buyers(self):
        return [s for s in self.around()[1:] if self.buys[s] and not self.groups[s] and s != self.thrower]

    def adds(self):
        """Each add by name, with the first group round the table that takes it."""
        found = {}
        for group in (group for seat in self.around() for group in self.groups[seat]):
            for card in self.hands[self.turn]:
                if group[0][0] == group[1][0]:
                    if card[0] == group[0][0]:
                        found.setdefault(f"add {card} to three", group)
                elif card[1] == group[0][1]:
                    if group[0][0] != "A" and card[0] + group[0][0] in LINE:
                        found.setdefault(f"add {card} below", group)
                    if group[-1][0] != "A" and group[-1][0] + card[0] in LINE:
                        found.setdefault(f"add {card} above", group)
        return found

    def legal(self):
        if not self.drawn:
            return {"buy", "pass"} if self.asked else {"take", "draw"}
        hand, laid = self.hands[self.turn], Counter(self.laying)
        discards = set() if laid else {f"discard {card}" for card in hand}
        if self.groups[self.turn]:
            return discards | self.adds().keys()
        ways = [way for way in ways_down(tuple(sorted(hand)), self.goal) if not laid - way]
        return discards | {f"lay {' '.join(group)}" for way in ways for group in way - laid}

    def draw(self, seat):
        if not self.stock and not self.end:
            self.refills += 1
            if self.refills == 3 or len(self.pile) < 2:
                self.end = "third refill" if self.refills == 3 else "no card to draw"
            else:
                self.stock, self.pile = self.shuffled(self.pile[:-1], self.refills), self.pile[-1:]
        if not self.end:
            self.hands[seat].append(self.stock.pop(0))

    def play(self, move):
        (verb, *words), seat = move.split(), self.mover
        hand = self.hands[seat]
        if verb in ("take", "buy"):
            hand.append(self.pile.pop())
        if verb == "take":
            self.drawn = True
        elif verb == "draw":
            self.asked = [] if self.ahead else self.buyers()
        elif verb == "pass":
            self.asked.pop(0)
        elif verb == "buy":
            self.buys[seat], self.asked = self.buys[seat] - 1, []
            self.draw(seat)
        elif verb == "lay":
            self.laying.append(tuple(words))
            if len(self.laying) == len(self.goal):
                self.hands[seat] = list((Counter(hand) - Counter(sum(self.laying, ()))).elements())
                self.groups[seat], self.laying = [list(group) for group in self.laying], []
        elif verb == "add":
            group = self.adds()[move]
            group.insert(0 if words[1] == "below" else len(group), words[0])
            hand.remove(words[0])
        else:
            hand.remove(words[0])
            self.pile.append(words[0])
            self.turn, self.thrower, self.drawn, self.turns = self.around()[1], seat, False, self.turns + 1
            self.asked = self.buyers() if self.ahead else []
        if (verb in ("draw", "buy") or (verb == "pass" and not self.ahead)) and not self.asked:
            self.drawn = True
            self.draw(self.turn)
        if not self.hands[seat]:
            self.end = f"out by {verb}"
        elif self.turns == 300:
            self.end = "300 turns"

    def points(self):
        worth = dict(zip(RANKS, [15, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10], strict=True))
        return [-sum(worth[card[0]] for card in hand) for hand in self.hands]


def referee_a_deal(number, referee_class=Referee, ahead=False):
    """Play one deal in both, with the bot, at random or mixed. Return how it ended, and its moves."""
    rng = np.random.default_rng(number)
    seats, goal, buys = 3 + number % 3, 1 + number % 7, int(rng.choice([3, 3, 3, 0, 1, 10]))
    pack, size = rng.permutation(PACK).tolist(), 10 if goal <= 3 else 12
    hands, stock = [pack[s * size : (s + 1) * size] for s in range(seats)], pack[seats * size :]
    first, at_random = int(rng.integers(seats)), rng.choice([0, 0, 0.1, 0.1, 0.3, 1])
    name = f"contract_rummy(seats={seats}, round={goal}, buys={buys}, buy_ahead={ahead})"
    table = deal(name, *hands, stock=stock, first=first)
    env, game, bot = table.env, table.game, baselines.load("heuristic", table.game)

    def shuffled(cards, refills):
        """The order of a refill is the game's to choose: what it has dealt since, then its stock."""
        gained = [(Counter(table.view(s).hand) - Counter(referee.hands[s])).elements() for s in range(seats)]
        drawers = dict.fromkeys([mover, referee.turn] if move == "buy" else [referee.turn])
        order = [card for s in drawers for card in gained[s]]
        order += env.render(reveal=True).rpartition(": ")[2].replace("none", "").split()
        assert sorted(order) == sorted(cards)
        return order

    referee, moves = referee_class(hands, stock, first, GOALS[goal], buys, ahead, shuffled), Counter()
    while not referee.end:
        obs, mover = table.obs(), referee.mover
        legal = [game.action_names[action] for action in legal_ids(obs)]
        assert (table.to_move, set(legal)) == (mover, referee.legal()), number
        move = legal[rng.integers(len(legal))]
        if rng.random() >= at_random:
            move = game.action_names[bot.act(obs, rng)]
        env.step(game.action_names.index(move))
        referee.play(move)
        moves[move.split()[0]] += 1
    points = referee.points()
    assert table.done, number
    assert list(table.points) == points, number
    assert table.view(0).winners == [seat for seat in range(seats) if points[seat] == max(points)], number
    assert [sorted(hand) for hand in table.view(0).known] == [sorted(hand) for hand in referee.hands], number
    return referee.end, moves


def referee_deals(deals, ahead):
    endings, moves = Counter(), Counter()
    for number in range(deals):
        ending, played = referee_a_deal(number, ahead=ahead)
        endings[ending] += 1
        moves += played
    return endings, moves


@pytest.mark.parametrize(("deals", "ahead"), [(210, False), (105, True)])
def test_legal_moves_and_scores_agree_with_the_referee(deals, ahead):
    endings, moves = referee_deals(deals, ahead)
    assert endings.keys() >= {"out by add", "out by discard", "third refill"}
    assert min(moves[verb] for verb in ("take", "draw", "buy", "pass", "lay", "add", "discard")) > 1.4 * deals


def test_a_referee_with_another_rule_disagrees():
    class BuysItsOwnDiscard(Referee):
        def play(self, move):
            super().play(move)
            self.thrower = None

    with pytest.raises(AssertionError):
        referee_a_deal(0, BuysItsOwnDiscard)


def test_a_referee_that_lets_buyers_ahead_only_on_the_first_turn_disagrees():
    class AheadOnce(Referee):
        def play(self, move):
            self.ahead = self.ahead and not move.startswith("discard")
            super().play(move)

    with pytest.raises(AssertionError):
        referee_a_deal(0, AheadOnce, ahead=True)


@pytest.mark.parametrize("goal", GOALS)
def test_the_solver_offers_the_groups_that_brute_force_finds(goal):
    """Hands come from a few ranks and suits, so that groups overlap, join and compete for cards."""
    rng, env, holding = np.random.default_rng(goal), seatview.env("contract_rummy", round=goal), 0
    size = 11 if goal <= 3 else 13
    for _ in range(250):
        low, suits = rng.integers(13), rng.permutation(list(SUITS))[: 1 + GOALS[goal].count(3) or 2]
        ranks = (RANKS * 2)[low : low + rng.integers(7, 11)]
        cards = rng.permutation([r + s for r in ranks for s in suits] * 2)[:size].tolist()
        env.reset(seed=0, options={"hands": [cards[1:]], "stock": cards[:1], "first": 0})
        env.step(env.game.action_id("take"))
        offered = {env.game.action_names[action] for action in legal_ids(env.last()[0])}
        ways = ways_down(tuple(cards), GOALS[goal])
        lays = {f"lay {' '.join(group)}" for way in ways for group in way}
        assert {move for move in offered if move.startswith("lay")} == lays, cards
        holding += bool(ways)
    assert 0 < holding < 250


if __name__ == "__main__":
    for ahead in (False, True):
        endings, moves = map(dict, referee_deals(int(sys.argv[1]), ahead))
        print(f"No difference with buy_ahead={ahead}. Endings: {endings}. Moves: {moves}.")
