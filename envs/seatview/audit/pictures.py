"""The twin test for `rgb_array` pictures. Drawing is slow, so it looks at a few steps of each deal."""

from dataclasses import replace

import numpy as np

from seatview.audit.made_twins import check_made_pictures
from seatview.audit.records import DEALS_OF_A_MATCH, Dealer, Opening
from seatview.audit.report import Outcome
from seatview.core import Array
from seatview.core.contract import Finding, Played
from seatview.core.rng import derive
from seatview.errors import InvalidInput

CHECK = "pictures"
_RANDOM_STEPS = 2  # besides the last


def check_pictures(dealer: Dealer, deals: int) -> Outcome:
    """The dealer's environment renders `rgb_array`."""
    game, rng = dealer.game, np.random.default_rng(derive(dealer.seed, CHECK))
    if not game.traits.twins:
        return check_made_pictures(dealer, deals)
    compared = 0
    for number in range(deals):
        try:
            opening, played = dealer.record(number, int(rng.integers(DEALS_OF_A_MATCH)))
            seat, length = int(rng.integers(game.num_seats)), len(played.moves)
            if number % 2 and (choices := dealer.pending_moves(opening, played)):
                pending = choices[rng.integers(len(choices))]
                seat, length = pending.next_seat, pending.step + 1
            elif number % 2:  # the shorter the play, the more there is to hide
                length = int(rng.integers(length + 1))
            played = replace(played, moves=played.moves[:length])
            twin = dealer.twin(played, seat, rng)
            steps = {length, *rng.integers(length + 1, size=_RANDOM_STEPS).tolist()}
            real = _pictures(dealer, opening, played, seat, steps, is_twin=False)
            other = _pictures(dealer, opening, twin, seat, steps, is_twin=True)
        except InvalidInput as error:
            return Finding(CHECK, False, f"Deal {number} or its twin cannot be played: {error}")
        for step, picture in real.items():
            if step not in other or not np.array_equal(picture, other[step]):
                detail = (
                    f"In deal {number}, after {step} moves, seat {seat} can tell the twin by its picture."
                )
                return Finding(CHECK, False, detail)
        compared += len(real)
    return Finding(CHECK, True, f"{compared:,} pictures of {deals} deals were the same in their twins.")


def _pictures(
    dealer: Dealer, opening: Opening, played: Played, seat: int, steps: set[int], is_twin: bool
) -> dict[int, Array]:
    env, pictures = dealer.env, {}
    agent = env.possible_agents[seat]
    dealer.set_up(opening, played if is_twin else None)
    env.render(agent, reveal=True)  # drawing code keeps caches, in which nothing revealed may linger
    for step in range(len(played.moves) + 1):
        if step in steps:
            pictures[step] = np.array(env.render() if env.agent_selection == agent else env.render(agent))
        if step < len(played.moves):
            env.step(dealer.game.action_id(played.moves[step][1]))
    return pictures
