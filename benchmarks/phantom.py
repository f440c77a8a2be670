"""Exact exploitability in the phantom games: `python -m benchmarks.phantom [POLICY [GAME...]]`.

Each variant runs in a process of its own, so that the peak memory is its own.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from seatview_baselines.exploit.results import Exact

# The information states, and the exploitability of uniform play.
REFERENCE = {
    "phantom_ttt": (5_990_669, 0.788732),
    "phantom_ttt(abrupt=True)": (23_310_269, 0.619334),
    "dark_hex": (6_072_917, 0.916402),
    "dark_hex(abrupt=True)": (27_325_277, 0.762605),
}
TOLERANCE = 1e-5
HEADER = ("Game", "Policy", "Information states", "Exploitability", "Seconds", "Policy's seconds", "Peak GB")


def row(policy: str, game: str) -> list[str]:
    """Seconds are processor time, split between the method and the policy as the time on the clock is."""
    began, on_the_clock = time.process_time(), time.perf_counter()
    result = baselines.exploitability(game, policy)
    seconds, elapsed = time.process_time() - began, time.perf_counter() - on_the_clock
    assert isinstance(result, Exact)
    policys = seconds * (result.policy_seconds or 0.0) / elapsed
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    states, uniform = REFERENCE[result.game]
    is_off = policy == "random" and abs(result.exploitability - uniform) > TOLERANCE
    return [
        f"`{result.game}`",
        f"`{policy}`",
        f"{result.information_states:,}" + f" **, not {states:,}**" * (result.information_states != states),
        f"{result.exploitability:.6f}" + f" **, not {uniform}**" * is_off,
        f"{seconds - policys:.1f}",
        f"{policys:.1f}",
        f"{peak / 1e9:.1f}",
    ]


if __name__ == "__main__":
    policy, *games = sys.argv[1:] or ["random"]
    print(f"{machine()}. One thread; the first row also compiles, unless the cache is warm.")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print_table(HEADER, pool.map(partial(row, policy), games or REFERENCE))
