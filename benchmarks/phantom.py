"""The time and memory of exact exploitability in the phantom games, for uniform play."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Collection
from pathlib import Path

import seatview
import seatview_baselines as baselines
from benchmarks.timing import Table
from seatview_baselines.exploit.results import Exact

# The information states, and the exploitability of uniform play.
REFERENCE = {
    "phantom_ttt": (5_990_669, 0.788732),
    "phantom_ttt(abrupt=True)": (23_310_269, 0.619334),
    "dark_hex": (6_072_917, 0.916402),
    "dark_hex(abrupt=True)": (27_325_277, 0.762605),
}
TOLERANCE = 1e-5
HEADER = ("Game", "Information states", "Exploitability", "Seconds", "Policy's seconds", "Peak GB")


def _peak_gigabytes() -> str:
    """Blank off Linux. `getrusage` will not do, since it counts the peak of the parent process too."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text() if status.exists() else "")
    return f"{1024 * int(found[1]) / 1e9:.1f}" if found else ""


def row(game: str) -> list[str]:
    """Seconds are processor time, split between the method and the policy as the time on the clock is."""
    began, on_the_clock = time.process_time(), time.perf_counter()
    result = baselines.exploitability(game, "random")
    seconds, elapsed = time.process_time() - began, time.perf_counter() - on_the_clock
    assert isinstance(result, Exact)
    policys = seconds * (result.policy_seconds or 0.0) / elapsed
    states, uniform = REFERENCE[result.game]
    is_off = abs(result.exploitability - uniform) > TOLERANCE
    return [
        f"`{result.game}`",
        f"{result.information_states:,}" + f" **, not {states:,}**" * (result.information_states != states),
        f"{result.exploitability:.6f}" + f" **, not {uniform}**" * is_off,
        f"{seconds - policys:.1f}",
        f"{policys:.1f}",
        _peak_gigabytes(),
    ]


def table(games: Collection[str]) -> Table:
    """Each variant runs in a process of its own, so that the peak memory is its own."""
    variants = [variant for variant in REFERENCE if seatview.load(variant).name in games]
    commands = ([sys.executable, "-m", __name__, variant] for variant in variants[:1] + variants)
    rows = [json.loads(subprocess.check_output(command)) for command in commands]
    return Table(HEADER, rows[1:])  # the first run compiles


if __name__ == "__main__":
    print(json.dumps(row(sys.argv[1])))
