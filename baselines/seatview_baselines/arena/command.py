"""`seatview eval`."""

from seatview.console import asides_to_stderr, print_json
from seatview_baselines.arena.evaluation import evaluate


def eval_command(
    game: str,
    policy: str,
    opponent: str,
    *,
    deals: int = 2000,
    seed: int = 0,
    workers: int = 1,
    json: bool = False,
) -> None:
    """Score one policy against another on duplicate deals, with 95% intervals.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policy: A baseline such as "pimc(samples=50)", a checkpoint folder, or module:attribute.
        opponent: The same. It takes all the other sides.
        deals: How many deals, each played with the policy on every side.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They do not change the result.
        json: Print JSON.
    """
    with asides_to_stderr():
        result = evaluate(game, policy, opponent, deals, seed, workers=workers, progress=True)
    if json:
        print_json(result.to_dict())
    else:
        print(result)
