"""What a game makes of observations, real and damaged."""

import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import fields
from itertools import islice
from typing import NamedTuple

import numpy as np

from seatview._compiler.bounds import with_bounds_checks
from seatview.api.aec import AECEnv
from seatview.audit.contract.playing import Breach, both_ways, close, moves, playing, require, turns
from seatview.audit.records import house_bot
from seatview.audit.sight import fields_between, in_fields
from seatview.core import WAIT, Array
from seatview.engine.drivers import Drivers
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview.engine.seat_view import SeatView
from seatview.errors import InvalidInput

DAMAGED = 600


def check_observations(game: Game, seed: int) -> None:
    """`decode` and `encode` are inverse, a view is ready for JSON, and every position has its text."""
    env = AECEnv(game, render_mode="ansi")
    for step, (agent, obs, _) in enumerate(islice(playing(env, seed, house_bot(game)), 300)):
        view, true_view = game.decode(obs), env.view(agent)
        where = f"After {step} moves, the view of {agent}"
        if view != true_view:
            fault = in_fields(fields_between(view.stored, true_view.stored))
            raise Breach(f"{where} holds what its observation does not{fault}.")
        require(np.array_equal(game.encode(view), obs["observation"]), f"{where} encodes differently again.")
        plain = view.to_dict()
        require(json.loads(json.dumps(plain)) == plain, f"{where} does not survive JSON.")
        require(env.render(reveal=True).startswith(env.render(agent)), f"{where} has two different texts.")


def check_worlds(game: Game, seed: int) -> None:
    """A sampled world shows the seat its view again, and plays on to the end."""
    game.require("sampler", "A sampled world")
    rng = np.random.default_rng(seed)
    for obs in turns(game, seed, 120, house_bot(game))[::15]:
        view = game.decode(obs)
        world = game.sample_world(view, rng)
        kept = world.copy()
        for _ in moves():
            if world.done:
                break
            require((legal := world.legal_actions()) != [WAIT], "In a sampled world the mover has no move.")
            world.step(rng.choice(legal))
            require(game.traits.cooperative or close(world.rewards.sum(), 0), "A world is not zero-sum.")
        require((world.to_move, world.legal_actions()) == (None, [WAIT]), "A finished world has moves left.")
        require(game.decode(world.observe(1)).done, "A finished world does not look finished.")
        fault = in_fields(fields_between(kept.view(0).stored, view.stored))
        require(not fault, f"A sampled world shows the seat another view{fault}.")


def damaged(game: Game, rng: np.random.Generator, count: int) -> Iterator[Array]:
    """Real observations in which a field or two come from another position, or a few values are changed."""
    real = [obs["observation"] for bot in both_ways(game) for obs in turns(game, 0, 150, bot)]
    slices = list(game.layout.slices.values())
    for _ in range(count):
        observation, donor = real[rng.integers(len(real))].copy(), real[rng.integers(len(real))]
        for _ in range(rng.integers(1, 3)):
            where = slices[rng.integers(len(slices))]
            match rng.integers(4):
                case 0:
                    observation[where] = donor[where]
                case 1:
                    observation[where] = rng.permutation(observation[where])
                case 2:
                    observation[where] = rng.integers(2)
                case 3:
                    observation[rng.integers(where.start, where.stop)] = rng.integers(2)
        yield observation


class Damage(NamedTuple):
    """Of the damaged observations: how many decoded, and how many of those had a world and a choice."""

    accepted: int
    choices: int


def check_damaged(game: Game, seed: int) -> None:
    """A damaged observation is refused, or does no harm."""
    try_damaged(game, seed, [house_bot(game)])


def try_damaged(game: Game, seed: int, bots: Sequence[Policy]) -> Damage:
    """A bot may refuse a view that decodes only if no deal fits it. So it must play wherever one does."""
    checked, rng = copy.copy(game), np.random.default_rng(seed)
    checked.drivers = Drivers(
        *(with_bounds_checks(getattr(game.drivers, each.name)) for each in fields(Drivers))
    )
    accepted = choices = 0
    for observation in damaged(game, rng, DAMAGED):
        view = None
        try:
            with suppress(InvalidInput):
                view = checked.decode(observation)
            if view is not None:
                accepted += 1
                with _late_refusal(game):
                    choices += _use(checked, view, observation, bots, rng)
        except IndexError as error:
            culprit = "a damaged observation" if view is None else f"this view: {view.to_dict()}"
            raise Breach(f"An index is out of range with {culprit}. plausible must refuse it.") from error
    return Damage(accepted, choices)


def _late_refusal(game: Game) -> AbstractContextManager[None]:
    """Without `plausible`, a game decodes any view, and its checks of bounds may refuse it later on."""
    return nullcontext() if game.spec.plausible else suppress(InvalidInput)


def _use(
    game: Game, view: SeatView, observation: Array, bots: Sequence[Policy], rng: np.random.Generator
) -> bool:
    """Put a view to every use. Return whether a world fits it and it leaves a choice."""
    with nullcontext() if game.spec.plausible else suppress(Exception):
        require(str(view), "A damaged observation has no text.")
    require(
        np.array_equal(game.encode(view), observation), "A damaged observation encodes differently again."
    )
    mask, world = np.zeros(game.num_actions, np.int8), None
    mask[view.legal_actions()] = 1
    with suppress(InvalidInput):
        world = game.sample_world(view, rng)
    for bot in bots:
        with suppress(InvalidInput) if world is None else _late_refusal(game):
            action = bot.act({"observation": observation, "action_mask": mask}, rng)
            require(mask[action], f"{bot} answers a damaged observation with an illegal action.")
    if world is None:
        return False
    with _late_refusal(game):
        for _ in range(20):
            world.step(rng.choice(world.legal_actions()))
    return bool(mask.sum() > 1)
