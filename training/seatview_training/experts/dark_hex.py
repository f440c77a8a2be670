"""The expert of dark hex."""

from pathlib import Path

from seatview_training.experts._phantom import make_tables


def make(folder: Path, effort: float) -> None:
    make_tables("dark_hex", folder, effort)
