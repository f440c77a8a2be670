"""Train an agent and score it. Copy this file and change it: `python training/train.py [OUT] [MINUTES]`.

`seatview train` runs the same loop, which is `seatview_training.ppo.train`.
"""

import sys
import time

import seatview_baselines as baselines
from seatview_training import preset, train

GAME = "dominoes"  # or with options: "dominoes(seats=4)"
OPPONENTS = ["random", "heuristic"]


def main(out: str = f"runs/mine-{time.strftime('%Y%m%d-%H%M%S')}", minutes: str = "2") -> None:
    # `seatview_training.Settings` documents every setting.
    settings = preset(GAME, minutes=float(minutes), opponents={"self": 3, "past": 1}, entropy=0.15, seed=0)
    agent = train(GAME, out, settings)
    for opponent in OPPONENTS:
        print(baselines.evaluate(GAME, agent, opponent, deals=5000, seed=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
