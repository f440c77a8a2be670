"""`seatview make-expert`."""

import importlib
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import seatview
from seatview._support.files import user_path
from seatview._support.naming import command_line, format_call
from seatview.core.options import Real
from seatview.errors import InvalidInput
from seatview.registry import is_built_in

_EFFORT = Real(1.0, 1e-6, 1000.0, "")


def make_expert_command(game: str, *, out: Path | None = None, effort: float = 1.0) -> None:
    """Make a game's `expert` again, for all the variants that it plays, by the recipe of the shipped one.

    Args:
        game: A built-in game's name.
        out: A new folder for it. By default runs/experts/ and the game's name.
        effort: The budget, as a multiple of that of the shipped expert.
    """
    loaded, effort = seatview.load(game), _EFFORT.check("effort", effort)
    recipe = f"{__package__}.{loaded.name}"
    if not is_built_in(loaded.spec) or not find_spec(recipe):
        raise InvalidInput(f"{loaded.name} has no expert that is made from a recipe.")
    folder = user_path(out or Path("runs", "experts", loaded.name))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInput(f"{folder} is in use. Give --out a new or empty folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"Cannot make the folder {folder}: {error.strerror}.") from None
    began = time.process_time()
    importlib.import_module(recipe).make(folder, effort)
    print(f"Made in {(time.process_time() - began) / 60:.1f} processor minutes.", file=sys.stderr)
    policy = format_call("expert", {"folder": folder})
    print(f"Score it: {command_line(['seatview', 'eval', str(loaded), policy, 'expert'])}")
