"""The `seatview` command, its catalogue of games, and play in the terminal."""

from seatview._support.moved import keep_old_names
from seatview.cli.command import main

__all__ = ["main"]

keep_old_names(__name__)
