"""The `expert` of dominoes: for each variant, a network for the win and another for points."""

from pathlib import Path

from seatview.core import kernel
from seatview.core.base import POINTS
from seatview.engine.game import Game
from seatview.games.dominoes.rules import step
from seatview.games.dominoes.tiles import NUMBERS, TILES
from seatview.games.dominoes.view import View
from seatview_baselines.bot import Expert
from seatview_baselines.experts.lines import LineRules
from seatview_baselines.experts.objectives import ByObjective

LINES = LineRules(step, most_moves=2 * NUMBERS, most_decisions=TILES)
NEARLY_THERE = 10  # points short of the target, which one ordinary win makes up


@kernel
def points_matter(view: View) -> bool:
    """Once a side may reach the target with any win, who wins the deal counts for more than by how much."""
    is_early = max(view.scores[0], view.scores[1]) + NEARLY_THERE < view.rules.target
    return view.rules.reward == POINTS or (view.rules.match and is_early)


def variant_of(game: Game) -> str:
    """The name of the folder with its networks."""
    return "draw" if game.rules.draw else "teams" if game.num_seats > 2 else "block"


def _make(game: Game, folder: Path) -> ByObjective:
    return ByObjective(game, folder / variant_of(game), points_matter, LINES)


EXPERT = Expert("A network from self-play that reads the others' passes, draws and choices of end.", _make)
