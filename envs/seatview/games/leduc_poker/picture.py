"""Leduc poker as a picture."""

from seatview.games._heads_up.picture import painter
from seatview.games.leduc_poker.text import WORDING

draw = painter("Leduc poker", WORDING)
