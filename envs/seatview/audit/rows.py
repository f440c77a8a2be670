"""A policy's move in one game of a batch must not depend on the other games."""

from itertools import count, islice

import numpy as np

from seatview.audit.records import Dealer
from seatview.core.contract import Finding
from seatview.core.policy import Player, Policy, policy_stream
from seatview.core.record import Array
from seatview.core.rng import derive
from seatview.errors import InvalidInput

_ROWS = 32
_TRIALS = 8


def check_rows(dealer: Dealer, policy: Policy) -> Finding:
    if not hasattr(policy, "act_batch") or hasattr(policy, "reset"):
        return Finding("batch rows", True, "The policy is only ever shown one game at a time.")
    env, rng = dealer.env, np.random.default_rng(derive(dealer.seed, "rows"))
    turns = (
        env.observe(env.agent_selection) for n in count() for action in dealer.walk(n) if action is not None
    )
    try:
        pool = list(islice(turns, 20 * _ROWS))
    except InvalidInput as error:
        return Finding("batch rows", False, f"No positions could be played out: {error}")

    def moves(picks: Array, trial: int) -> Array:
        obs = {key: np.stack([pool[pick][key] for pick in picks]) for key in pool[0]}
        stream = policy_stream(dealer.seed, "rows", trial)
        return Player(policy, dealer.game).choose_for(obs, np.arange(_ROWS), 0, stream)

    compared = 0
    for trial in range(_TRIALS):
        picks, others = rng.integers(len(pool), size=(2, _ROWS))
        kept = rng.random(_ROWS) < 0.5
        compared += kept.sum()
        if (moves(picks, trial) != moves(np.where(kept, picks, others), trial))[kept].any():
            advice = "Rows must not be mixed, and each must use the same amount of randomness."
            return Finding("batch rows", False, f"A row's move changed when only other rows did. {advice}")
    return Finding("batch rows", True, f"{compared} moves stayed the same when the other rows were replaced.")
