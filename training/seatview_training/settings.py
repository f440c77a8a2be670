"""Every setting of a training run, and the presets that suit each game."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from seatview.core.game import GameLike, load_game
from seatview.core.naming import unknown
from seatview.core.options import Option, Real, Switch, Whole, Wholes
from seatview.core.rng import check_seed
from seatview.errors import InvalidInput

MAX_ROLLOUT = 2**22  # decisions held in memory at once
HIDDEN = Wholes((), 1, 16_384, 16, "")


@dataclass(frozen=True, kw_only=True)
class Settings:
    minutes: float | None = None
    """Stop after this long. With no budget of either kind, after 2 minutes."""
    steps: int | None = None
    """Stop after this many decisions. With this budget alone, a seed repeats a run."""
    seed: int = 0
    """Decides the deals, the first weights and the sampled moves."""
    num_envs: int = 1024
    """Games played at once."""
    rollout: int = 16
    """Decisions in each game between updates."""
    hidden: tuple[int, ...] = (256, 128)
    """Widths of the network's layers."""
    epochs: int = 1
    """Passes over each rollout."""
    minibatch: int = 512
    """Decisions in each gradient step."""
    learning_rate: float = 2e-3
    """Of Adam, at the start. It falls to zero with the budget."""
    entropy: float = 0.1
    """The entropy bonus at the start. It falls to zero with the budget."""
    clip: float = 0.2
    """PPO's limit on how far one update moves the chance of an action."""
    discount: float = 1.0
    """For each of a seat's own decisions."""
    gae_lambda: float = 0.9
    """0 trusts the value estimate at once, 1 waits for the outcome."""
    value_weight: float = 0.5
    """Of the value loss against the policy loss."""
    max_grad_norm: float = 0.5
    """Longer gradients are cut to this length."""
    greedy: bool = False
    """Whether the saved policy plays its likeliest move by default, or samples."""
    bfloat16: bool = True
    """Train in mixed precision where the processor makes it faster. The saved policy is always float32."""
    threads: int = 1
    """For torch. More pay only with large layers and idle cores: on busy ones they wait for each other."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", check_seed(self.seed))
        for name, limits in _LIMITS.items():
            if getattr(self, name) is not None or name not in ("minutes", "steps"):
                object.__setattr__(self, name, limits.check(name, getattr(self, name)))
        if self.minutes is None and self.steps is None:
            object.__setattr__(self, "minutes", 2.0)
        if self.num_envs * self.rollout > MAX_ROLLOUT:
            raise InvalidInput(
                f"num_envs times rollout is at most {MAX_ROLLOUT:,}, not {self.num_envs * self.rollout:,}."
            )


_LIMITS: Mapping[str, Option] = {
    "minutes": Real(0, 0.001, 1e6, ""),
    "steps": Whole(0, 1, 10**15, ""),
    "num_envs": Whole(0, 1, 2**16, ""),
    "rollout": Whole(0, 1, 2**12, ""),
    "hidden": HIDDEN,
    "epochs": Whole(0, 1, 100, ""),
    "minibatch": Whole(0, 1, MAX_ROLLOUT, ""),
    "learning_rate": Real(0, 0, 1, ""),
    "entropy": Real(0, 0, 10, ""),
    "clip": Real(0, 0, 10, ""),
    "discount": Real(0, 0, 1, ""),
    "gae_lambda": Real(0, 0, 1, ""),
    "value_weight": Real(0, 0, 100, ""),
    "max_grad_norm": Real(0, 1e-6, 1e6, ""),
    "greedy": Switch(False, ""),
    "bfloat16": Switch(False, ""),
    "threads": Whole(0, 1, 256, ""),
}

PRESETS: Mapping[str, Mapping[str, Any]] = {
    "dominoes": {"greedy": True, "entropy": 0.15, "learning_rate": 3e-3, "value_weight": 0.25},
}


def preset(game: GameLike, /, **changes: Any) -> Settings:
    """The settings that suit a game, with these changes."""
    names = [field.name for field in fields(Settings)]
    for name in changes.keys() - set(names):
        raise unknown("setting", name, names)
    return Settings(**{**PRESETS.get(load_game(game).name, {}), **changes})
