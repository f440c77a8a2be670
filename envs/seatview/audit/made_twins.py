"""Twins for a game that has none: two worlds that a seat's view does not tell apart.

They cannot vouch for the view, since it chooses them. They do for all else that reaches the seat.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from seatview.audit.members import own_members
from seatview.audit.records import Dealer
from seatview.audit.report import Outcome, Unchecked
from seatview.audit.swaps import Swaps
from seatview.audit.witness import MOVE, RESTLESS, telltale, ways_to_ask, witness
from seatview.core import Finding
from seatview.core.rng import derive
from seatview.engine.policy import Policy, policy_stream
from seatview.engine.world import World, world_at
from seatview.errors import InvalidInput

_MOST_MOVES = 6
_TRIES = 4  # for each pair that is wanted


class Twins(NamedTuple):
    seat: int
    worlds: tuple[World, World]
    actions: list[int]
    """They are legal in both, and the seat's view stays the same in both."""


Meeting = Callable[[Twins, World], list[dict[str, Any]]]


def check_made_twins(dealer: Dealer, policy: Policy, pairs: int) -> Outcome:
    def meet(twins: Twins, world: World) -> list[dict[str, Any]]:
        players = ways_to_ask(dealer, policy)
        return [
            witness(dealer, players, twins.seat, policy_stream(dealer.seed, "twin", step))
            for step in _replay(dealer, twins, world)
        ]

    return _check("twins", dealer, pairs, meet)


def check_made_pictures(dealer: Dealer, pairs: int) -> Outcome:
    """The dealer's environment renders `rgb_array`."""

    def meet(twins: Twins, world: World) -> list[dict[str, Any]]:
        env, agent = dealer.env, dealer.env.possible_agents[twins.seat]
        for step in _replay(dealer, twins, world):
            if not step:  # drawing code keeps caches, in which nothing revealed may linger
                env.render(agent, reveal=True)
        return [{"picture": np.array(env.render(agent)).tobytes()}]

    return _check("pictures", dealer, pairs, meet)


def _check(check: str, dealer: Dealer, pairs: int, meet: Meeting) -> Outcome:
    game, compared = dealer.game, 0
    source = "its sampler" if game.traits.sampler else "its declarations"
    # Swapped secrets may contradict each other, and a game with `plausible` plays without checks of bounds.
    if not game.traits.sampler and game.spec.plausible:
        return Unchecked(check, "The game has no twins, and no sampler to make some with.")
    for twins in _made(dealer, pairs, np.random.default_rng(derive(dealer.seed, check))):
        try:
            one, other = (meet(twins, world) for world in twins.worlds)
        except InvalidInput as error:
            return Finding(check, False, f"Twins made from {source} cannot be played: {error}")
        if what := next(filter(None, map(telltale, one, other)), None):
            if what == MOVE and meet(twins, twins.worlds[0]) != one:
                return Finding(check, False, RESTLESS)
            return Finding(check, False, f"A seat can tell twins made from {source} by its {what}.")
        compared += 1
    if not compared:
        return Unchecked(check, f"The game has no twins, and {source} gave none that differ.")
    return Finding(check, True, f"The seat could not tell apart any of {compared} twins made from {source}.")


def _replay(dealer: Dealer, twins: Twins, world: World) -> Iterator[int]:
    dealer.env.restore(world)
    yield 0
    for step, action in enumerate(twins.actions, 1):
        dealer.env.step(action)
        yield step


def _made(dealer: Dealer, pairs: int, rng: np.random.Generator) -> list[Twins]:
    game, found = dealer.game, list[Twins]()
    swaps, own = Swaps(game, dealer.states(pairs), rng), list(own_members(game.spec.State))
    for row in rng.choice(np.flatnonzero(~swaps.states["done"]), _TRIES * pairs).tolist():
        with suppress(InvalidInput):  # a world that contradicts itself is no twin
            seat, one = int(rng.integers(game.num_seats)), world_at(game, swaps.state(row, {}))
            if game.traits.sampler:
                view, seat = game.decode(one.observe(seat)), 0
                one, other = game.sample_world(view, rng), game.sample_world(view, rng)
            else:
                other = world_at(game, swaps.state(row, swaps.draw(row, seat)))
            here, there = one.tables.states, other.tables.states
            differ = any(member.of(here).tobytes() != member.of(there).tobytes() for member in own)
            if differ and _look_alike(one, other, seat):
                found.append(Twins(seat, (one, other), _moves(one.copy(), other.copy(), seat, rng)))
        if len(found) == pairs:
            break
    return found


def _moves(one: World, other: World, seat: int, rng: np.random.Generator) -> list[int]:
    actions: list[int] = []
    with suppress(InvalidInput):
        while len(actions) < _MOST_MOVES and (legal := set(one.legal_actions()) & set(other.legal_actions())):
            action = int(rng.choice(sorted(legal)))
            one.step(action)
            other.step(action)
            if not _look_alike(one, other, seat):
                break
            actions.append(action)
    return actions


def _look_alike(one: World, other: World, seat: int) -> bool:
    """Whether both go on, with one seat to move and one view for this seat. Impossible views raise."""
    for world in one, other:
        for viewer in range(world.game.num_seats):
            world.game.read_views(world.observe(viewer)["observation"][np.newaxis])
    return not one.done and one.to_move == other.to_move and one.view(seat) == other.view(seat)
