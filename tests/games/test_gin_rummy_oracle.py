"""Deadwood and layoffs against a plain brute force, and whole deals against OpenSpiel's `gin_rummy`."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pyspiel
import pytest

import seatview
import seatview_baselines as baselines
from benchmarks.games.gin_rummy import PEER_CARDS, PEER_MOVES, against_simple_bot
from seatview.core import driver
from seatview.core.cards import LABELS
from seatview.games.gin_rummy.melds import deadwood
from tests.table import deal

RANKS = "A23456789TJQK"
SETS = [frozenset(r + s for s in suits) for r in RANKS for n in (3, 4) for suits in combinations("SHDC", n)]
RUNS = [frozenset(r + s for r in RANKS[a:b]) for s in "SHDC" for a in range(11) for b in range(a + 3, 14)]
MELDS = frozenset(SETS + RUNS)


def value(cards):
    return sum(min(RANKS.index(card[0]) + 1, 10) for card in cards)


def leftovers(hand, melds=None):
    """What each way of melding leaves."""
    melds = [meld for meld in (MELDS if melds is None else melds) if meld <= hand]
    yield hand
    for index, meld in enumerate(melds):
        yield from leftovers(hand - meld, melds[index + 1 :])


def least(hand):
    return min(map(value, leftovers(frozenset(hand))))


@cache
def after_layoffs(cards, melds):
    """Lay off one card at a time, in every order."""
    steps = [(card, meld) for card in cards for meld in melds if meld | {card} in MELDS]
    rest = (after_layoffs(cards - {card}, melds - {meld} | {meld | {card}}) for card, meld in steps)
    return min([value(cards), *rest])


def crowded(rng, size):
    """Cards from a few neighbouring ranks, where melds compete."""
    width = rng.integers(-(-size // 4), 9)
    first = rng.integers(13)
    ranks = [RANKS[(first + step) % 13] for step in range(width)]
    return rng.permutation([rank + suit for rank in ranks for suit in "SHDC"])[:size].tolist()


@driver
def compiled_deadwood(hand):
    return deadwood(hand)


def test_deadwood_agrees_with_brute_force():
    rng = np.random.default_rng(0)
    hands = [crowded(rng, size) for size in (10, 11) for _ in range(3000)]
    hands += [rng.permutation(LABELS)[:11].tolist() for _ in range(1000)]
    hands += map(str.split, ["3S 4S 5S 6S 3C 6C 2D 5D 4H 5H 6H", "3S 3H 3D 3C 4S 4H 4D 4C 5S 5H 5D"])
    for hand in hands:
        assert compiled_deadwood(sum(1 << LABELS.index(card) for card in hand)) == least(hand), hand


def knockers_melds(view):
    hand = set(view.shown[0])
    sets, runs = hand & set(view.shown_sets), hand & set(view.shown_runs)
    inside = [meld for meld in SETS if meld <= sets] + [meld for meld in RUNS if meld <= runs]
    melds = frozenset(meld for meld in inside if not any(meld < other for other in inside))
    assert sum(map(len, melds)) == len(sets | runs) == len(sets) + len(runs)
    return melds


def test_knocks_and_layoffs_agree_with_brute_force():
    rng, game, seen = np.random.default_rng(0), seatview.load("gin_rummy", reward="points"), Counter()
    while seen["knocks"] < 600:
        *cards, upcard, drawn = crowded(rng, 22)
        hand, defence = frozenset(cards[:10]), frozenset(cards[10:])
        if (own := least(hand)) > 10:
            continue
        table = deal(game, cards[:10], cards[10:], stock=[upcard, drawn]).play("pass", "pass", "draw")
        allowed = {f"knock {card}" for card in hand | {drawn} if least((hand | {drawn}) - {card}) <= 10}
        assert {move for move in table.legal if move.startswith("knock")} == allowed

        view = table.play(f"knock {drawn}").view(0)
        melds = knockers_melds(view)
        assert value(hand.difference(*melds)) == own
        left = min(after_layoffs(rest, melds) for rest in leftovers(defence)) if own else least(defence)
        assert table.rewards[0] == (25 + left if not own else left - own if own < left else left - own - 25)
        assert value(defence - {*view.shown_sets, *view.shown_runs, *view.laid_off}) == left
        seen.update(knocks=1, gins=not own, undercuts=0 < own >= left, layoffs=left < least(defence))
    assert min(seen.values()) >= 10, seen


def peer_moves(state, utils):
    """OpenSpiel's legal moves in our words, with knocks by its deadwood of ten cards."""
    words = {action: word for word, action in PEER_MOVES.items()}
    actions, hand = state.legal_actions(), state.hands()[state.current_player()]
    if len(hand) == 10:
        return {words[action] for action in actions}
    knocks = [c for c in hand if utils.min_deadwood([o for o in hand if o != c]) <= state.knock_card()]
    assert knocks or PEER_MOVES["knock"] not in actions
    return {f"discard {PEER_CARDS[a]}" for a in actions if a < 52} | {
        f"knock {PEER_CARDS[c]}" for c in knocks
    }


def peer_result(state, utils, view, card):
    """Knock there with our melds, and let the defender find its best reply among all that it may make."""
    knocker = state.current_player()
    state.apply_action(PEER_MOVES["knock"])
    state.apply_action(PEER_CARDS.index(card))
    for meld in knockers_melds(view):
        cards = sorted(map(PEER_CARDS.index, meld))
        pieces = [cards] if len(cards) < 6 else [cards[:3], cards[3:]]  # its runs have five cards at most
        for piece in pieces if len(cards) < 9 else [cards[:3], cards[3:6], cards[6:]]:
            state.apply_action(56 + utils.meld_to_int(piece))
    state.apply_action(PEER_MOVES["pass"])

    def worst(node):
        if node.is_terminal():
            return node.returns()[knocker]
        return min(worst(node.child(action)) for action in node.legal_actions())

    return worst(state)


@pytest.mark.parametrize("options", [{}, {"oklahoma": True, "gin_bonus": 20, "undercut_bonus": 10}], ids=str)
def test_legal_moves_and_outcomes_agree_with_openspiel(options):
    peer, utils = pyspiel.load_game("gin_rummy", options), pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
    game, rng = seatview.load("gin_rummy", reward="points", **options), np.random.default_rng(0)
    bot, endings = baselines.load("medium", game), Counter()
    for number in range(120):
        pack = rng.permutation(52).tolist()
        labels, undealt, state = [PEER_CARDS[card] for card in pack], iter(pack), peer.new_initial_state()
        table = deal(game, labels[:10], labels[10:20], stock=labels[20:])
        while not table.done:
            while state.is_chance_node():
                state.apply_action(next(undealt))
            seat, taken = table.to_move, table.view().just_taken
            assert seat == state.current_player()
            assert table.legal == peer_moves(state, utils) - {f"discard {taken}", f"knock {taken}"}
            move = game.action_name(bot.act(table.obs(), rng))
            if rng.random() < (0.0, 0.1, 0.1, 0.8)[number % 4]:
                move = rng.choice(sorted(table.legal))
            verb, _, card = move.partition(" ")
            table.play(move)
            if verb != "knock":
                state.apply_action(PEER_CARDS.index(card) if card else PEER_MOVES[verb])

        ours = table.rewards[seat]
        if verb != "knock":  # there, the next seat has a last chance
            assert (ours, state.stock_size(), state.current_phase().name) == (0, 2, "WALL")
            endings["wall"] += 1
        elif PEER_MOVES["knock"] in state.legal_actions():  # its deadwood of eleven cards can be too high
            theirs = peer_result(state, utils, table.view(seat), card)
            assert ours == (theirs or -game.rules.undercut_bonus)  # there, equal deadwood pays nothing
            endings["won" if ours > 0 else "undercut"] += 1
    assert len(endings) == 3
    assert endings.total() > 115


def test_the_simple_bot_is_a_real_opponent():
    assert against_simple_bot("random", deals=5)[2].startswith("0.0%")
