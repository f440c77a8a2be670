"""Every import that goes up, as to the baselines or the trainer. Each is by name, and made on first use."""

import pkgutil
from collections.abc import Callable
from typing import Any

COMMANDS = {
    "list": ("seatview.cli.catalogue:list_games", "List the games and their baselines."),
    "show": ("seatview.cli.catalogue:show", "Describe a game: its options, view and actions."),
    "eval": ("seatview_baselines.arena.command:eval_command", "Score one policy against another."),
    "compare": (
        "seatview_baselines.arena.command:compare_command",
        "Compare two versions of a bot at one table.",
    ),
    "tournament": (
        "seatview_baselines.arena.tournaments.command:tournament_command",
        "Play a round robin, and rate the policies.",
    ),
    "collect": (
        "seatview_baselines.datasets.command:collect_command",
        "Write play to a Parquet file, a row for each decision.",
    ),
    "exploit": (
        "seatview_baselines.exploit.command:exploit_command",
        "Measure what a best response wins against a policy.",
    ),
    "solve": (
        "seatview_baselines.solvers.command:solve_command",
        "Solve a small game by CFR, and store the policy.",
    ),
    "audit": (
        "seatview.audit.command:audit_command",
        "Check that nothing hidden leaks and the deal is fair.",
    ),
    "play": ("seatview.cli.terminal.play:play_command", "Play in the terminal, against bots or people."),
    "replay": (
        "seatview.cli.terminal.watch:replay_command",
        "Step through a saved game, or write it as a GIF.",
    ),
    "train": ("seatview_training.command:train_command", "Train an agent by self-play."),
    "study": ("seatview_training.command:study_command", "Compare ways to train, over games and seeds."),
    "make-expert": (
        "seatview_training.experts.command:make_expert_command",
        "Make a game's expert again from its recipe.",
    ),
}


def from_baselines(name: str) -> Callable[..., Any]:
    """A public function of the baselines."""
    return pkgutil.resolve_name(f"seatview_baselines:{name}")


def draw_view(view: Any) -> Any:
    """A view as a Pillow image."""
    return pkgutil.resolve_name("seatview.engine.picture:draw")(view)
