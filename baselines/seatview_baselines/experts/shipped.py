"""A game's `Expert` as a policy by name."""

import os
from pathlib import Path
from typing import Any

from seatview._support.files import user_path
from seatview._support.naming import format_call, shown, unknown
from seatview.core import Array
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines.bot import baselines_of
from seatview_baselines.policies import MixedPolicy

SHIPPED = Path(__file__).parent


class ExpertPolicy(MixedPolicy):
    """It plays as `inner`, which the game's `Expert` has made, and is pickled by name."""

    def __init__(self, game: Game, inner: MixedPolicy, folder: Path | None) -> None:
        super().__init__(game, format_call("expert", {"folder": folder} if folder else {}))
        self.inner, self._folder = inner, folder and folder.absolute()

    @property
    def folder(self) -> Path:
        """Where its data is, if it has any."""
        return self._folder or SHIPPED / self.game.name

    def softened(self) -> MixedPolicy:
        return self.inner.softened()

    def quickened(self) -> MixedPolicy:
        return self.inner.quickened()

    def simulator(self) -> type[Any] | None:
        return self.inner.simulator()

    def _chances(self, observations: Array, masks: Array) -> Array:
        return self.inner._chances(observations, masks)

    def __reduce__(self) -> tuple[Any, ...]:
        return _expert, (self.game, self._folder)


def load_expert(game: Game, /, **options: Any) -> ExpertPolicy:
    """The shipped expert, or with the option `folder` one that you have made by the same recipe."""
    for name in options.keys() - {"folder"}:
        raise unknown("expert option", name, ["folder"])
    if (folder := options.get("folder")) is None:
        return _expert(game, None)
    if not isinstance(folder, str | os.PathLike) or not user_path(folder).is_dir():
        raise InvalidInput(f"There is no folder of an expert at {shown(folder)}.")
    return _expert(game, user_path(folder))


def _expert(game: Game, folder: Path | None) -> ExpertPolicy:
    expert = baselines_of(game.spec).expert
    if expert is None:
        raise InvalidInput(f"{game.name} has no expert.")
    if reason := expert.cannot_play(game):
        raise InvalidInput(f"expert cannot play {game}: {reason}")
    return ExpertPolicy(game, expert.make(game, folder or SHIPPED / game.name), folder)
