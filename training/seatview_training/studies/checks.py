"""All that can be known to go wrong in a study, found before its first run starts."""

from collections.abc import Iterable
from dataclasses import replace

import torch

from seatview.engine.game import Game
from seatview_training.assembly import assemble
from seatview_training.demonstrations import Demonstrations
from seatview_training.league import League
from seatview_training.networks.policy import policy_of
from seatview_training.networks.sizes import check_fits
from seatview_training.processes import Processes, join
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
            small = replace(settings, num_envs=min(settings.num_envs, 2), device="cpu", threads=1)
            learner, games = assemble(game, small, here := Processes(torch.device("cpu")))
            Demonstrations.of(learner, games)
            if settings.league:
                League(game, learner, games, here)
            Scorer(game, replace(settings, score_exploitability=False))
            if settings.score_exploitability:
                exact = {game: exact.get(game) or ExactScore(game)}  # a tree is large, so one at a time
                exact[game].check(policy_of(game, learner.actor, settings.greedy, cell.variant))
