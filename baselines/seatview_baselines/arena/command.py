"""`seatview eval` and `seatview compare`."""

from seatview._support.console import asides_to_stderr, print_report
from seatview_baselines.arena.cluster import cluster_executor
from seatview_baselines.arena.comparison import compare
from seatview_baselines.arena.evaluation import evaluate


def eval_command(
    game: str,
    policy: str,
    opponent: str,
    *,
    deals: int = 2000,
    seed: int = 0,
    workers: int = 1,
    cluster: str | None = None,
    all_in_equity: bool = False,
    replays: str | None = None,
    json: bool = False,
) -> None:
    """Score one policy against another on duplicate deals, with 95% intervals.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policy: A baseline such as "pimc(samples=50)", a checkpoint folder, or module:attribute.
        opponent: The same. It takes all the other sides, or in a cooperative game the other seats.
        deals: How many deals, each played with the policy on every side.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They do not change the result.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        all_in_equity: Settle all-ins by equity, for an unbiased estimate with less noise.
        replays: A folder in which to save every game, for `seatview replay`.
        json: Print JSON.
    """
    with asides_to_stderr(), cluster_executor(cluster, workers) as executor:
        result = evaluate(
            game,
            policy,
            opponent,
            deals,
            seed,
            workers=workers,
            executor=executor,
            all_in_equity=all_in_equity,
            replays=replays,
            progress=True,
        )
    print_report(result, json)


def compare_command(
    game: str,
    a: str,
    b: str,
    *,
    others: str | None = None,
    deals: int = 2000,
    seed: int = 0,
    workers: int = 1,
    cluster: str | None = None,
    all_in_equity: bool = False,
    json: bool = False,
) -> None:
    """Seat two versions of a bot at one table, and report the paired difference between them.

    Args:
        game: A name, with options if you like: "dominoes(match=True)".
        a: The changed bot, such as "classic_pimc(memory=True)".
        b: The bot that it is measured against.
        others: Who fills the remaining sides. By default B does, but in a cooperative game each plays
            with copies of itself.
        deals: How many deals or matches, each played under every seating.
        seed: Decides the deals and the policies' random streams.
        workers: Threads. They do not change the result.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        all_in_equity: Settle all-ins by equity, for an unbiased estimate with less noise.
        json: Print JSON.
    """
    with asides_to_stderr(), cluster_executor(cluster, workers) as executor:
        result = compare(
            game,
            a,
            b,
            others,
            deals,
            seed,
            workers=workers,
            executor=executor,
            all_in_equity=all_in_equity,
            progress=True,
        )
    print_report(result, json)
