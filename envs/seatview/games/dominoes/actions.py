"""Action ids: wait, pass, draw, 28 openings, then each tile joined by its low half or its high half."""

import numpy as np

from seatview.games.dominoes.tiles import HIGH, LABELS, LOW, NUMBERS, TILES

PASS, DRAW, OPEN = 1, 2, 3
PLAY = OPEN + TILES

_JOINS = [(tile, end) for tile in range(TILES) for end in sorted({LOW[tile], HIGH[tile]})]

NAMES = (
    "pass",
    "draw",
    *(f"open {label}" for label in LABELS),
    *(f"play {LABELS[tile]} on {end}" for tile, end in _JOINS),
)

# By action id: the tile that it lays, and the end that it joins.
TILE_OF = np.array([0] * OPEN + list(range(TILES)) + [tile for tile, _ in _JOINS])
END_OF = np.array([0] * PLAY + [end for _, end in _JOINS])

# By end and tile: the action id.
JOIN = np.zeros((NUMBERS, TILES), np.int64)
JOIN[END_OF[PLAY:], TILE_OF[PLAY:]] = np.arange(PLAY, len(TILE_OF))
