"""Writes the folder `stored` by running the release, commit 8283cac. Nothing else may write it.

git worktree add ../release 8283cac
python -m tests.release.regenerate ../release
"""

import io
import json
import os
import pickle
import shutil
import sys
import tempfile
from contextlib import chdir, redirect_stdout, suppress
from pathlib import Path
from unittest import mock

if __name__ == "__main__":
    RELEASE = Path(sys.argv[1]).resolve()
    sys.path[:0] = [str(RELEASE / folder) for folder in ("envs", "baselines", "training")]

import numpy as np

import seatview
import seatview_baselines as baselines
from seatview import cli
from seatview_training import ppo, preset, train
from tests.release import api, program, samples

TINY = {"num_envs": 4, "rollout": 8, "minibatch": 32, "hidden": (2,), "bfloat16": False}


def write(name, entries):
    """As JSON, an entry to a line."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    Path(name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def flags(command):
    with redirect_stdout(io.StringIO()) as out, mock.patch.dict(os.environ, COLUMNS="500"):
        cli.main([command, "--help"])
    return api.flags_in(out.getvalue())


def write_checkpoints():
    """One for each game's own features. The high rate takes each far from even play."""
    changes = TINY | {"steps": 128, "network": "moves", "move_hidden": (4,), "learning_rate": 0.1}
    for game in program.GAMES:
        train(game, game, preset(game, **changes, clone=None, critic=False, scores=0), progress=False)
        Path("checkpoints", game).mkdir(parents=True)
        for name in ("policy.json", "weights.safetensors"):
            shutil.move(Path(game, name), Path("checkpoints", game))
        shutil.rmtree(game)
    write(
        "checkpoints.json",
        {game: samples.opinions(Path("checkpoints", game), game) for game in program.GAMES},
    )


def write_run():
    """Cut short by Ctrl-C in its fourth update."""
    changes = {"steps": 192, "network": "mlp", "opponents": {"self": 1, "past": 1, "random": 1}, "seed": 5}
    settings = preset(samples.RUN_GAME, **TINY | changes, scores=2, score_deals=4)
    updates = iter([ppo.update] * 3 + [mock.Mock(side_effect=KeyboardInterrupt)])
    with mock.patch.object(ppo, "update", lambda *args: next(updates)(*args)), suppress(KeyboardInterrupt):
        train(samples.RUN_GAME, "run", settings, progress=False)
    shutil.rmtree("run/tensorboard")  # the trainer reads none of these
    for name in (".lock", "learning_curve.png"):
        Path("run", name).unlink(missing_ok=True)


def write_replays():
    """Each game from a seed, and a fixed position, a forfeit, a match and an unfinished game."""
    Path("replays").mkdir()
    starts = {game: (game, None, 400) for game in program.GAMES}
    starts["position"] = "dominoes(draw=True)", {"hands": ["6-6 0-1", "5-6"], "first": 1}, 400
    starts["match"] = "liars_dice(dice=2, seats=3, match=True)", None, 400
    starts["unfinished"], starts["forfeit"] = ("hokm", None, 5), ("goofspiel", None, 3)
    starts["contract_rummy"] = "contract_rummy", None, 60
    starts["battleship"] = "battleship(size=5, ships=(3, 2))", None, 400
    for name, (game, position, moves) in starts.items():
        env, rng = seatview.env(game, on_illegal="forfeit"), np.random.default_rng(0)
        env.reset(seed=11, options=position)
        for _ in range(moves):
            if not env.terminations[env.agent_selection]:
                env.step(baselines.load("heuristic", env.game).act(env.last()[0], rng))
        if name == "forfeit":
            env.step(0)
        env.replay().save(f"replays/{name}.json")
    write("replays.json", {name: samples.last_sight(Path(f"replays/{name}.json")) for name in starts})


def write_pickles():
    Path("pickles").mkdir()
    for name, (make, _) in samples.PICKLED.items():
        Path("pickles", f"{name}.pickle").write_bytes(pickle.dumps(make()))
    write("pickles.json", {name: use(make()) for name, (make, use) in samples.PICKLED.items()})


def main():
    assert Path(seatview.__file__).is_relative_to(RELEASE), f"{RELEASE} holds no checkout of seatview."
    with tempfile.TemporaryDirectory() as draft:
        with chdir(draft):
            write("api.json", api.snapshot())
            write("commands.json", {command: flags(command) for command in cli.COMMANDS})
            write("program.json", {name: part() for name, part in program.PARTS.items()})
            samples.league("tournament")
            Path("tournament", "results.html").unlink()  # it is written anew, and never read
            for writer in (write_checkpoints, write_run, write_replays, write_pickles):
                writer()
        shutil.rmtree(samples.STORED, ignore_errors=True)
        shutil.copytree(draft, samples.STORED)


if __name__ == "__main__":
    main()
