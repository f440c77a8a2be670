"""Why a predicting bot made its move, in the names of the game's actions."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from seatview.core.base import WAIT
from seatview.core.bits import members
from seatview.core.text import plural
from seatview_baselines.search.prediction.decision import NASH
from seatview_baselines.search.prediction.layers import Plan


@dataclass(frozen=True)
class LayerChoice:
    layer: int
    move: str
    """What `yomi` at this layer plays with the same `rng`."""
    best: list[str]
    """All the moves that tie for best, of which `move` is a random one."""
    expects: dict[str, float]
    """The chance of each of the foe's moves, at the layer below. Layer 0 expects nothing."""
    chance: float
    """That the bot plays this layer."""


@dataclass(frozen=True)
class Explanation:
    """For a seat that must wait, it holds only the move and the estimate."""

    policy: str
    action: int
    move: str
    layer: int | None
    """The layer that the move came from; None for `nash` and for `wait`."""
    depth: int
    worlds: int
    moves: list[str]
    foe_moves: list[str]
    matrix: list[list[float]]
    """The mean payoff of each own move (row) against each of the foe's (column)."""
    layers: list[LayerChoice]
    equilibrium: dict[str, float]
    """The chance of each move under `nash`."""
    estimate: dict[str, float]
    """The chance that the foe is at `"layer 0"`, `"layer 1"` and so on, or at `"none"`."""

    def to_dict(self) -> dict[str, Any]:
        """Every field by name, ready for JSON."""
        return asdict(self)

    def __str__(self) -> str:
        source = "" if self.layer is None else f", from layer {self.layer}"
        lines = [f"{self.policy} plays {self.move}{source}."]
        if self.moves:
            lines += [*self._matrix_lines(), *map(_layer_line, self.layers)]
            lines.append(f"Equilibrium: {_shares(self.equilibrium)}")
        return "\n".join([*lines, f"Estimate of the foe: {_shares(self.estimate)}"])

    def _matrix_lines(self) -> list[str]:
        table = [["", *self.foe_moves]]
        for move, row in zip(self.moves, self.matrix, strict=True):
            table.append([move, *(f"{payoff:+z.2f}" for payoff in row)])
        width = max(len(cell) for row in table for cell in row)
        scope = f"{plural(self.depth, 'turn')} ahead, over {plural(self.worlds, 'world')}"
        rows = (
            "  ".join([f"  {move:{width}}", *(cell.rjust(width) for cell in row)]) for move, *row in table
        )
        return [f"Payoffs of own moves (rows) against the foe's, {scope}:", *rows]


def _shares(chances: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {chance:.0%}" for name, chance in chances.items())


def _layer_line(choice: LayerChoice) -> str:
    others = [move for move in choice.best if move != choice.move]
    tie = f" (tied with {', '.join(others)})" if others else ""
    reason = f"against {_shares(choice.expects)}" if choice.layer else "the safest"
    return f"Layer {choice.layer} (played {choice.chance:.0%}): {choice.move}{tie}, {reason}"


def read_reasons(policy: str, names: Sequence[str], plan: Plan, reasons: Any) -> Explanation:
    """From one stored `Reasons` record."""

    def by_name(chances: Any) -> dict[str, float]:
        return {names[action]: float(chance) for action, chance in enumerate(chances) if chance}

    action, played = int(reasons["action"]), int(reasons["layer"])
    moves, answers = (list(members(int(reasons[which]))) for which in ("moves", "answers"))
    layers = [
        LayerChoice(
            layer,
            names[reasons["picks"][layer]],
            [names[move] for move in members(best)],
            by_name(reasons["expected"][layer]),
            float(reasons["weights"][layer]),
        )
        for layer, best in enumerate(reasons["choices"].tolist())
        if best
    ]
    foes = [*(f"layer {layer}" for layer in range(plan.layers)), "none"]
    return Explanation(
        policy=policy,
        action=action,
        move=names[action],
        layer=None if played == NASH or action == WAIT else played,
        depth=plan.depth,
        worlds=int(reasons["worlds"]),
        moves=[names[move] for move in moves],
        foe_moves=[names[answer] for answer in answers],
        matrix=[reasons["matrix"][move, answers].tolist() for move in moves],
        layers=layers,
        equilibrium=by_name(reasons["mix"]),
        estimate=dict(zip(foes, reasons["estimate"].tolist(), strict=False)),
    )
