"""The parts that the games' pictures share: a canvas, one palette, cards, dice, tiles and the frame."""
