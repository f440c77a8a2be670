"""A policy's move in one game of a batch must not depend on the other games."""

from itertools import count, islice

import numpy as np

from seatview.audit.records import Dealer
from seatview.core import Array
from seatview.core.contract import Finding
from seatview.core.rng import derive
from seatview.engine.policy import Player, Policy, policy_stream
from seatview.errors import InvalidInput

_ROWS = 32
_TRIALS = 8


def check_rows(dealer: Dealer, policy: Policy) -> Finding:
    player = Player(policy, dealer.game)
    if not (player.batched or player.recurrent):
        return Finding("batch rows", True, "The policy is only ever shown one game at a time.")
    env, rng = dealer.env, np.random.default_rng(derive(dealer.seed, "rows"))
    turns = (
        env.observe(env.agent_selection) for n in count() for action in dealer.walk(n) if action is not None
    )
    try:
        pool = list(islice(turns, 20 * _ROWS))
    except InvalidInput as error:
        return Finding("batch rows", False, f"No positions could be played out: {error}")

    streams_left = set()

    def moves(picks: Array) -> Array:
        obs = {key: np.stack([pool[pick][key] for pick in picks]) for key in pool[0]}
        stream = policy_stream(dealer.seed, "rows")
        player.forget(np.arange(_ROWS))
        actions = player.choose_for(obs, np.arange(_ROWS), 0, stream)
        streams_left.add(repr(stream.bit_generator.state))
        return actions

    def changes(kept: Array) -> bool:
        picks, others = rng.integers(len(pool), size=(2, _ROWS))
        return bool((moves(picks) != moves(np.where(kept, picks, others)))[kept].any())

    later_rows_matter = [changes(np.arange(_ROWS) < _ROWS // 2) for _ in range(_TRIALS)]
    any_rows_matter = [changes(rng.random(_ROWS) < 0.5) for _ in range(_TRIALS)]
    # A policy that draws row by row, more for some than for others, shifts the later rows' luck innocently.
    draws_evenly = len(streams_left) == 1
    if any(later_rows_matter) or (draws_evenly and any(any_rows_matter)):
        return Finding("batch rows", False, "A row's move changed when only other rows did.")
    replaced = "other rows" if draws_evenly else "the later rows (its use of randomness varies by row)"
    return Finding(
        "batch rows", True, f"No move changed when {replaced} were replaced, in batches of {_ROWS}."
    )
