"""The memory and score of a two-minute run on dominoes: `python -m benchmarks.training [SEED...]`."""

import json
import resource
import subprocess
import sys
import tempfile

import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from benchmarks.strength import SEED

OPPONENTS = ("classic_pimc", "classic_pimc(ties=per_sample)")


def row(seed: str) -> list[str]:
    with tempfile.TemporaryDirectory() as out:
        command = f"-m seatview train dominoes --minutes 2 --seed {seed} --json --out".split()
        run = json.loads(
            subprocess.run([sys.executable, *command, out], check=True, stdout=subprocess.PIPE).stdout
        )
        results = [
            baselines.evaluate("dominoes", out, opponent, 10_000, SEED, workers=2) for opponent in OPPONENTS
        ]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    shares = [
        "{:.1%} ({:.1%} to {:.1%})".format(result.win_share, *result.win_share_ci) for result in results
    ]
    return [seed, f"{run['training']['steps']:,}", f"{peak / 1e9:.2f} GB", *shares]


if __name__ == "__main__":
    print(f"{machine()}. Win shares over 10,000 deals of seed {SEED}, with 95% intervals.")
    print_table(
        ("Seed", "Steps", "Peak memory", *(f"Against `{name}`" for name in OPPONENTS)),
        map(row, sys.argv[1:] or ["0"]),
    )
