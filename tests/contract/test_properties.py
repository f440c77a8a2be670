"""Play under any options, and input that nobody meant. An overrun would be an IndexError here."""

import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import seatview
import seatview_baselines as baselines
from seatview.core.base import MAX_DEALS
from seatview.core.bits import members
from seatview.core.options import OneOf, Switch, Whole, Wholes, options_of
from tests.table import every_bot, legal_ids, same

GAMES = [seatview.load(game_id).name for game_id in seatview.registry.BUILT_IN]
LONGEST_DEAL = 3000  # moves; random play of contract rummy comes nearest


def allowed(option):
    match option:
        case Whole():
            return st.sampled_from([option.least, option.most]) | st.integers(option.least, option.most)
        case Wholes():
            lists = st.lists(st.integers(option.least, option.most), min_size=1, max_size=option.longest)
            return lists.map(lambda items: sorted(items, reverse=True))
        case Switch():
            return st.booleans()
        case OneOf():
            return st.sampled_from(option.values)


def fitting_together(seats, blinds, stack, raises, **others):
    """Hold'em's options depend on each other, so that few which are drawn apart make a game."""
    sizes = {"raises": sorted(set(raises))} if others["betting"] == "no_limit" else {}
    small = min(blinds[-1], max(stack[-1] - 1, 1))
    return {"seats": seats, "blinds": (small, blinds[0]), "stack": (stack * seats)[:seats]} | sizes | others


def any_rules(name, data, **fixed):
    declared = options_of(seatview.load(name).spec.Rules)
    options = data.draw(st.fixed_dictionaries({key: allowed(option) for key, option in declared.items()}))
    if name == "holdem":
        options = fitting_together(**options)
    with suppress(seatview.InvalidInput):  # such as a fleet that is too large for its grid
        return seatview.load(name, **options | fixed)
    assume(False)


def in_sets(sets):
    return [item for each in sets for item in members(int(each))]


def in_stock(state):
    return state.stock[: state.stock_count].tolist()


def contract_rummy_pack(state):
    cards = np.bincount(in_stock(state), minlength=52) + state.pile + (state.hands + state.threes).sum(axis=0)
    fours = zip(state.four_suits.flat, state.four_lows.flat, state.four_highs.flat, strict=True)
    for suit, low, high in fours:
        for rank in range(low - 1, high) if high > 0 else ():
            cards[suit * 13 + rank % 13] += 1
    return cards.tolist() == [2] * 52


def hanabi_pack(state):
    rules, board = state.rules, state.board
    held = [card for hand, size in zip(state.hands, board.held, strict=True) for card in hand[:size]]
    built = [5 * color + rank for color, top in enumerate(board.fireworks) for rank in range(top)]
    cards = np.bincount([*held, *built, *state.stock[: board.stock]], minlength=25) + board.discards
    copies = [3, *[2] * (rules.ranks - 2), 1][: rules.ranks] + [0] * (5 - rules.ranks)
    return cards.tolist() == copies * rules.colors + [0] * 5 * (5 - rules.colors)


def once_each(count, *places):
    return sorted(item for place in places for item in place) == list(range(count))


def each_try_has_one_result(state):
    seats = zip(state.tries, state.placed, state.found, strict=True)
    tried = all(sorted(tries[tries > 0] - 1) == sorted(in_sets(results)) for tries, *results in seats)
    return tried and not state.placed[0] & state.placed[1] and not (state.found & ~state.placed[::-1]).any()


# For each game: whether a true state still has all its pieces.
CONSERVED = {
    "battleship": lambda s: all(
        np.count_nonzero(s.ship_at[seat]) == s.rules.ships[: s.placed[seat]].sum()
        and s.damage[seat].sum() == np.count_nonzero(s.ship_at[seat].astype(bool) & (s.shots[1 - seat] > 0))
        for seat in range(2)
    ),
    "contract_rummy": contract_rummy_pack,
    "dark_hex": each_try_has_one_result,
    "dominoes": lambda s: once_each(28, in_sets(s.hands), in_sets(s.played_by), in_stock(s)),
    "duel": lambda s: s.health.min() >= 0 and s.health.max() <= s.rules.health,
    "gin_rummy": lambda s: once_each(52, in_sets(s.hands), np.flatnonzero(s.pile), in_stock(s)),
    "goofspiel": lambda s: (
        once_each(s.rules.cards, s.stock[: s.rules.cards])
        and all(hand.bit_count() == s.rules.cards - s.turn for hand in s.hands.tolist())
    ),
    "hanabi": hanabi_pack,
    "hokm": lambda s: once_each(52, in_sets(s.hands), in_sets(s.played_by)),
    "holdem": lambda s: (
        once_each(52, in_sets([*s.hands, *s.board, s.stock.cards]))
        and s.betting.stakes.sum() == s.betting.bets.sum() == s.betting.pot
        and s.betting.stacks.min() >= 0
    ),
    "kuhn_poker": lambda s: once_each(3, in_sets([*s.hands, s.stock.cards])),
    "leduc_poker": lambda s: once_each(6, in_sets([*s.hands, s.board, s.stock.cards])),
    "liars_dice": lambda s: s.deal_over or np.array_equal(s.cups.sum(axis=1), s.dice_held),
    "phantom_ttt": each_try_has_one_result,
}


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=20)
@given(data=st.data(), seed=st.integers(0, 2**64), style=st.sampled_from(["any", "first", "last"]))
def test_under_any_options_a_game_ends_and_loses_no_piece(name, data, seed, style):
    """Seats that always take their first or last move stall in the ways that random play seldom does."""
    game = any_rules(name, data)
    batch = seatview.batch(game, 1, seed=seed)
    step, deal, moves = batch.reset(), 0, 0
    while not step.done[0]:
        state = batch._tables.states.view(np.recarray)[0]
        deal, moves = state.deals, moves + 1 if state.deals == deal else 0
        assert deal < MAX_DEALS
        assert moves < LONGEST_DEAL
        if deal < 2:
            assert CONSERVED[name](state)
            assert np.array_equal(game.encode(game.decode(step.observation[0])), step.observation[0])
        legal = np.flatnonzero(step.action_mask[0])
        assert legal.min() > 0  # there is a move, and it is not to wait
        step = batch.step(
            batch.random_actions() if style == "any" else legal[:1] if style == "first" else legal[-1:]
        )
        paid = step.rewards[0]
        assert np.ptp(paid) == 0 if game.traits.cooperative else abs(paid[: game.num_sides].sum()) < 1e-3


@pytest.mark.parametrize("name", GAMES)
def test_a_piece_that_goes_missing_is_noticed(name):
    batch = seatview.batch(name, 1, seed=0)
    batch.reset()
    for _ in range(3):
        batch.step(batch.random_actions())
    states = batch._tables.states.view(np.recarray)
    place = next(
        each for each in ("ship_at", "cups", "health", "hands", "tries") if each in states.dtype.names
    )
    assert CONSERVED[name](states[0])
    states[place][0] = -1 if place == "health" else 0
    assert not CONSERVED[name](states[0])


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=10)
@given(data=st.data(), seed=st.integers(0, 2**64))
def test_under_any_options_every_bot_plays_legally(name, data, seed):
    game = any_rules(name, data)
    bots, rng = list(every_bot(game)), np.random.default_rng(seed)
    batch = seatview.batch(game, 2, seed=seed)
    step = batch.reset()
    for move in range(6 * len(bots)):
        obs = {"observation": step.observation, "action_mask": step.action_mask}
        step = batch.step(bots[move % len(bots)].act_batch(obs, rng))
        for _ in range(5):
            step = batch.step(batch.random_actions())


def nested(leaves):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=5) | st.lists(inner, max_size=3).map(tuple) | st.just({}),
        max_leaves=12,
    )


ODD = st.sampled_from(
    [None, True, -1, 0, 1, 7, 10**100, 1.0, np.nan, b"AS", np.array(3), np.zeros((2, 0)), range(10**30)]
)


def mistyped(labels):
    """Real labels, pieces of them, and the signs and digits of other scripts."""
    parts = st.sampled_from(
        [*labels, *" ,;-|:[]()x*\n\0\u2660\u00b2\u0663\uff11\u0130\udcff", "10", "9" * 5000]
    )
    return st.sampled_from(labels) | st.lists(parts, max_size=5).map("".join)


@pytest.mark.filterwarnings("ignore:first=")
@pytest.mark.parametrize("name", GAMES)
@given(data=st.data())
def test_any_position_is_played_or_refused_with_the_game_untouched(name, data):
    env = seatview.env(name)
    env.reset(seed=0)
    before = env.observe("player_0")
    labels = sorted({word for action in env.game.action_names for word in action.split()[1:]})
    values = nested(mistyped([*labels, *env.game.spec.pack(env.game.rules_record)]) | ODD)
    position = data.draw(st.dictionaries(st.sampled_from(["hands", "stock", "first"]), values, max_size=2))
    try:
        env.reset(options=position)
    except seatview.InvalidInput:
        assert same(env.observe("player_0"), before)
    else:
        assert env.game.decode(env.observe(env.agent_selection)).legal_actions() != [0]


@pytest.mark.parametrize("name", GAMES)
@given(data=st.data())
def test_any_text_is_an_action_or_is_refused(name, data):
    game = seatview.load(name)
    words = sorted({word for action in game.action_names for word in action.split()})
    with suppress(seatview.InvalidInput):
        assert 0 <= game.action_id(data.draw(mistyped(words) | ODD)) < game.num_actions


@pytest.mark.parametrize("name", GAMES)
@given(data=st.data())
def test_any_options_are_read_or_refused_without_a_warning(name, data):
    keys = st.sampled_from(list(seatview.load(name).rules))
    words = [*"0123.e_j'\"\\{}", "True", "none", "win", "if", "else", "lambda", "1e999", "f'{", "\\d"]
    typed = data.draw(st.lists(st.tuples(keys, mistyped(words)).map("=".join), max_size=2).map(",".join))
    given = data.draw(st.dictionaries(keys, nested(ODD), max_size=1))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for text, options in (f"{name}({typed})", {}), (name, given), (f"{name}({typed})", given):
            with suppress(seatview.InvalidInput):
                game = seatview.load(text, **options)
                assert seatview.load(str(game)) == game
    assert caught == []


@given(junk=nested(ODD | st.just("draw")))
def test_anything_in_place_of_an_action_or_an_observation_gets_our_own_error(junk):
    env, parallel, batch = seatview.env("duel"), seatview.parallel_env("duel"), seatview.batch("duel", 2)
    for each in env, parallel, batch:
        each.reset(seed=0)
    obs, bot, rng = env.observe("player_0"), baselines.load("random", "duel"), np.random.default_rng(0)
    for call in env.step, batch.step, parallel.step, env.observe, env.reset, env.game.action_name:
        with suppress(seatview.InvalidInput), warnings.catch_warnings(action="ignore"):
            call(junk)
    assert legal_ids(env.observe(env.agent_selection)) != [0]
    for call in (
        env.game.decode,
        lambda junk: env.game.sample_world(junk, rng),
        lambda junk: bot.act(obs | {"action_mask": junk}, rng),
        lambda junk: bot.probabilities(obs | {"action_mask": junk}),
        lambda junk: bot.act(obs, junk),
    ):
        with pytest.raises(seatview.InvalidInput):
            call(junk)
