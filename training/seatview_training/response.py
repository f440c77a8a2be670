"""A lower bound on exploitability: train a response against the frozen policy, and score it afresh."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from tempfile import TemporaryDirectory
from typing import Any

from seatview._support.console import progress_bar
from seatview._support.files import user_path
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.arena.duplicate import check_effort
from seatview_baselines.exploit.results import LowerBound
from seatview_baselines.exploit.scoring import score_response
from seatview_training.config.presets import suited_to
from seatview_training.config.settings import RESPONSE_ENTROPY, layered, read_settings
from seatview_training.networks.checkpoint import read_description
from seatview_training.ppo import train


def lower_bound(
    game: Game,
    policy: Policy,
    budget: Mapping[str, Any],
    out: str | os.PathLike[str] | None,
    changes: Mapping[str, Any] | str | os.PathLike[str] | None,
    deals: int,
    seed: int,
    workers: int,
    progress: bool,
) -> LowerBound:
    """The work of `seatview_baselines.exploitability` when it has a budget."""
    check_effort(deals, workers)  # before the training, not after it
    settings = layered(
        _suited_to_a_response(game),
        {"scores": 0} if out is None else {},
        read_settings(changes) if isinstance(changes, str | os.PathLike) else changes or {},
        {**budget, "seed": seed, "opponents": policy, "score_against": policy, "greedy": True},
    )
    with TemporaryDirectory(prefix="seatview-") if out is None else nullcontext(out) as folder:
        response = train(game, folder, settings, progress=progress)
        steps = read_description(user_path(folder))["training"]["steps"]
    with progress_bar("Scoring the response", progress) as report:
        scores = score_response(game, response, policy, deals, seed, workers, report)
    kept = None if out is None else str(out)
    return LowerBound(**LowerBound.heading(game, policy), **scores, steps=steps, seed=seed, out=kept)


def _suited_to_a_response(game: Game) -> dict[str, Any]:
    """A preset may hold an agent near a mixed equilibrium, but a best response need not mix at all."""
    settings = {
        **suited_to(game),
        "entropy_end": 0.0,
        "magnet": 0.0,
        "league": 0.0,
        "average": 0.0,
        "reward": None,
    }
    is_warm = layered(settings).clone is not None  # a large bonus would undo the warm start
    return settings if is_warm else settings | {"entropy": RESPONSE_ENTROPY}
