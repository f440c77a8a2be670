"""A view must stay the same when the members that are kept from its seat are swapped for others.

This rests on the declarations of `core.secrets`, and on neither the game's twin nor its sampler.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.audit.face_up import dealt_by_chance
from seatview.audit.members import Member, own_members
from seatview.audit.records import Dealer
from seatview.audit.report import Outcome, Unchecked
from seatview.audit.sight import Sight, fields_between, in_fields
from seatview.audit.swaps import CHANCE_TO_COME, Swaps
from seatview.audit.witness import glance, telltale
from seatview.core import Array, Finding
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.world import world_at
from seatview.errors import InvalidInput

SECRETS, LATER_CHANCE, UNDECLARED = "secrets", "later chance", "undeclared secrets"
_GUESSES = 40  # views from which the sampler shows what it takes for secret
# The mask and the text follow from the view, so only a subclass of the environment can add a leak to them.
_RENDER_EVERY = 5


def check_secrets(dealer: Dealer, positions: int) -> Iterator[Outcome]:
    """Swap the secrets at each step of played deals, for each seat, in at least so many positions."""
    game, rng = dealer.game, np.random.default_rng(derive(dealer.seed, SECRETS))
    swaps, sight = Swaps(game, dealer.states(positions), rng), Sight(game)
    faults: dict[str, str] = {}
    compared: Counter[Member] = Counter()
    for row in range(len(swaps.states)):
        stop_if_asked()
        for seat in range(game.num_seats):
            drawn = {
                each: new for each, new in swaps.draw(row, seat).items() if _check_of(each) not in faults
            }
            rendered = (row * game.num_seats + seat) % _RENDER_EVERY == 0
            for member, what in _compare(dealer, sight, swaps, row, seat, drawn, rendered):
                compared[member] += 1
                if what:
                    faults.setdefault(_check_of(member), _fault(member, seat, what))

    if swapped := [member for member in swaps.secrets if compared[member]]:
        fine = f"No view changed in {sum(map(compared.__getitem__, swapped)):,} swaps of {_names(swapped)}."
        yield Finding(SECRETS, SECRETS not in faults, faults.get(SECRETS, fine))
    idle = [member for member in swaps.secrets if not compared[member] and swaps.ever_hides(member)]
    if idle and SECRETS not in faults:
        yield Unchecked(SECRETS, f"The deals that were played gave no other value for {_names(idle)}.")
    fine = f"None of {compared[CHANCE_TO_COME[0]]:,} views changed with the chance that is still to come."
    yield Finding(LATER_CHANCE, LATER_CHANCE not in faults, faults.get(LATER_CHANCE, fine))
    yield from _undeclared(dealer, swaps.states, rng)


def _compare(
    dealer: Dealer, sight: Sight, swaps: Swaps, row: int, seat: int, drawn: dict[Member, Any], rendered: bool
) -> Iterator[tuple[Member, str]]:
    """Each member that could be compared, and by what the seat can tell its new value, if it can."""
    real = swaps.state(row, {})
    seen = sight.view(real, seat)

    def tells(values: dict[Member, Any]) -> str | None:
        other = swaps.state(row, values)
        if seen is None or (view := sight.view(other, seat)) is None:
            return None
        if view.tobytes() != seen.tobytes():
            return f"view{in_fields(fields_between(seen, view))}"
        if rendered and not real["done"].item() and sight.is_safe(other):
            with suppress(InvalidInput):
                return telltale(_met(dealer, real, seat), _met(dealer, other, seat)) or ""
        return ""

    if (together := tells(drawn)) == "":
        yield from ((member, "") for member in drawn)
        return
    alone = {member: what for member, value in drawn.items() if (what := tells({member: value})) is not None}
    yield from alone.items()
    if together and not any(alone.values()):  # it takes several at once, so name one of those
        needed = (
            member for member in drawn if not tells({k: v for k, v in drawn.items() if k is not member})
        )
        yield next(needed, list(drawn)[-1]), together


def _met(dealer: Dealer, state: Array, seat: int) -> dict[str, Any]:
    dealer.env.restore(world_at(dealer.game, state))
    return glance(dealer, seat) | {"rendering": dealer.env.render(dealer.env.possible_agents[seat])}


def _check_of(member: Member) -> str:
    return LATER_CHANCE if member in CHANCE_TO_COME else SECRETS


def _fault(member: Member, seat: int, what: str) -> str:
    if member in CHANCE_TO_COME:
        return f"The {what} of seat {seat} depends on state.{member.name}, which decides the draws to come."
    return f"The {what} of seat {seat} depends on a part of state.{member.name} that is kept from that seat."


def _names(members: list[Member]) -> str:
    return ", ".join(member.name for member in members)


def _undeclared(dealer: Dealer, states: Array, rng: np.random.Generator) -> Iterator[Unchecked]:
    game = dealer.game
    own = list(own_members(game.spec.State))
    suspects = {member.name for member, _ in dealt_by_chance(game, dealer.fresh_deals())}
    if game.traits.sampler:
        for row in rng.integers(len(states), size=_GUESSES):
            with suppress(InvalidInput):  # "round trip" and "sampled worlds" report it
                seen = world_at(game, states[row : row + 1]).observe(int(rng.integers(game.num_seats)))
                suspects |= _guessed(game, own, seen, rng)
    advice = "Private(), Hidden() or Public()"
    if missing := [member for member in own if member.name in suspects and not member.is_declared]:
        cause = "Chance or the sampler decides"
        yield Unchecked(UNDECLARED, f"{cause} {_names(missing)}, which the State does not declare {advice}.")
    elif not any(member.is_declared for member in own):
        yield Unchecked(UNDECLARED, f"The State declares no member {advice}.")


def _guessed(game: Game, own: list[Member], seen: Any, rng: np.random.Generator) -> set[str]:
    one, other = (game.sample_world(game.decode(seen), rng).tables.states for _ in range(2))
    return {member.name for member in own if member.of(one).tobytes() != member.of(other).tobytes()}
