"""What `solve` gives: a policy with its figures, which can be stored, opened and carried on."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

import seatview
from seatview._support import notebook
from seatview._support.files import save_file, user_path
from seatview._support.naming import printable
from seatview.core import Array
from seatview.engine.game import Game, GameLike, load_game, stored_game
from seatview.errors import InvalidInput
from seatview_baselines.solvers import folder as files
from seatview_baselines.solvers.budget import CHECK_POINTS, Budget
from seatview_baselines.solvers.convergence import PICTURE, can_draw, draw
from seatview_baselines.solvers.display import first_rows
from seatview_baselines.solvers.table_policy import TablePolicy

LEARNED = "regrets", "strategy", "average"
_PLOT_WIDTH = 560  # pixels, in a notebook


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A game's approximate equilibrium. `str` gives its figures, and `table()` its policy."""

    game: Game
    """The game that was solved."""
    algorithm: str
    """`cfr`, `cfr+`, `dcfr` or `pcfr+`."""
    policy: TablePolicy
    """The average strategy, as a policy with `probabilities`."""
    exploitability: float
    """Of `policy`, exactly as `exploitability(game, policy)` gives it."""
    value: float
    """The mean reward of the seat that moves first, with `policy` in both seats."""
    iterations: int
    """How many have been run, those before a resume included."""
    seconds: float
    """Spent on the iterations and their checks. Building the tree is not counted."""
    information_states: int
    """How many the game has, counted as OpenSpiel does."""
    floor: float | None
    """None, unless the views do not tell seats with different roles apart: no policy is less exploitable."""
    budget: Budget
    """The `iterations`, `minutes` and `target` at which the run was to stop."""
    progress: Mapping[str, Array] = field(repr=False)
    """What a run needs to go on: `LEARNED`, the `checks` so far, and a digest of the `tree`."""

    @property
    def curve(self) -> list[tuple[int, float]]:
        """(iteration, exploitability) at each check, and at the end."""
        checks = zip(CHECK_POINTS, self.progress["checks"].tolist(), strict=False)
        earlier = [check for check in checks if check[0] < self.iterations]
        return [*earlier, (self.iterations, self.exploitability)]

    def table(self) -> str:
        """The policy as text, with a line for each observation at which a seat has a choice."""
        return self.policy.table()

    def plot(self, file: str | os.PathLike[str]) -> None:
        """Draw `curve`. It needs matplotlib.

        Args:
            file: Where to write the picture, as PNG.
        """
        save_file(user_path(file), self._drawn())

    def _drawn(self) -> bytes:
        return draw(f"{self.algorithm} in {self.game}", self.curve, self.budget.target)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON, with the version of this format and of seatview."""
        return {
            "format": files.FORMAT,
            "seatview": seatview.__version__,
            "game": str(self.game),
            "game_id": self.game.id,
            "rules": self.game.rules.to_dict(),
            "algorithm": self.algorithm,
            "budget": asdict(self.budget),
            **self._figures(),
            "floor": self.floor,
            "curve": [list(point) for point in self.curve],
        }

    def _figures(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIGURES}

    def __str__(self) -> str:
        figures = (f"{name} {value}  ({meaning})" for name, value, meaning in self._worded())
        return "\n  ".join([self._title(), *figures, *self._notes()])

    def _repr_html_(self) -> str:
        figures = notebook.table((), self._worded(), figures=(1,))
        curve = can_draw() and notebook.picture(self._drawn(), "Exploitability by iteration", _PLOT_WIDTH)
        return notebook.panel(self._title(), figures, *self._notes(), curve, *first_rows(self.policy))

    def _title(self) -> str:
        iterations = f"{self.iterations:,} iteration{'s' * (self.iterations != 1)}"
        return f"{self.algorithm} in {self.game}: {iterations} in {self.seconds:.2f} s"

    def _worded(self) -> list[tuple[str, str, str]]:
        unit = "points" if self.game.rules.reward == "points" else "reward"
        states = f"exact, over {self.information_states:,} information states"
        return [
            ("exploitability", f"{self.exploitability:.6g}", states),
            ("value", f"{round(self.value, 6) + 0.0:.6f}", f"the first mover's mean {unit} per deal"),
        ]

    def _notes(self) -> list[str]:
        lines = []
        if self.budget.target and self.exploitability > self.budget.target:
            lines.append(f"The target of {self.budget.target:g} is not reached.")
        if self.floor is not None:
            lines += [
                "The seats have different roles, and their views do not always tell them apart, so there may "
                "be no equilibrium that one policy can play.",
                f"This one nears the least exploitability of any policy, which is at least {self.floor:.6g}. "
                "To solve the game itself, show each seat its role in its view.",
            ]
        return lines

    def __repr__(self) -> str:
        return f"<Solution of {self.game} by {self.algorithm}: exploitability {self.exploitability:.6g}>"

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Store it, with its plot if matplotlib is installed. The folder loads as a policy.

        Args:
            folder: One that is new or empty, or holds this run at the same or an earlier iteration.
        """
        path = user_path(folder)
        with files.claim(path):
            if files.holds_solution(path):
                Solution.load(path, self.game).check_leads_to(
                    path, self.game, self.algorithm, self.iterations, self.progress["tree"]
                )
            self.write(path)

    def check_leads_to(
        self, folder: Path, game: Game, algorithm: str, iterations: int | None, tree: Array
    ) -> None:
        """Refuse to replace this stored solution with anything but a later stage of the same run."""
        if (self.game, self.algorithm) != (game, algorithm):
            held = f"a solution of {self.game} by {self.algorithm}, not of {game} by {algorithm}"
        elif not np.array_equal(self.progress["tree"], tree):
            held = f"a solution of {game} from before its rules or its view were changed"
        elif iterations and iterations < self.iterations:
            held = f"{self.iterations:,} iterations, which is more than {iterations:,}"
        else:
            return
        raise InvalidInput(f"{folder} holds {held}. Choose a new folder.")

    def write(self, folder: Path) -> None:
        """Into a folder that the caller has claimed."""
        arrays = {
            "observations": self.policy.obs["observation"],
            "action_masks": self.policy.obs["action_mask"],
            "probabilities": self.policy.chances,
            "confuses_seats": self.floor is not None,
            "floor": self.floor or 0.0,
        }
        counts = {name: np.int64(getattr(self, name)) for name in ("iterations", "information_states")}
        files.write(folder, self.to_dict(), {**arrays, **self._figures(), **counts, **self.progress})
        if can_draw():
            self.plot(folder / PICTURE)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], game: GameLike | None = None) -> Self:
        """Open a stored solution.

        Args:
            folder: As `save` or `solve(out=...)` wrote it.
            game: The game that it must be for, `match` and `reward` aside. One that is not registered must be
                given, since a file alone never causes an import.
        """
        path = files.solution_folder(user_path(folder))
        description = files.read_description(path)
        solved = _solved_game(path, description, None if game is None else load_game(game))
        try:
            budget = Budget.checked(description["budget"])
        except InvalidInput as error:
            raise files.damaged(path, f"in its budget, {str(error).rstrip('.')}") from None
        arrays = files.read_arrays(path, solved)
        figures = {name: arrays[name].item() for name in _FIGURES}
        obs = {"observation": arrays["observations"], "action_mask": arrays["action_masks"]}
        return cls(
            game=solved,
            algorithm=description["algorithm"],
            policy=TablePolicy(solved, str(path), obs, arrays["probabilities"]),
            floor=arrays["floor"].item() if arrays["confuses_seats"] else None,
            budget=budget,
            progress={name: arrays[name] for name in (*LEARNED, "checks", "tree")},
            **figures,
        )


_FIGURES = "iterations", "seconds", "exploitability", "value", "information_states"


def load_policy(folder: Path, game: Game, options: Mapping[str, Any]) -> TablePolicy:
    """The policy in a solution's folder, for its own game or one that differs in `match` or `reward`."""
    if options:
        raise InvalidInput(f"The solution {folder} takes no options, and was given {', '.join(options)}.")
    policy = Solution.load(folder, game).policy
    policy.game = game
    return policy


def _solved_game(folder: Path, description: Mapping[str, Any], wanted: Game | None) -> Game:
    game_id, rules = description["game_id"], description["rules"]
    if wanted is not None and wanted.id != game_id:
        raise InvalidInput(f"The solution {folder} is for {printable(game_id)}, not for {wanted.id}.")
    try:
        solved = stored_game(game_id, rules) if wanted is None else Game(wanted.spec, rules)
    except InvalidInput as error:
        raise InvalidInput(f"The solution {folder} cannot be used: {error}") from None
    if wanted is not None and not solved.plays_like(wanted):
        raise InvalidInput(f"The solution {folder} is for {solved}, not for {wanted}.")
    return solved
