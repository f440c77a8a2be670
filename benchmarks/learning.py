"""What the trainer and the frameworks' examples learn, for the results."""

import importlib
import tempfile
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

import seatview
import seatview_baselines as baselines
from benchmarks.plan import SEED, Experiment, Section
from seatview.engine.policy import Policy

SEEDS = 0, 1, 2

# The steps of training, and the deals or matches of each score.
VARIANTS = {
    "dominoes(match=True)": (3_000_000, 2000),
    "dominoes(seats=4)": (3_000_000, 5000),
    "dominoes(draw=True)": (3_000_000, 5000),
    "liars_dice(match=True)": (2_000_000, 2000),
    "liars_dice(seats=4, ones=perudo, match=True)": (2_000_000, 1000),
    "gin_rummy(match=True)": (3_000_000, 500),
    "hokm(match=True)": (4_000_000, 500),
    "contract_rummy(match=True)": (4_000_000, 200),
    "contract_rummy(seats=5, round=7)": (3_000_000, 300),
    "hanabi(seats=4)": (2_000_000, 500),
}
LONG_RUNS = ("liars_dice(dice=1)", 110_000_000), ("leduc_poker", 30_000_000), ("leduc_poker", 70_000_000)
PHANTOM_STEPS = 10_000_000
LEAGUE_GAME, LEAGUE_STEPS = "goofspiel(cards=4)", 4_000_000
WEAK_RUNS = (100_000, 0), (100_000, 1), (1_000_000, 2)  # steps and seed
SMALL_GAMES = "liars_dice(dice=1)", "goofspiel(cards=5)", "goofspiel(cards=5, bids=hidden)"
RESPONSE_STEPS = 4_000_000
EXAMPLES = "sb3_ppo", "single_file_ppo", "torchrl_ppo", "tianshou_dqn", "rllib_ppo"


def trained(game: str, steps: int, **changes: Any) -> tuple[Policy, float]:
    """An agent from the game's preset, and the processor seconds that it took after compiling."""
    from seatview_training import preset, train  # the frameworks' environment lacks that extra

    with tempfile.TemporaryDirectory() as out:
        train(game, f"{out}/compile", preset(game, steps=1, scores=0, **changes), progress=False)
        began = time.process_time()
        agent = train(game, f"{out}/run", preset(game, steps=steps, scores=0, **changes), progress=False)
        return agent, time.process_time() - began


def exact(game: str, policy: Policy | str) -> str:
    return f"{baselines.exploitability(game, policy).exploitability:.3f}"


def in_variants() -> Iterator[list[str]]:
    for name, (steps, deals) in VARIANTS.items():
        game, (agent, seconds) = seatview.load(name), trained(name, steps)
        result = baselines.evaluate(game, agent, "heuristic" if game.num_sides > 1 else agent, deals, SEED)
        if game.rules.reward == "points":
            figures = "{:+.2f} ({:+.2f} to {:+.2f}) points".format(result.points, *result.points_ci), ""
        else:
            share = "{:.1%} ({:.1%} to {:.1%})".format(result.win_share, *result.win_share_ci)
            figures = share, f"{1 / game.num_sides:.0%}"
        yield [f"`{name}`", f"{steps:,}", f"{seconds:.0f}", f"{deals:,}", *figures]


def long_runs() -> Iterator[list[str]]:
    for game, steps in LONG_RUNS:
        agent, seconds = trained(game, steps)
        yield [f"`{game}`", f"{steps:,}", f"{seconds / 60:.1f}", exact(game, agent)]


def in_the_phantom_games() -> Iterator[list[str]]:
    for game in "phantom_ttt", "dark_hex":
        agents = trained(game, PHANTOM_STEPS, magnet=0)[0], trained(game, PHANTOM_STEPS)[0]
        yield [f"`{game}`", *(exact(game, agent) for agent in agents)]


def with_a_league() -> Iterator[list[str]]:
    def by_seed(**changes: Any) -> str:
        agents = (trained(LEAGUE_GAME, LEAGUE_STEPS, seed=seed, **changes)[0] for seed in SEEDS)
        return ", ".join(exact(LEAGUE_GAME, agent) for agent in agents)

    for name, opponents in ("Against `heuristic`", "heuristic"), ("By self-play", "self"):
        yield [name, *(by_seed(opponents=opponents, league=league) for league in (0, 0.8))]


def with_search() -> Iterator[list[str]]:
    game = "leduc_poker"
    for steps, seed in WEAK_RUNS:
        network = trained(game, steps, seed=seed)[0]
        yield [f"{steps:,}", str(seed), exact(game, network), exact(game, baselines.Search(game, network))]


def trained_bounds() -> Iterator[list[str]]:
    for game in SMALL_GAMES:
        found = baselines.exploitability(game, "random", steps=RESPONSE_STEPS).to_dict()
        bound = "{:.3f} ({:.3f} to {:.3f})".format(found["exploitability"], *found["exploitability_ci"])
        yield [f"`{game}`", exact(game, "random"), bound]


def by_the_examples() -> Iterator[list[str]]:
    for name in EXAMPLES:
        main = importlib.import_module(f"examples.{name}").main
        results, times = [], []
        for seed in SEEDS:
            began = time.process_time()
            results.append(main(seed=seed))
            times.append(time.process_time() - began)
        shares = ["{:.1%} ({:.1%} to {:.1%})".format(r.win_share, *r.win_share_ci) for r in results]
        yield [f"`{name}`", results[0].game, *shares, f"{median(times):.0f}"]


TRAINING = Section(
    experiments=[
        Experiment(
            "Matches and variants",
            "One short run of each preset with seed 0, scored against `heuristic`, or in Hanabi in "
            "self-play. The presets for gin, contract rummy and liar's dice begin by cloning `heuristic`, "
            "and that for liar's dice also meets it in one episode of 16.",
            ("Game", "Steps", "Processor seconds", "Deals", "Result", "Par"),
            in_variants,
        ),
        Experiment(
            "Exploitability after long runs",
            "One run of the preset with seed 0. That seed also served to choose the presets.",
            ("Game", "Steps", "Processor minutes", "Exact exploitability"),
            long_runs,
        ),
        Experiment(
            "PPO and mirror descent in the phantom games",
            f"Exact exploitability for seed 0 after {PHANTOM_STEPS:,} steps, the budget of the "
            "IIG-RL-Benchmark (arXiv 2502.08938). The network has two layers of 128. PPO is the preset "
            "with `magnet=0`, and is not tuned apart.",
            ("Game", "PPO", "Magnetic mirror descent"),
            in_the_phantom_games,
        ),
        Experiment(
            "What a league gains",
            f"Exact exploitability in `{LEAGUE_GAME}` after {LEAGUE_STEPS:,} steps, for seeds 0, 1 and 2.",
            ("Trained", "Alone", "With `league=0.8`"),
            with_a_league,
        ),
        Experiment(
            "Search on top of a weak network",
            "Exact exploitability in chips, after a brief run of Leduc poker's preset. The search has that "
            "game's defaults.",
            ("Steps of training", "Seed", "The network", "With `search`"),
            with_search,
        ),
        Experiment(
            "How tight a trained bound is",
            f"The exploitability of `random`, and what a response wins after {RESPONSE_STEPS:,} steps.",
            ("Game", "Exact", "Lower bound"),
            trained_bounds,
        ),
    ]
)

FRAMEWORKS = Section(
    experiments=[
        Experiment(
            "What the examples learn",
            "Each [example](frameworks.md) with its defaults, against `random` over 2,000 deals. Those in "
            "dominoes train for 200,000 steps and the others for 10,000. Seconds are the median for "
            "training and scoring. The settings are not tuned, so this does not rank the frameworks.",
            ("Example", "Game", *(f"Seed {seed}" for seed in SEEDS), "Seconds"),
            by_the_examples,
        )
    ]
)
