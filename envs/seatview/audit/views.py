"""The observation is exactly the view, and a guessed world is one in which the seat would have that view."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from seatview.audit.records import STEPS_PER_EPISODE, Dealer
from seatview.audit.report import Outcome, Unchecked, for_lack_of
from seatview.audit.sight import fields_between, in_fields
from seatview.core import Array
from seatview.core.contract import Finding
from seatview.core.rng import derive
from seatview.core.schema import fields_of
from seatview.engine.game import Game
from seatview.errors import InvalidInput

SHARED_FIELDS = ("done", "deals", "scores", "points", "winners", "forfeit")


def check_fields(game: Game) -> Outcome:
    spec = game.spec
    found = [name for name in spec.View.members if name != "rules"]
    if spec.fields is not None and found != (listed := [*SHARED_FIELDS, *spec.fields]):
        odd = sorted(set(found) ^ set(listed))
        return Finding(
            "fields", False, f"The view's fields differ from the list in {', '.join(odd) or 'order'}."
        )
    if unencoded := set(found) - set(fields_of(spec.View)):
        return Finding(
            "fields", False, f"The view holds {', '.join(sorted(unencoded))}, which no observation shows."
        )
    if spec.fields is None:
        return Unchecked("fields", "The game has no list of its view's fields (fields in its spec).")
    return Finding("fields", True, f"The view has the {len(found)} listed fields and no others.")


def check_views(dealer: Dealer, episodes: int) -> Iterator[Outcome]:
    env, rng = dealer.env, np.random.default_rng(derive(dealer.seed, "worlds"))
    faults: dict[str, str] = {}
    seen = 0
    for number in range(episodes):
        try:
            for step, _ in enumerate(islice(dealer.walk(number), STEPS_PER_EPISODE)):
                for seat in range(len(env.possible_agents)):
                    seen += 1
                    for check, fault in _faults(dealer, seat, rng):
                        faults.setdefault(
                            check, f"In episode {number}, after {step} moves, seat {seat}: {fault}"
                        )
        except InvalidInput as error:
            faults.setdefault("round trip", f"Episode {number} cannot be played: {error}")
    for check, fine in (
        ("round trip", f"encode and decode were inverse on {seen:,} views."),
        ("sampled worlds", f"Each of {seen:,} worlds showed the seat its view again."),
    ):
        if check in faults:
            yield Finding(check, False, faults[check])
        elif check == "sampled worlds" and not dealer.game.traits.sampler:
            yield for_lack_of("sampler", dealer.game, check)
        elif check == "sampled worlds" and "round trip" in faults:
            yield Unchecked(check, "Worlds are sampled from views, and not all of those passed their check.")
        else:
            yield Finding(check, True, fine)


def _blank_to_fit(game: Game, observation: Array) -> str:
    """Words for the fields that may be at fault in an observation that the game refuses."""
    found = []
    for name, where in game.layout.slices.items():
        blank = observation.copy()
        blank[where] = 0
        with suppress(InvalidInput):
            game.decode(blank)
            found.append(name)
    return f" It would be one if a field were blank{in_fields(found)}." if found else ""


def _faults(dealer: Dealer, seat: int, rng: np.random.Generator) -> Iterator[tuple[str, str]]:
    env, game = dealer.env, dealer.game
    obs, true_view = env.observe(env.possible_agents[seat]), env.view(env.possible_agents[seat])
    try:
        decoded = game.decode(obs)
    except InvalidInput as error:
        yield "round trip", f"{error}{_blank_to_fit(game, obs['observation'])}"
        return
    if decoded != true_view or not np.array_equal(game.encode(true_view), obs["observation"]):
        fields = in_fields(fields_between(decoded.stored, true_view.stored))
        yield "round trip", f"the observation is not exactly the view{fields}."
    if not game.traits.sampler:
        return
    try:
        world = game.sample_world(true_view, rng)
    except InvalidInput:
        yield "sampled worlds", "the sampler finds no world."
        return
    legal = np.flatnonzero(obs["action_mask"]).tolist()
    if world.view(0) != true_view:
        fields = in_fields(fields_between(world.view(0).stored, true_view.stored))
        yield "sampled worlds", f"a world shows the seat another view{fields}."
    elif world.done != true_view.done:
        yield "sampled worlds", "a world is finished and the game is not, or the reverse."
    elif legal != [0] and (world.to_move != 0 or world.legal_actions() != legal):
        yield "sampled worlds", "a world does not offer the seat its legal moves."
    else:
        try:
            for other in range(1, game.num_seats):
                game.decode(world.observe(other))
        except InvalidInput:
            yield "sampled worlds", "a world shows another seat a view that no game could."
