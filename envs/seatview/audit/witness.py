"""All that reaches a seat at one moment, in a form that two moments can be compared in."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from seatview.audit.records import Dealer
from seatview.audit.sight import fields_between_observations, in_fields
from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy
from seatview.errors import IllegalAction, InvalidInput

MOVE = "policy's move"
RESTLESS = "The policy does not repeat its moves. It must draw only from the rng that it is given."


@dataclass(frozen=True)
class _Observed:
    whole: Any
    game: Game = field(compare=False)
    floats: Array = field(compare=False)


def ways_to_ask(dealer: Dealer, policy: Policy) -> list[Player]:
    """Fresh players of this policy. If it has `act_batch`, then `act` is another way in."""
    player = Player(policy, dealer.game)
    return [player, Player(policy, dealer.game, batched=False)] if player.batched else [player]


def witness(dealer: Dealer, players: list[Player], seat: int, rng: np.random.Generator) -> dict[str, Any]:
    """Everything that the environment offers this seat now."""
    env, game = dealer.env, dealer.game
    agent = env.possible_agents[seat]
    obs = env.observe(agent)
    met = {
        "turn order": env.agent_selection,
        **glance(dealer, seat),
        "history": tuple(env.history(agent)),
        "info": _frozen(env.infos[agent]),
        "reward": (env.rewards[agent], env.terminations[agent], env.truncations[agent]),
        "rendering": env.render(agent),
    }
    view = game.decode(obs)
    if game.traits.sampler:
        world = game.sample_world(view, rng)
        met["sampled world"] = world.tables.states.view(np.uint8).tobytes()
    if env.agent_selection == agent:
        met["result of last()"] = _frozen(env.last())
        met["rendering on turn"] = env.render()
        forbidden = np.flatnonzero(obs["action_mask"] == 0)
        met["error text"] = [_error_text(dealer, action) for action in [*rng.choice(forbidden, 3), -1]]
        met[MOVE] = [
            player.choose_for({key: np.array([obs[key]]) for key in obs}, np.array([0]), seat, rng).item()
            for player in players
        ]
    return met


def glance(dealer: Dealer, seat: int) -> dict[str, Any]:
    """The seat's observation and mask alone."""
    obs = dealer.env.observe(dealer.env.possible_agents[seat])
    whole = _frozen({key: value for key, value in obs.items() if key != "action_mask"})
    return {
        "observation": _Observed(whole, dealer.game, obs["observation"]),
        "mask": _frozen(obs["action_mask"]),
    }


def telltale(here: dict[str, Any], there: dict[str, Any]) -> str | None:
    """The first thing by which a seat can tell two of these apart; of an observation, with the fields."""
    what = next((what for what in here if here[what] != there.get(what)), None)
    if what and isinstance(one := here[what], _Observed) and isinstance(other := there.get(what), _Observed):
        return what + in_fields(fields_between_observations(one.game, one.floats, other.floats))
    return what


def _error_text(dealer: Dealer, action: int) -> str:
    try:
        dealer.env.step(action)
    except IllegalAction as error:
        return str(error)
    raise InvalidInput(f"The environment accepts action {action}, which its mask forbids.")


def _frozen(value: Any) -> Any:
    """A copy that compares by content, exactly."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, dict):
        return [(key, _frozen(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_frozen(item) for item in value]
    return repr(value)
