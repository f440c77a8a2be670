"""The audit's checks for gin rummy alone. The shared twin check covers every move before the knock."""

from collections.abc import Iterator

import numpy as np

from seatview.core import Array
from seatview.core.bits import bit, has, members, set_of
from seatview.core.contract import Finding
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy, find_policy, policy_stream
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview.games.gin_rummy.actions import KNOCK

_KNOCK_FIELDS = ("knocker", "shown", "shown_sets", "shown_runs", "laid_off", "points", "scores", "winners")


def check_knocks(game: Game, policy: Policy, seed: int, deals: int) -> Finding:
    """Play each knock three times: as it was, against another hand, and with another card face down."""
    bot, knocks = find_policy("heuristic", game), 0
    for number in range(deals):
        world, rng = World(Tables(game, 1)), policy_stream(seed, "knocks", number)
        world.tables.reset(derive(seed, "knocks", number), None)
        opening = world.copy()
        while (seat := world.to_move) is not None and not world.tables.states["deals"].item():
            action = bot.act(world.observe(seat), rng)
            if action >= KNOCK:
                knocks += 1
                for fault in _faults(opening, world, seat, action - KNOCK, rng):
                    return Finding("knocks", False, f"In deal {number}, {fault}.")
            world.step(action)
    detail = f"In {knocks} knocks nothing showed early, and the knock card and the stock stayed hidden."
    return Finding("knocks", knocks > 0, detail)


def _faults(opening: World, world: World, seat: int, card: int, rng: np.random.Generator) -> Iterator[str]:
    for viewer in (seat, 1 - seat):
        at_first, now = opening.view(viewer).to_dict(), world.view(viewer).to_dict()
        for field in _KNOCK_FIELDS:
            if now[field] != at_first[field]:
                yield f"the field {field} changes before the knock"

    redealt = world.copy()
    _redeal_hand(redealt.tables.states[0], 1 - seat, rng)
    if _seen(redealt, seat) != _seen(world, seat):
        yield "the knocker can tell the defender's hand before it knocks"
    end = _after_knock(world, card)
    if _melds(_after_knock(redealt, card), seat) != _melds(end, seat):
        yield "the knocker's melds depend on the defender's hand"

    swapped = world.copy()
    other_card = _swap_with_stock(swapped.tables.states[0], seat, card, rng)
    if _seen(_after_knock(swapped, other_card), 1 - seat) != _seen(end, 1 - seat):
        yield "the defender can tell the knock card or the stock"


def _seen(world: World, seat: int) -> tuple[object, ...]:
    obs = world.observe(seat)
    return obs["observation"].tobytes(), obs["action_mask"].tobytes(), world.rewards[seat]


def _after_knock(world: World, card: int) -> World:
    end = world.copy()
    end.tables.play(end.tables.rows, np.array([KNOCK + card]))  # its list of moves is the unaltered world's
    return end


def _melds(end: World, seat: int) -> list[set[str]]:
    view = end.view(seat)
    return [set(view.shown[0]) & set(melded) for melded in (view.shown_sets, view.shown_runs)]


def _redeal_hand(state: Array, seat: int, rng: np.random.Generator) -> None:
    known, depth = int(state["picked_up"][seat]), state["stock_count"]
    cards = rng.permutation([*state["stock"][:depth], *members(int(state["hands"][seat]) & ~known)])
    state["stock"][:depth], state["hands"][seat] = cards[:depth], known | set_of(cards[depth:])


def _swap_with_stock(state: Array, seat: int, card: int, rng: np.random.Generator) -> int:
    """Shuffle the stock, and swap its lowest card for this one of the hand unless that is a known pickup."""
    stock = state["stock"][: state["stock_count"]]
    rng.shuffle(stock)
    if has(state["picked_up"][seat], card):
        return card
    other, stock[0] = int(stock[0]), card
    state["hands"][seat] ^= bit(card) | bit(other)
    return other
