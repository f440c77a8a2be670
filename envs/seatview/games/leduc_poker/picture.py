"""Leduc poker as a picture."""

from seatview.drawing.heads_up import painter
from seatview.games.leduc_poker.text import WORDING

draw = painter("Leduc poker", WORDING)
