"""The expert of liar's dice."""

from pathlib import Path

from seatview_baselines.bots.liars_dice.expert import NETWORK
from seatview_training.experts.liars_dice.books import make_books
from seatview_training.experts.liars_dice.drill import make_network


def make(folder: Path, effort: float) -> None:
    make_network(folder / NETWORK, effort)
    make_books(folder, effort)
