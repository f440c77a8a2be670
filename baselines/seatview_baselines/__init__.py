"""Baseline policies for seatview's games, and the arena that scores one policy against another."""

from seatview._support.moved import keep_old_names
from seatview_baselines.arena.comparison import compare
from seatview_baselines.arena.differences import Comparison, CooperativeComparison, StakesComparison
from seatview_baselines.arena.evaluation import CooperativeResult, Result, StakesResult, evaluate
from seatview_baselines.arena.tournaments.result import CrossPlay, StakesTournament, Tournament
from seatview_baselines.arena.tournaments.round_robin import tournament
from seatview_baselines.bot import Baselines, BotSpec, Expert, Solver
from seatview_baselines.datasets.collecting import collect
from seatview_baselines.datasets.dataset import Dataset, load_dataset
from seatview_baselines.exploit.measure import exploitability
from seatview_baselines.exploit.results import Exploitability
from seatview_baselines.loading import load
from seatview_baselines.mixtures import mixture
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.logits import from_logits
from seatview_baselines.networks.presets import Preset
from seatview_baselines.outside.program import program_policy
from seatview_baselines.outside.text import text_policy
from seatview_baselines.policies import RecurrentPolicy
from seatview_baselines.registry import available, register
from seatview_baselines.search.improvement.policy import Search
from seatview_baselines.solvers.solution import Solution
from seatview_baselines.solvers.solving import solve

__all__ = [
    "Baselines",
    "BotSpec",
    "Comparison",
    "CooperativeComparison",
    "CooperativeResult",
    "CrossPlay",
    "Dataset",
    "Expert",
    "Exploitability",
    "Features",
    "Figure",
    "Preset",
    "RecurrentPolicy",
    "Result",
    "Search",
    "Solution",
    "Solver",
    "StakesComparison",
    "StakesResult",
    "StakesTournament",
    "Tournament",
    "available",
    "collect",
    "compare",
    "evaluate",
    "exploitability",
    "figures",
    "from_logits",
    "load",
    "load_dataset",
    "mixture",
    "program_policy",
    "register",
    "solve",
    "text_policy",
    "tournament",
]


keep_old_names(__name__)
