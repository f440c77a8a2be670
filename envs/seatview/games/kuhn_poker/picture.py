"""Kuhn poker as a picture."""

from seatview.games._heads_up.picture import painter
from seatview.games.kuhn_poker.text import WORDING

draw = painter("Kuhn poker", WORDING)
