"""When seats choose at once, the move that one has chosen reaches no other until all have chosen."""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from seatview.api.batch import Batch
from seatview.audit.records import DEALS_OF_A_MATCH, Dealer, Opening, Pending
from seatview.audit.sight import fields_between_observations, in_fields
from seatview.audit.witness import telltale, ways_to_ask, witness
from seatview.core.base import WAIT
from seatview.core.contract import Finding, Played
from seatview.engine.game import Game
from seatview.engine.policy import Policy, policy_stream
from seatview.errors import InvalidInput

CHECK = "pending moves"
_UNTIL_ALL_HAVE_CHOSEN = ("observation", "mask")  # stay as they were before the move


def check_pending(dealer: Dealer, policy: Policy, deals: int) -> Finding:
    """Replay each such turn with every legal move in place of the pending one."""
    turns = moves = 0
    for number in range(deals):
        try:
            opening, played = dealer.record(number, number % DEALS_OF_A_MATCH)
            for pending in dealer.pending_moves(opening, played):
                if fault := next(_faults(dealer, policy, opening, played, pending), None):
                    return Finding(CHECK, False, f"In deal {number}, after {pending.step} moves, {fault}")
                turns, moves = turns + 1, moves + len(pending.legal)
        except InvalidInput as error:
            return Finding(CHECK, False, f"Deal {number} cannot be replayed: {error}")
    if turns:
        return Finding(CHECK, True, f"No seat could tell apart any of {moves:,} moves in {turns:,} turns.")
    if dealer.game.traits.simultaneous:
        return Finding(CHECK, False, "The game's seats choose at once, but no two had moves at one time.")
    return Finding(CHECK, True, f"No two seats chose at once in {deals} deals.")


def _faults(
    dealer: Dealer, policy: Policy, opening: Opening, played: Played, pending: Pending
) -> Iterator[str]:
    env, game = dealer.env, dealer.game
    others = [seat for seat in range(game.num_seats) if seat != pending.seat]

    def return_to_the_turn() -> None:
        dealer.set_up(opening, None)
        for _, move in played.moves[: pending.step]:
            env.step(game.action_id(move))

    def meets(seat: int) -> dict[str, Any]:
        return witness(dealer, ways_to_ask(dealer, policy), seat, policy_stream(dealer.seed, "pending"))

    return_to_the_turn()
    before = {seat: meets(seat) for seat in others}
    after: dict[int, dict[str, Any]] = {}
    for action in pending.legal:
        return_to_the_turn()
        env.step(action)
        for seat in others:
            met = meets(seat)
            if what := telltale(after.setdefault(seat, met), met):
                yield f"seat {seat} can tell the pending move of seat {pending.seat} by its {what}."
    for seat in others:
        if what := telltale({what: before[seat][what] for what in _UNTIL_ALL_HAVE_CHOSEN}, after[seat]):
            yield f"the {what} of seat {seat} changes before all have chosen."

    if game.traits.sampler:
        view = env.view(env.possible_agents[pending.next_seat])
        world = game.sample_world(view, policy_stream(dealer.seed, "pending"))
        if world.observe((pending.seat - pending.next_seat) % game.num_seats)["action_mask"][WAIT]:
            yield f"seat {pending.seat} has already chosen in a world that seat {pending.next_seat} samples."

    so_far = [*opening.actions, *(game.action_id(move) for _, move in played.moves[: pending.step])]
    if what := _telltale_in_the_batch(game, opening.seed, so_far, pending.legal):
        yield f"seat {pending.next_seat} can tell the pending move by its {what}."


def _telltale_in_the_batch(game: Game, seed: int, so_far: list[int], actions: list[int]) -> str | None:
    """A batch of one game deals as the environment does, so the same moves lead it to the same turn."""
    batch = Batch(game, 1, seed=seed)
    batch.reset()
    for action in so_far:
        batch.step([action])
    first, *others = (copy.copy(batch).step([action])._asdict() for action in actions)
    for step in others:
        if what := next((what for what in first if np.any(step[what] != first[what])), None):
            return f"{what} in the batch" + in_fields(
                fields_between_observations(game, first["observation"][0], step["observation"][0])
            )
    return None
