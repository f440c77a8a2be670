"""`seatview eval` and `seatview compare`."""

from pathlib import Path

from seatview_baselines.arena.comparison import compare
from seatview_baselines.arena.delivery import contest_command, deliver
from seatview_baselines.arena.evaluation import evaluate


def eval_command(
    game: str,
    policy: str,
    opponent: str | None = None,
    *,
    deals: int = 2000,
    seed: int = 0,
    partner: str | None = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
    workers: int = 1,
    cluster: str | None = None,
    all_in_equity: bool = False,
    replays: str | None = None,
    out: Path | None = None,
    outcomes: Path | None = None,
    json: bool = False,
) -> None:
    """Score one policy against another on duplicate deals, with 95% intervals.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policy: A baseline such as "pimc(samples=50)", a checkpoint folder, module:attribute,
            "cmd:python my_bot.py", "text(model=module:attribute)" or "mixture(heuristic=3, random=1)".
        opponent: The same. It takes all the other sides, or in a cooperative game the other seats.
        deals: How many deals, each played with the policy on every side.
        seed: Decides the deals and the policies' random streams.
        partner: It takes the other seats of the policy's side, and the policy one seat, each in turn.
        on_illegal: raise, or forfeit: a move that is illegal, late or never made loses only that game.
        timeout: The seconds that any policy has for a move.
        concurrency: How many requests to language models, or games with programs, go on at once.
        workers: Threads. They do not change the result.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        all_in_equity: Settle all-ins by equity, for an unbiased estimate with less noise.
        replays: A folder in which to save every game, for `seatview replay`.
        out: A folder that keeps the games, a model's transcripts and the result. The same command resumes.
        outcomes: Write the outcome of each game to this file, as CSV.
        json: Print JSON.
    """
    with contest_command(cluster, workers, out, outcomes) as executor:
        result = evaluate(
            game,
            policy,
            opponent,
            deals,
            seed,
            partner=partner,
            on_illegal=on_illegal,
            timeout=timeout,
            concurrency=concurrency,
            workers=workers,
            executor=executor,
            all_in_equity=all_in_equity,
            replays=replays,
            out=out,
            progress=True,
        )
    deliver(result, json, outcomes)


def compare_command(
    game: str,
    a: str,
    b: str,
    *,
    others: str | None = None,
    deals: int = 2000,
    seed: int = 0,
    partner: str | None = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
    workers: int = 1,
    cluster: str | None = None,
    all_in_equity: bool = False,
    out: Path | None = None,
    outcomes: Path | None = None,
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
        partner: It takes the other seats of A's side and of B's.
        on_illegal: raise, or forfeit: a move that is illegal, late or never made loses only that game.
        timeout: The seconds that any policy has for a move.
        concurrency: How many requests to language models, or games with programs, go on at once.
        workers: Threads. They do not change the result.
        cluster: A Dask scheduler's address, tcp://HOST:PORT, to play on its workers.
        all_in_equity: Settle all-ins by equity, for an unbiased estimate with less noise.
        out: A folder that keeps the games, a model's transcripts and the result. The same command resumes.
        outcomes: Write the outcome of each game to this file, as CSV.
        json: Print JSON.
    """
    with contest_command(cluster, workers, out, outcomes) as executor:
        result = compare(
            game,
            a,
            b,
            others,
            deals,
            seed,
            partner=partner,
            on_illegal=on_illegal,
            timeout=timeout,
            concurrency=concurrency,
            workers=workers,
            executor=executor,
            all_in_equity=all_in_equity,
            out=out,
            progress=True,
        )
    deliver(result, json, outcomes)
