"""`seatview train` and `seatview study`."""

import os
import sys
import time
from pathlib import Path

import seatview
from seatview._support.console import asides_to_stderr, print_json, print_report
from seatview._support.files import user_path
from seatview._support.interrupts import termination_interrupts
from seatview._support.naming import command_line, merge_options
from seatview.engine.game import Game, as_typed
from seatview.errors import InvalidInput
from seatview_baselines.arena.cluster import cluster_executor
from seatview_baselines.registry import available
from seatview_training.config.flags import read_changes, read_opponents
from seatview_training.config.presets import suited_to
from seatview_training.config.settings import layered, read_settings
from seatview_training.networks.checkpoint import DESCRIPTION, read_description
from seatview_training.ppo import train
from seatview_training.processes import is_leader
from seatview_training.run_folder.curve import CURVE
from seatview_training.run_folder.folder import stored_settings
from seatview_training.studies.study import study


def train_command(
    game: str,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    out: Path | None = None,
    resume: bool = False,
    seed: int | None = None,
    config: Path | None = None,
    opponent: tuple[str, ...] = (),
    clone: str | None = None,
    network: str | None = None,
    device: str | None = None,
    workers: int | None = None,
    set: tuple[str, ...] = (),
    json: bool = False,
) -> None:
    """Train an agent by masked PPO. Flags override the TOML file, and that the game's preset.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        minutes: Stop after this long. With no budget of either kind, after 2 minutes.
        steps: Stop after this many moves. With this budget alone, a seed repeats a run on the cpu.
        out: A new folder for the run. By default, one under runs/.
        resume: Go on with the run in that folder, from its last checkpoint and with its settings.
        seed: Decides the deals, the first weights and the sampled moves. By default, 0.
        config: A TOML file of settings, such as a run's settings.toml.
        opponent: self, past or a policy. For a mix: --opponent self=3 --opponent heuristic=1.
        clone: A policy to imitate at the start, a file from `seatview collect`, or none.
        network: mlp, moves, gru, or module:attribute for your own.
        device: cpu or cuda.
        workers: Threads for the games and the network. More than one pay only on idle cores.
        set: Any other setting, as in --set entropy=0.05 --set "hidden=(512,256)".
        json: Print JSON.
    """
    with asides_to_stderr():
        loaded = seatview.load(game)
        opponents = read_opponents(opponent, loaded) or None
    if resume and out is None:
        raise InvalidInput("--resume needs --out, the folder of the run.")
    folder = user_path(out or Path("runs", f"{loaded.name}-{time.strftime('%Y%m%d-%H%M%S')}"))
    flags = {"minutes": minutes, "steps": steps, "seed": seed, "threads": workers, "device": device}
    given = flags | {"opponents": opponents, "clone": clone, "network": network}
    changes = (
        read_settings(config) if config else {},
        merge_options([pair for pair in given.items() if pair[1] is not None], *map(read_changes, set)),
    )
    settings = stored_settings(folder, *changes) if resume else layered(suited_to(loaded), *changes)
    try:
        with asides_to_stderr(), termination_interrupts():
            train(loaded, folder, settings, resume=resume)
    except KeyboardInterrupt:
        if (folder / DESCRIPTION).exists() and is_leader():
            again = command_line(["seatview", "train", as_typed(loaded), "--out", str(folder), "--resume"])
            print(f"The agent so far is saved in {folder}. To go on: {again}", file=sys.stderr)
        raise
    if is_leader():
        _report(loaded, folder, json)


def study_command(
    file: Path,
    *,
    out: Path | None = None,
    workers: int = 1,
    cluster: str | None = None,
    steps: int | None = None,
    trust: bool = False,
    json: bool = False,
) -> int:
    """Train variants over games and seeds, for a table and a figure. The exit status is 1 if a run failed.

    Args:
        file: The study, in TOML.
        out: A folder for the runs and the reports. By default runs/ and the file's name. The same command
            resumes.
        workers: How many runs train at once, each in a process of its own.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to train on its workers.
        steps: A budget for every run in place of the file's, to try a study out.
        trust: Let the file name code to run, such as a module:attribute.
        json: Print JSON.
    """
    folder = user_path(out or Path("runs", file.stem))
    try:
        with asides_to_stderr(), termination_interrupts(), cluster_executor(cluster, workers) as executor:
            result = study(file, folder, workers=workers, executor=executor, steps=steps, trust=trust)
    except KeyboardInterrupt:
        if (folder / "runs").exists():
            print(f"The runs so far are saved in {folder}. The same command goes on.", file=sys.stderr)
        raise
    print_report(result, json)
    print(f"The reports are in {folder}. Open {folder / 'figure.png'}.", file=sys.stderr)
    return 1 if result.failures else 0


def _report(game: Game, folder: Path, json: bool) -> None:
    description = read_description(folder)
    if json:
        print_json({"out": str(folder), **description})
        return
    summary = (
        "Trained for {steps:,} steps, in {episodes:,} games and {seconds:.1f} s, not counting the compiling."
    )
    print(summary.format(**description["training"]))
    policy = os.path.join(os.curdir, folder) if len(folder.parts) == 1 else str(folder)  # no baseline's name
    if source := description["network"].get("source"):
        policy += f"(network={source})"
    opponent = "heuristic" if "heuristic" in available(game) else "random"
    print(f"Score it:  {command_line(['seatview', 'eval', as_typed(game), policy, opponent])}")
    print(f"Its curve: {folder / CURVE}")
    print(f"Its log:   {command_line(['tensorboard', '--logdir', str(folder)])}")
