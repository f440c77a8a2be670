"""A seat's history says nothing that its own observations, one after another, do not."""

from seatview.audit.records import DEALS_OF_A_MATCH, Dealer
from seatview.core.contract import Finding
from seatview.errors import InvalidInput
from seatview.replays.history import History, closing_view

CHECK = "histories"


def check_histories(dealer: Dealer, episodes: int) -> Finding:
    """Unlike a twin, this goes through showdowns and from one deal of a match to the next.

    Between two deals, the seat also has the observation with which that move would end a single deal.
    """
    env, game, lines = dealer.env, dealer.game, 0
    for number in range(episodes):
        seat, retold, closing = number % game.num_seats, History(), None
        agent = env.possible_agents[seat]
        try:
            for step, action in enumerate(dealer.walk(number)):
                view = game.decode(env.observe(agent))
                retold.see(view, closing)
                if env.history(agent) != retold.lines:
                    fault = f"the history of seat {seat} is not what its observations tell"
                    return Finding(CHECK, False, f"In episode {number}, after {step} moves, {fault}.")
                if view.deals == DEALS_OF_A_MATCH:
                    break
                if action is not None and game.rules.match:
                    closing = closing_view(env.snapshot(), action, seat)
                    closing = closing and game.decode(game.encode(closing))
        except InvalidInput as error:
            return Finding(CHECK, False, f"Episode {number} cannot be played: {error}")
        lines += len(retold.lines)
    return Finding(CHECK, True, f"All {lines:,} lines followed from the seat's observations alone.")
