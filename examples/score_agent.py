"""Score a checkpoint against the baselines of its game: `python examples/score_agent.py FOLDER [DEALS]`."""

import sys

import seatview_baselines as baselines
from seatview_training import load_policy

TOO_SLOW = {"search"}  # at 20 ms a move, 2,000 deals take many minutes


def main(folder: str, deals: str = "2000") -> None:
    agent = load_policy(folder)
    print(
        f"\n{folder} in {agent.game}, {int(deals):,} duplicate deals against each baseline, 95% intervals\n"
    )
    print(f"{'opponent':14}{'win share':26}points")
    for opponent in [name for name in baselines.available(agent.game) if name not in TOO_SLOW]:
        result = baselines.evaluate(
            agent.game, agent, opponent, int(deals), workers=2, progress=sys.stderr.isatty()
        )
        share = ""  # in a cooperative game, where the baseline is the partner
        if not agent.game.traits.cooperative:
            share = "{:.1%} ({:.1%} to {:.1%})".format(result.win_share, *result.win_share_ci)
        points = "{:+.2f} ({:+.2f} to {:+.2f})".format(result.points, *result.points_ci)
        print(f"{opponent:14}{share:26}{points}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
