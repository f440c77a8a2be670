"""Kuhn poker as a picture."""

from seatview.drawing.heads_up import painter
from seatview.games.kuhn_poker.text import WORDING

draw = painter("Kuhn poker", WORDING)
