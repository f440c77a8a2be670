"""Baseline policies for seatview's games, and the arena that scores one policy against another."""

from seatview_baselines.arena.comparison import Comparison, compare
from seatview_baselines.arena.evaluation import Result, evaluate
from seatview_baselines.exploit.measure import exploitability
from seatview_baselines.exploit.results import Exploitability
from seatview_baselines.loading import load
from seatview_baselines.logits import from_logits
from seatview_baselines.registry import available, register
from seatview_baselines.tournaments.round_robin import tournament
from seatview_baselines.tournaments.standings import Tournament

__all__ = [
    "Comparison",
    "Exploitability",
    "Result",
    "Tournament",
    "available",
    "compare",
    "evaluate",
    "exploitability",
    "from_logits",
    "load",
    "register",
    "tournament",
]
