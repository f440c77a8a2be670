"""The `seatview` command. Each subcommand is imported only when it runs."""

import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

import seatview
from seatview.errors import SeatviewError

COMMANDS = {
    "list": ("seatview.catalog:list_games", "List the games and their baselines."),
    "show": ("seatview.catalog:show", "Describe a game: its options, view and actions."),
    "eval": ("seatview_baselines.arena.command:eval_command", "Score one policy against another."),
    "compare": (
        "seatview_baselines.arena.command:compare_command",
        "Compare two versions of a bot at one table.",
    ),
    "tournament": (
        "seatview_baselines.tournaments.command:tournament_command",
        "Play a round robin, and rate the policies.",
    ),
    "exploit": (
        "seatview_baselines.exploit.command:exploit_command",
        "Measure what a best response wins against a policy.",
    ),
    "audit": (
        "seatview.audit.command:audit_command",
        "Check that nothing hidden leaks and the deal is fair.",
    ),
    "play": ("seatview.terminal.play:play_command", "Play in the terminal, against bots or people."),
    "replay": ("seatview.terminal.watch:replay_command", "Step through a saved game, or write it as a GIF."),
    "train": ("seatview_training.command:train_command", "Train an agent by self-play."),
}


def _complain(error: Exception) -> int:
    print(f"seatview: {' '.join(str(error).split())}", file=sys.stderr)
    return 2


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake is one line on standard error."""
    app = App(
        name="seatview",
        help="Hidden-information games for reinforcement learning.",
        version=seatview.__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for name, (function, summary) in COMMANDS.items():
        app.command(function, name=name, help=summary)
    if "" not in sys.path:
        sys.path.append("")  # so that `module:attribute` finds a file in the current folder
    try:
        return app(arguments, print_error=False, exit_on_error=False) or 0
    except (SeatviewError, CycloptsError) as error:
        return _complain(error)
    except ImportError as error:  # cyclopts wraps what a subcommand's import raises
        if isinstance(error.__cause__, SeatviewError):
            return _complain(error.__cause__)
        raise
    except KeyboardInterrupt:
        print("seatview: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
