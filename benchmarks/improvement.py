"""How exploitable weak networks are in Leduc, and with `search`: `python -m benchmarks.improvement`."""

from tempfile import TemporaryDirectory

import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from seatview_training import preset, train

GAME = "leduc_poker"
RUNS = (100_000, 0), (100_000, 1), (1_000_000, 2)


def row(steps: int, seed: int) -> list[str]:
    with TemporaryDirectory() as run:
        train(GAME, run, preset(GAME, steps=steps, seed=seed, scores=0))
        network = baselines.load(run, GAME, greedy=False)
        policies = network, baselines.Search(GAME, network)
        figures = [f"{baselines.exploitability(GAME, each).exploitability:.3f}" for each in policies]
    return [f"{steps:,}", str(seed), *figures]


if __name__ == "__main__":
    print(machine())
    print_table(("Steps of training", "Seed", "The network", "With `search`"), (row(*run) for run in RUNS))
