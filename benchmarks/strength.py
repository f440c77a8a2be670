"""Measure what docs/results.md shows: `python -m benchmarks.strength [SECTION...]`.

A section is a game, `training` or `frameworks`. It measures what the section lists and
`benchmarks/stored/<section>.json` lacks, and stores each figure as it comes. `--again POLICY` measures that
policy's contests and exploitabilities afresh, `--again TITLE` that experiment, and `--again all` everything.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import seatview_baselines as baselines
from benchmarks.learning import FRAMEWORKS, TRAINING
from benchmarks.plan import SEED, Experiment, Exploit, Matchup, Section, machine, plans
from seatview._support.files import write_whole
from seatview.core import Array
from seatview.engine.policy import Policy
from seatview.engine.tables import Observation

STORED = Path(__file__).with_name("stored")
FORMAT = 1
LEARNING = {"training": TRAINING, "frameworks": FRAMEWORKS}

Figures = dict[str, Any]


def sections(names: Sequence[str]) -> dict[str, Section]:
    """These sections, or all."""
    games = [name for name in names if name not in LEARNING]
    learning = {name: section for name, section in LEARNING.items() if name in names or not names}
    return {**(plans(games) if games or not names else {}), **learning}


def stored(section: str) -> dict[str, Figures]:
    """By the `key` of what was measured."""
    file = STORED / f"{section}.json"
    return json.loads(file.read_bytes())["figures"] if file.exists() else {}


def key(task: Matchup | Exploit | Experiment) -> str:
    if isinstance(task, Matchup):
        return f"{task.game}: {task.policy} v {task.opponent}, {task.deals} deals"
    if isinstance(task, Exploit):
        return f"{task.game}: exploit {task.policy}, {json.dumps(dict(task.method), sort_keys=True)}"
    return task.title


class Timed:
    """Counts the processor time of a policy's moves, the forced ones included.

    It is the time of the whole process, since a slow bot thinks on another thread. So use one worker.
    """

    thread_safe = True

    def __init__(self, policy: Policy) -> None:
        self.act = policy.act
        self._act_batch = policy.act_batch  # type: ignore[attr-defined]
        self.seconds, self.moves = 0.0, 0

    def act_batch(self, obs: Observation, rng: np.random.Generator) -> Array:
        began = time.process_time()
        actions = self._act_batch(obs, rng)
        self.seconds += time.process_time() - began
        self.moves += len(actions)
        return actions

    @property
    def ms_a_move(self) -> float:
        return float(f"{1000 * self.seconds / self.moves:.2g}")


def contest(matchup: Matchup) -> Figures:
    game, pair = matchup.game, (matchup.policy, matchup.opponent)
    baselines.evaluate(game, *pair, deals=1)  # compiles
    policy, opponent = (Timed(baselines.load(name, game)) for name in pair)
    result = baselines.evaluate(game, policy, opponent, matchup.deals, SEED, workers=1)
    names = ["points", "points_ci"]
    if isinstance(result, baselines.CooperativeResult):
        names += ["perfect_share", "lost_share"]
    else:
        names += ["win_share", "win_share_ci", "par"]
    times = {"ms_a_move": policy.ms_a_move, "opponent_ms_a_move": opponent.ms_a_move}
    return {name: getattr(result, name) for name in names} | times


def exploit(task: Exploit) -> Figures:
    return baselines.exploitability(task.game, task.policy, **task.method).to_dict()


def experiment(task: Experiment) -> Figures:
    return {"rows": [list(row) for row in task.rows()]}


def tasks(section: Section) -> Iterator[tuple[str, set[str], Callable[[], Figures]]]:
    """The key of each, the names by which `--again` asks for it, and what measures it."""
    for matchup in section.matchups():
        yield key(matchup), {matchup.policy, matchup.opponent}, partial(contest, matchup)
    for task in section.exploits:
        yield key(task), {task.policy}, partial(exploit, task)
    for table in section.experiments:
        yield key(table), {table.title}, partial(experiment, table)


def update(name: str, section: Section, again: set[str]) -> None:
    """Figures that the section no longer lists are dropped."""
    listed, known = {task: (names, run) for task, names, run in tasks(section)}, stored(name)
    known = {task: known[task] for task in listed if task in known and not again & {"all", *listed[task][0]}}
    for task, (_, run) in listed.items():
        if task not in known:
            known[task] = run() | {"machine": machine()}
            print(task, json.dumps(known[task]), flush=True)
        lines = ",\n".join(
            f"{json.dumps(each)}: {json.dumps(known[each])}" for each in listed if each in known
        )
        text = f'{{"format": {FORMAT}, "seed": {SEED}, "figures": {{\n{lines}\n}}}}\n'
        write_whole(STORED / f"{name}.json", text.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.strength", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION")
    parser.add_argument("--again", action="append", default=[], metavar="NAME")
    arguments = parser.parse_args()
    STORED.mkdir(exist_ok=True)
    for name, section in sections(arguments.sections).items():
        update(name, section, set(arguments.again))
