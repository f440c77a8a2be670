"""The twin test: two deals that differ only in what a seat cannot know must be the same to that seat."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from seatview.audit.made_twins import check_made_twins
from seatview.audit.records import DEALS_OF_A_MATCH, Dealer, Opening
from seatview.audit.report import Outcome
from seatview.audit.witness import MOVE, RESTLESS, glance, telltale, ways_to_ask, witness
from seatview.core.contract import Finding, Played
from seatview.core.rng import derive
from seatview.engine.policy import Policy, policy_stream
from seatview.errors import InvalidInput

# A late twin may have nothing left to hide but the stock's order, so the second share is the lower.
MUST_DIFFER = 0.5
MUST_DIFFER_TO_OTHERS = 0.1


@dataclass
class Trace:
    """One replay: all that the seat met at each step, and for comparison what it could not see."""

    steps: list[dict[str, Any]] = field(default_factory=list)
    others_saw: list[bytes] = field(default_factory=list)
    revealed: list[str | None] = field(default_factory=list)


def check_twins(dealer: Dealer, policy: Policy, deals: int) -> Iterator[Outcome]:
    if not dealer.game.traits.twins:
        yield check_made_twins(dealer, policy, deals)
        return
    game, rng = dealer.game, np.random.default_rng(derive(dealer.seed, "twins"))
    steps = differ = differ_to_others = 0
    for number in range(deals):
        seat = int(rng.integers(game.num_seats))
        try:
            opening, whole = dealer.record(number, int(rng.integers(DEALS_OF_A_MATCH)))
            # The shorter the play, the more there is to hide.
            played = _cut(whole, int(rng.integers(len(whole.moves) + 1))) if number % 2 else whole
            real, other = _replay_both(dealer, policy, opening, played, seat, rng)
            # Where seats choose at once, a pending move may be the only secret that a seat ever has.
            idle = real.others_saw == other.others_saw and not _first_difference(real, other)
            if idle and (choices := dealer.pending_moves(opening, whole)):
                pending = choices[rng.integers(len(choices))]
                played, seat = _cut(whole, pending.step + 1), pending.next_seat
                real, other = _replay_both(dealer, policy, opening, played, seat, rng)
        except InvalidInput as error:
            yield Finding("twins", False, f"Deal {number} or its twin cannot be played: {error}")
            return
        if difference := _first_difference(real, other):
            step, what = difference
            if what == MOVE and _first_difference(
                real, _replay(dealer, policy, opening, played, seat, is_twin=False)
            ):
                detail = RESTLESS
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


def _cut(played: Played, length: int) -> Played:
    return replace(played, moves=played.moves[:length])


def _replay_both(
    dealer: Dealer, policy: Policy, opening: Opening, played: Played, seat: int, rng: np.random.Generator
) -> tuple[Trace, Trace]:
    twin = dealer.twin(played, seat, rng)
    try:
        return (
            _replay(dealer, policy, opening, played, seat, is_twin=False),
            _replay(dealer, policy, opening, twin, seat, is_twin=True),
        )
    except InvalidInput:
        # A leak can make a view implausible, which no text or policy takes. Its field can still be named.
        real = _observations(dealer, opening, played, seat, is_twin=False)
        other = _observations(dealer, opening, twin, seat, is_twin=True)
        if _first_difference(real, other):
            return real, other
        raise


def _observations(dealer: Dealer, opening: Opening, played: Played, seat: int, is_twin: bool) -> Trace:
    dealer.set_up(opening, played if is_twin else None)
    trace = Trace([glance(dealer, seat)])
    for _, move in played.moves:
        dealer.env.step(dealer.game.action_id(move))
        trace.steps.append(glance(dealer, seat))
    return trace


def _first_difference(real: Trace, other: Trace) -> tuple[int, str] | None:
    for step, (here, there) in enumerate(zip(real.steps, other.steps, strict=False)):
        if what := telltale(here, there):
            return step, what
    if len(real.steps) != len(other.steps):
        return min(len(real.steps), len(other.steps)), "length"
    return None


def _replay(
    dealer: Dealer, policy: Policy, opening: Opening, played: Played, seat: int, is_twin: bool
) -> Trace:
    env, game, trace = dealer.env, dealer.game, Trace()
    agent, players = env.possible_agents[seat], ways_to_ask(dealer, policy)
    dealer.set_up(opening, played if is_twin else None)
    trace.revealed.append(env.render(agent, reveal=True))
    for step in range(len(played.moves) + 1):
        trace.steps.append(witness(dealer, players, seat, policy_stream(dealer.seed, "twin", step)))
        others = (env.observe(other)["observation"] for other in env.possible_agents if other != agent)
        trace.others_saw.append(np.concatenate(list(others)).tobytes())
        if step < len(played.moves):
            env.step(game.action_id(played.moves[step][1]))
    trace.revealed.append(env.render(agent, reveal=True))
    return trace
