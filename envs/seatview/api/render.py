"""Rendering from one seat's view, for every environment."""

import warnings
from dataclasses import dataclass

import numpy as np

from seatview.core.actions import agent_name
from seatview.core.options import OneOf, Switch
from seatview.core.tables import Tables

RENDER_MODES = ("ansi", "human")


@dataclass(frozen=True)
class Renderer:
    mode: str | None
    reveal: bool

    def __post_init__(self) -> None:
        if self.mode is not None:
            object.__setattr__(self, "mode", OneOf(RENDER_MODES, "").check("render_mode", self.mode))
        object.__setattr__(self, "reveal", Switch(False, "").check("reveal", self.reveal))

    def render(self, tables: Tables, row: int, seat: int, reveal: bool | None) -> str | None:
        """Return the text, or in `human` mode print it. Only `reveal` reads the true state."""
        if self.mode is None:
            warnings.warn('Nothing is rendered without a render_mode, such as "ansi".', stacklevel=3)
            return None
        game = tables.game
        seen = tables.observe(np.array([row]), np.array([seat]))
        text = f"{game}, as {agent_name(seat)} sees it\n{game.decode(seen['observation'][0])}"
        if self.reveal if reveal is None else reveal:
            text += f"\nRevealed:\n{game.spec.reveal(game.spec.State.read(tables.states[row]))}"
        if self.mode == "human":
            print(text, end="\n\n")
            return None
        return text
