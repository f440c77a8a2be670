"""Helpers for the tests of training."""

import json

import safetensors.torch
import torch

from seatview_training import ppo, preset, train

TINY = {"steps": 512, "num_envs": 16, "rollout": 8, "minibatch": 32, "hidden": (8,), "scores": 0}

# Every option that gives a run more to remember.
EVERYTHING = TINY | {
    "steps": 1280,
    "opponents": {"self": 1, "past": 2, "heuristic": 1},
    "snapshots": 3,
    "clone": "heuristic",
    "clone_share": 0.2,
    "critic": True,
    "critic_hidden": (8,),
    "magnet": 0.1,
    "magnet_rate": 0.1,
    "average": 0.8,
}


def trained(game, out, **changes):
    return train(game, out, preset(game, **TINY | changes), progress=False)


def weights(folder, file="weights.safetensors"):
    return safetensors.torch.load_file(folder / file)


def same_weights(one, other, file="weights.safetensors"):
    first, second = weights(one, file), weights(other, file)
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


def lines(file):
    """A journal, without its times."""
    rows = map(json.loads, file.read_text().splitlines())
    return [{key: value for key, value in row.items() if key != "seconds"} for row in rows]


def description(folder):
    return json.loads((folder / "policy.json").read_text())


def interrupt_after(updates, monkeypatch):
    """Ctrl-C comes once, when the next update has already changed the weights."""
    update, calls = ppo.update, []

    def interrupted(*arguments):
        calls.append(update(*arguments))
        if len(calls) == updates + 1:
            raise KeyboardInterrupt
        return calls[-1]

    monkeypatch.setattr(ppo, "update", interrupted)
