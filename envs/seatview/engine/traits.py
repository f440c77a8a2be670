"""What a game is and what it offers. An algorithm checks these first, and refuses by name."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

from seatview.core.contract import GameSpec


def _trait(otherwise: str) -> Any:
    return field(metadata={"otherwise": otherwise})


@dataclass(frozen=True)
class Traits:
    """`game.traits`, under the game's options."""

    zero_sum: bool = _trait("is cooperative, so it has no opponents")
    cooperative: bool = _trait("is not cooperative")
    simultaneous: bool = _trait("is played in turns")
    fixed_seats: bool = _trait("has no fixed seats")
    perfect_recall: bool = _trait("has a view that forgets (perfect_recall=False)")
    sampler: bool = _trait("has no sampler (sample_world in its spec)")
    positions: bool = _trait("has no fixed positions (position and arrange in its spec)")
    twins: bool = _trait("has no twins (twin in its spec)")
    hands: bool = _trait("does not list its hands (hands in its spec)")

    @classmethod
    def of(cls, spec: GameSpec, sides: int) -> Self:
        return cls(
            zero_sum=sides > 1,
            cooperative=sides == 1,
            simultaneous=spec.simultaneous or spec.rewind is not None,
            fixed_seats=spec.fixed_seats,
            perfect_recall=spec.perfect_recall,
            sampler=spec.sample_world is not None,
            positions=spec.arrange is not None,
            twins=spec.twin is not None,
            hands=spec.hands is not None,
        )

    def lacking(self, trait: str) -> str | None:
        """None if the game has this trait, and otherwise words to follow its name."""
        wording = {each.name: each.metadata["otherwise"] for each in fields(self)}
        return None if getattr(self, trait) else wording[trait]

    def names(self) -> list[str]:
        """Those that hold."""
        return [each.name for each in fields(self) if getattr(self, each.name)]
