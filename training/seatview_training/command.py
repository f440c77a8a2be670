"""`seatview train`."""

import json as json_text
import os
import shlex
import sys
import time
from pathlib import Path

import seatview
from seatview.console import print_json
from seatview.core.naming import parse_call
from seatview_training.checkpoint import DESCRIPTION
from seatview_training.ppo import train
from seatview_training.settings import preset


def train_command(
    game: str,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    out: Path | None = None,
    seed: int = 0,
    workers: int = 1,
    set: tuple[str, ...] = (),
    json: bool = False,
) -> None:
    """Train an agent by masked self-play PPO.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        minutes: Stop after this long. With no budget of either kind, after 2 minutes.
        steps: Stop after this many decisions. With this budget alone, a seed repeats a run.
        out: A new folder for the checkpoint and the TensorBoard log. By default, one under runs/.
        seed: Decides the deals, the first weights and the sampled moves.
        workers: Threads for torch. More than one pay only on idle cores.
        set: Change other settings, as in --set entropy=0.05 --set "hidden=(512,256)".
        json: Print JSON.
    """
    loaded = seatview.load(game)
    flags = {"minutes": minutes, "steps": steps, "seed": seed, "threads": workers}
    settings = preset(loaded, **(flags | parse_call(f"settings({', '.join(set)})")[1]))
    folder = (out or Path("runs", f"{loaded.name}-{time.strftime('%Y%m%d-%H%M%S')}")).expanduser()
    try:
        train(loaded, folder, settings)
    except KeyboardInterrupt:
        if (folder / DESCRIPTION).exists():
            print(f"The agent so far is saved in {folder}.", file=sys.stderr)
        raise

    description = json_text.loads((folder / DESCRIPTION).read_bytes())
    if json:
        print_json({"out": str(folder), **description})
        return
    print(
        "Trained for {steps:,} steps, in {episodes:,} games and {seconds:.0f} s.".format(
            **description["training"]
        )
    )
    path = os.path.join(os.curdir, folder) if len(folder.parts) == 1 else str(folder)  # no baseline's name
    print(f"Score it: {shlex.join(['seatview', 'eval', str(loaded), path, 'heuristic'])}")
    print(f"Its log:  {shlex.join(['tensorboard', '--logdir', str(folder)])}")
