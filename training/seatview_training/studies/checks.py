"""All that can be known to go wrong in a study, found before its first run starts."""

from collections.abc import Iterable
from dataclasses import replace

import torch

from seatview.engine.game import Game
from seatview_training.learner import Learner
from seatview_training.networks.policy import NetworkPolicy
from seatview_training.networks.sizes import check_fits
from seatview_training.processes import join
from seatview_training.rollout import Rollouts
from seatview_training.run_folder.scoring import ExactScore, Scorer
from seatview_training.studies.design import Cell, blame


def check_cells(cells: Iterable[Cell], runs_here: bool) -> None:
    """Set up each as `train` would. Memory and devices are checked only if the runs are to use these."""
    exact: dict[Game, ExactScore] = {}
    for cell in cells:
        game, settings = cell.panel.game, cell.settings
        with blame(f"the variant {cell}"), torch.random.fork_rng(devices=[]):
            if runs_here:
                with join(settings.device) as processes:
                    check_fits(game, settings, processes.device)
            learner = Learner(game, replace(settings, num_envs=1, device="cpu"), torch.device("cpu"))
            Rollouts(game, learner, 0)
            Scorer(game, replace(settings, score_exploitability=False))
            if settings.score_exploitability:
                exact = {game: exact.get(game) or ExactScore(game)}  # a tree is large, so one at a time
                exact[game].check(NetworkPolicy(game, learner.actor, settings.greedy, cell.variant))
