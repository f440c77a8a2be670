"""Seeded results that must not depend on whether kernels are compiled. Run with a name, it prints one."""

import json
import pickle
import sys
from typing import Annotated

import numpy as np

import seatview
import seatview_baselines as baselines
from seatview._compiler.memory import address_of, at_address, words
from seatview._compiler.record import Storage
from seatview.core import (
    Array,
    Large,
    Record,
    Small,
    Truth,
    array,
    bits,
    clear,
    copy,
    driver,
    kernel,
    local,
    local_array,
)
from tests.contract.test_golden import GOLDEN, digest, playthrough
from tests.table import every_bot, legal_ids

TURNS = 12
BYTES = np.array([100, -100], np.int8)


class Inner(Record):
    value: Small


class Outer(Record):
    tiny: Annotated[Array, array(np.int8, 2, 2)]
    inner: Inner
    flag: Truth
    single: Annotated[float, Storage(np.float32)]
    large: Large


@kernel
def hashed(value):
    key = np.uint64(value) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(~key >> np.uint64(3) ^ key << np.uint64(7))


@driver
def compute(records, number, out):
    record, spare, scratch = records[0], local(Outer), local_array(np.int16, 2)
    record.inner.value, record.tiny[1, 0], record.flag, record.single = number, number, number, number / 7
    scratch[0], record.large = number * 3 % 100_000, hashed(number)
    copy(spare, record)
    at_address(Inner, address_of(records[1].inner)).value = words(spare)[1]
    clear(spare.inner)
    out[0], out[1], out[2] = record.tiny[1][0] * record.tiny[1, 0], BYTES[0] - BYTES[1], scratch[0]
    out[3], out[4], out[5] = np.uint16(number), np.sign(record.tiny[1, 0]) * 1000, spare.inner.value
    out[6], out[7], out[8] = bits.bit(number), bits.first_few(number), bits.count(number)
    out[9], out[10], out[11] = bits.lowest(number), bits.highest(number), bits.without(number, 63)
    for item in bits.members(number):
        out[12] += item * bits.has(number, item + 1)
    out[13] = record.tiny[1].sum() * 300
    return record.single * record.single, record.single * 0.1, record.flag + record.flag


def arithmetic():
    """The edges at which Python's and NumPy's numbers differ from the machine's."""
    results, travelled = [], pickle.loads(pickle.dumps(compute))
    for number in 0, 1, -1, 63, 64, 127, 200, -129, 40_000, 2**40 + 77, -(2**50):
        records, out = Outer.zeros(2), np.zeros(14, np.int64)
        results.append([*travelled(records, number, out), records.tobytes().hex(), out.tolist()])
    return results


def golden(game):
    played = json.loads((GOLDEN / f"{game.id}.json").read_text())[str(game)]["episodes"][0]
    moves = [game.action_id(move) for move in played["moves"].split("; ")]
    return playthrough(game, 0, lambda _, step: moves[step]) == played


def decisions(game, bots, turns):
    """What the bots choose, and a sampled world, on each of the first turns of a random game."""
    env, rng, rows = seatview.env(game), np.random.default_rng(0), []
    env.reset(seed=1)
    while len(rows) < turns and not env.terminations[env.agent_selection]:
        obs = env.last()[0]
        world = game.sample_world(game.decode(obs), rng)
        seen = [world.observe(seat)["observation"].tobytes() for seat in range(game.num_seats)]
        rows.append([digest(*seen), *(int(bot.act(obs, rng)) for bot in bots)])
        env.step(int(rng.choice(legal_ids(obs))))
    return rows


def built_in(name):
    game = seatview.load(name)
    variants = [seatview.load(game, **options) for options in game.spec.variants]
    return {
        "golden": golden(game),
        "play": decisions(game, [baselines.load("heuristic", game)], TURNS),
        "variants": [decisions(other, [baselines.load("heuristic", other)], 3) for other in variants],
    }


def searches():
    game = seatview.load("duel")  # it has every general search
    return decisions(game, list(every_bot(game)), 4)


def batch():
    games, seen = seatview.batch("goofspiel(cards=3)", 130, seed=0, threads=2), []
    games.reset()
    for _ in range(7):
        seen += [np.asarray(part).tobytes() for part in games.step(games.random_actions())]
    return digest(*seen)


def transcript(name):
    others = {"arithmetic": arithmetic, "searches": searches, "batch": batch}
    return json.dumps(others[name]() if name in others else built_in(name))


if __name__ == "__main__":
    print(transcript(sys.argv[1]))
