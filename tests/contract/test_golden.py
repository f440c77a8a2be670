"""A game's id freezes its rules, action ids and observation layout. These playthroughs hold it to that.

To record those of a new game or version: `python -m tests.contract.test_golden GAME`.
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np

import seatview
import seatview_baselines as baselines
from tests.table import every_variant, legal_ids

GOLDEN = Path(__file__).with_name("golden")
SEEDS = range(3)
ROOT = Path(__file__).parents[2]
UNCHECKED = """
import os, sys
del os.environ["NUMBA_BOUNDSCHECK"], os.environ["NUMBA_OPT"], os.environ["NUMBA_LOOP_VECTORIZE"]
sys.path.insert(0, sys.argv[1])
import numba
from tests.contract.test_golden import check, every_variant
assert not numba.config.BOUNDSCHECK and numba.config.OPT == 3
print(len([check(game) for game in every_variant()]))
"""


def digest(*chunks):
    return hashlib.sha256(b"".join(chunks)).hexdigest()[:16]


def playthrough(game, seed, choose):
    env, moves, seen = seatview.env(game), [], []
    env.reset(seed=seed)
    while True:
        for agent in env.possible_agents:
            obs = env.observe(agent)
            seen += [
                obs["observation"].tobytes(),
                obs["action_mask"].tobytes(),
                repr(env.rewards[agent]).encode(),
            ]
        if env.terminations[env.agent_selection]:
            return {"moves": "; ".join(moves), "rewards": list(env.rewards.values()), "seen": digest(*seen)}
        action = choose(env.last()[0], len(moves))
        moves.append(game.action_name(action))
        env.step(action)


def layout(game):
    return {
        "actions": digest("\n".join(game.action_names).encode()),
        "fields": " ".join(f"{name}:{where.stop}" for name, where in game.layout.slices.items()),
    }


def check(game):
    golden = json.loads((GOLDEN / f"{game.id}.json").read_text())[str(game)]
    assert layout(game) == golden["layout"]
    for seed, played in zip(SEEDS, golden["episodes"], strict=True):
        moves = [game.action_id(move) for move in played["moves"].split("; ")]
        assert playthrough(game, seed, lambda _, step, moves=moves: moves[step]) == played


def test_golden_playthroughs(game):
    check(game)


def test_golden_playthroughs_on_the_machine_code_that_users_run(python):
    """The other tests force bounds checks on, and the optimiser makes quite different code without them."""
    assert int(python("-c", UNCHECKED, ROOT)) == len(every_variant())


def record(name):
    golden, rng = {}, np.random.default_rng(0)
    for game in (game for game in every_variant() if game.spec is seatview.load(name).spec):
        bot = baselines.load("heuristic", game)

        def choose(obs, _, bot=bot):
            return rng.choice(legal_ids(obs)) if rng.random() < 0.15 else bot.act(obs, rng)

        golden[str(game)] = {
            "layout": layout(game),
            "episodes": [playthrough(game, seed, choose) for seed in SEEDS],
        }
    (GOLDEN / f"{seatview.load(name).id}.json").write_text(json.dumps(golden, indent=1) + "\n")


if __name__ == "__main__":
    record(sys.argv[1])
