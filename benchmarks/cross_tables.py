"""Each game's cross-tables and exploitabilities: `python -m benchmarks.cross_tables [GAME...]`.

It measures what the game's plan lists and `benchmarks/stored/<game>.json` lacks, and stores each figure as
it comes. `--again POLICY` measures that policy's figures afresh, and `--again all` every figure.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import seatview_baselines as baselines
from benchmarks.plan import Exploit, Matchup, Plan, machine, plans
from benchmarks.strength import SEED, Timed, ms_a_move
from seatview._support.files import write_whole

STORED = Path(__file__).with_name("stored")
FORMAT = 1

Figures = dict[str, Any]


def stored(game: str) -> dict[str, Figures]:
    """By the `key` of what was measured."""
    file = STORED / f"{game}.json"
    return json.loads(file.read_bytes())["figures"] if file.exists() else {}


def key(task: Matchup | Exploit) -> str:
    if isinstance(task, Matchup):
        return f"{task.game}: {task.policy} v {task.opponent}, {task.deals} deals"
    return f"{task.game}: exploit {task.policy}, {json.dumps(dict(task.method), sort_keys=True)}"


def contest(matchup: Matchup) -> Figures:
    game, pair = matchup.game, (matchup.policy, matchup.opponent)
    baselines.evaluate(game, *pair, deals=1)  # compiles
    policy, opponent = (Timed(baselines.load(name, game)) for name in pair)
    result = baselines.evaluate(game, policy, opponent, matchup.deals, SEED, workers=1)
    times = {"ms_a_move": policy.calls, "opponent_ms_a_move": opponent.calls}
    names = ["points", "points_ci"]
    if isinstance(result, baselines.CooperativeResult):
        names += ["perfect_share", "lost_share"]
    else:
        names += ["win_share", "win_share_ci", "par"]
    return {name: getattr(result, name) for name in names} | {
        name: float(ms_a_move(calls)) for name, calls in times.items()
    }


def exploit(task: Exploit) -> Figures:
    return baselines.exploitability(task.game, task.policy, **task.method).to_dict()


def tasks(plan: Plan) -> Iterator[tuple[str, set[str], Callable[[], Figures]]]:
    """The key of each, its policies, and what measures it."""
    for matchup in [*(each for table in plan.cross_tables for each in table.matchups()), *plan.headlines]:
        yield key(matchup), {matchup.policy, matchup.opponent}, partial(contest, matchup)
    for task in plan.exploits:
        yield key(task), {task.policy}, partial(exploit, task)


def update(game: str, plan: Plan, again: set[str]) -> None:
    """Figures that the plan no longer lists are dropped."""
    listed, known = {name: (policies, run) for name, policies, run in tasks(plan)}, stored(game)
    known = {name: known[name] for name in listed if name in known and not again & {"all", *listed[name][0]}}
    for name, (_, run) in listed.items():
        if name not in known:
            known[name] = run() | {"machine": machine()}
            print(name, json.dumps(known[name]), flush=True)
        lines = ",\n".join(
            f"{json.dumps(each)}: {json.dumps(known[each])}" for each in listed if each in known
        )
        text = f'{{"format": {FORMAT}, "seed": {SEED}, "figures": {{\n{lines}\n}}}}\n'
        write_whole(STORED / f"{game}.json", text.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--again", action="append", default=[], metavar="POLICY")
    arguments = parser.parse_args()
    STORED.mkdir(exist_ok=True)
    for name, plan in plans(arguments.games).items():
        update(name, plan, set(arguments.again))
