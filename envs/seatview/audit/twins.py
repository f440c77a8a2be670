"""The twin test: two deals that differ only in what a seat cannot know must be the same to that seat."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from seatview.audit.records import Dealer, Opening
from seatview.core.contract import Finding, Played
from seatview.core.policy import Player, Policy, policy_stream
from seatview.core.rng import derive
from seatview.errors import IllegalAction, InvalidInput

# A late twin may have nothing left to hide but the stock's order, so the second share is the lower.
MUST_DIFFER = 0.5
MUST_DIFFER_TO_OTHERS = 0.1

_DEALS_OF_A_MATCH = 4  # one of the first few is twinned
_MOVE = "policy's move"


@dataclass
class Trace:
    """One replay: all that the seat met at each step, and for comparison what it could not see."""

    steps: list[dict[str, Any]] = field(default_factory=list)
    others_saw: list[bytes] = field(default_factory=list)
    revealed: list[str | None] = field(default_factory=list)


def check_twins(dealer: Dealer, policy: Policy, deals: int) -> Iterator[Finding]:
    game, rng = dealer.game, np.random.default_rng(derive(dealer.seed, "twins"))
    steps = differ = differ_to_others = 0
    for number in range(deals):
        seat = int(rng.integers(game.num_seats))
        try:
            opening, played = dealer.record(number, int(rng.integers(_DEALS_OF_A_MATCH)))
            if number % 2:  # the shorter the play, the more there is to hide
                played = replace(played, moves=played.moves[: int(rng.integers(len(played.moves) + 1))])
            twin = game.spec.twin(game.rules_record, played, seat, rng)
            real = _replay(dealer, policy, opening, played, seat, is_twin=False)
            other = _replay(dealer, policy, opening, twin, seat, is_twin=True)
        except InvalidInput as error:
            yield Finding("twins", False, f"Deal {number} or its twin cannot be played: {error}")
            return
        if difference := _first_difference(real, other):
            step, what = difference
            if what == _MOVE and _first_difference(
                real, _replay(dealer, policy, opening, played, seat, is_twin=False)
            ):
                detail = (
                    "The policy does not repeat its moves. It must draw only from the rng that it is given."
                )
            else:
                detail = f"In deal {number}, after {step} moves, seat {seat} can tell the twin by its {what}."
            yield Finding("twins", False, detail)
            return
        steps += len(real.steps)
        differ += real.revealed != other.revealed or real.others_saw != other.others_saw
        differ_to_others += real.others_saw != other.others_saw
    yield Finding(
        "twins", True, f"The seat could not tell any of {deals} deals from its twin, in {steps:,} steps."
    )
    yield Finding(
        "twins differ",
        differ >= MUST_DIFFER * deals and differ_to_others >= MUST_DIFFER_TO_OTHERS * deals,
        f"{differ / deals:.0%} of twins differ (at least {MUST_DIFFER:.0%}); "
        f"{differ_to_others / deals:.0%} in what another seat sees (at least {MUST_DIFFER_TO_OTHERS:.0%}).",
    )


def _first_difference(real: Trace, other: Trace) -> tuple[int, str] | None:
    for step, (here, there) in enumerate(zip(real.steps, other.steps, strict=False)):
        for what in here:
            if here[what] != there.get(what):
                return step, what
    if len(real.steps) != len(other.steps):
        return min(len(real.steps), len(other.steps)), "length"
    return None


def _replay(
    dealer: Dealer, policy: Policy, opening: Opening, played: Played, seat: int, is_twin: bool
) -> Trace:
    env, game, trace = dealer.env, dealer.game, Trace()
    agent, players = env.possible_agents[seat], [Player(policy, game)]
    if players[0].batched:  # then `act` is another way in
        players.append(Player(policy, game, batched=False))
    dealer.set_up(opening, played if is_twin else None)
    trace.revealed.append(env.render(agent, reveal=True))
    for step in range(len(played.moves) + 1):
        trace.steps.append(_witness(dealer, players, seat, policy_stream(dealer.seed, "twin", step)))
        others = (env.observe(other)["observation"] for other in env.possible_agents if other != agent)
        trace.others_saw.append(np.concatenate(list(others)).tobytes())
        if step < len(played.moves):
            env.step(game.action_id(played.moves[step][1]))
    trace.revealed.append(env.render(agent, reveal=True))
    return trace


def _witness(dealer: Dealer, players: list[Player], seat: int, rng: np.random.Generator) -> dict[str, Any]:
    """Everything that the environment offers this seat now."""
    env, game = dealer.env, dealer.game
    agent = env.possible_agents[seat]
    obs = env.observe(agent)
    met = {
        "turn order": env.agent_selection,
        "observation": _frozen({key: value for key, value in obs.items() if key != "action_mask"}),
        "mask": _frozen(obs["action_mask"]),
        "info": _frozen(env.infos[agent]),
        "reward": (env.rewards[agent], env.terminations[agent], env.truncations[agent]),
        "rendering": env.render(agent),
    }
    world = game.sample_world(game.decode(obs), rng)
    met["sampled world"] = world.tables.privileged(world.tables.rows).tobytes()
    if env.agent_selection == agent:
        met["result of last()"] = _frozen(env.last())
        met["rendering on turn"] = env.render()
        forbidden = np.flatnonzero(obs["action_mask"] == 0)
        met["error text"] = [_error_text(dealer, action) for action in [*rng.choice(forbidden, 3), -1]]
        met[_MOVE] = [
            player.choose_for({key: np.array([obs[key]]) for key in obs}, np.array([0]), seat, rng).item()
            for player in players
        ]
    return met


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
