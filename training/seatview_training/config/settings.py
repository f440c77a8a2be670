"""Every setting of a training run, and the TOML file that holds them."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import tomli_w

from seatview._support.files import check_format, check_utf8, read_text, user_path
from seatview._support.naming import merge_options, plain, shown, unknown
from seatview.api.opponents import read_pool
from seatview.core.options import Option, Real, Switch, Whole, Wholes, whole_if_exact
from seatview.core.rng import check_seed
from seatview.engine.policy import is_recurrent, policy_name
from seatview.errors import InvalidInput
from seatview_baselines.networks.shapes import HIDDEN

FORMAT = 1
MAX_ROLLOUT = 2**22  # decisions held in memory at once
_KEEP_AT = Wholes((), 0, 10**15, 1000, "")
RESPONSE_ENTROPY = 0.3  # a response settles early on the first line that pays, unless this keeps it looking
SELF, PAST, NONE = "self", "past", "none"
POLICY_SETTINGS = ("opponents", "clone", "reference", "score_against")
BUDGET = ("minutes", "steps")
_MAX_FILE, _MAX_LINE = 2**16, 2000  # the parser's time grows with the square of a dotted key's length
_PYTHON_WORD = re.compile(r"^([\w \t-]+=[ \t]*)(true|false|none)\b", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Every setting of a training run. A policy here is whatever `seatview_baselines.load` takes."""

    minutes: float | None = None
    """Stop after this long. With no budget of either kind, after 2 minutes."""
    steps: int | None = None
    """Stop after this many moves, by all seats. With this budget alone, a seed repeats a run on the cpu."""
    seed: int = 0
    """Decides the deals, the first weights and the sampled moves."""

    network: str | Callable[..., Any] = "mlp"
    """`mlp`, `moves`, `gru`, or your own: a class or `module:attribute`, called with the game."""
    hidden: tuple[int, ...] = (256, 128)
    """Widths of the layers that read the whole view."""
    move_hidden: tuple[int, ...] = (32, 32)
    """For `moves`: widths of the layers that all moves share."""
    features: int = 0
    """For `moves`: the version of the game's features. 0 for the first."""
    critic: bool = False
    """Estimate values with a second network, which sees every seat's observation."""
    critic_hidden: tuple[int, ...] = (256, 128)
    """Widths of its layers."""
    greedy: bool = False
    """Whether the saved policy plays its likeliest move by default, or samples."""

    opponents: Any = SELF
    """`self`, `past`, a policy, or weights for several. One is drawn for each episode."""
    snapshots: int = 8
    """How many copies of the network `past` gathers, and responses a league, at even steps of the budget."""
    league: float = 0.0
    """The share of episodes against responses that are trained against the learner. 0 for no league."""
    league_envs: float = 0.5
    """In a league, the share of `num_envs` in which the responses are trained."""
    clone: Any = None
    """A policy to imitate at the start, or a file that `collect` wrote; `none` for no warm start."""
    clone_share: float = 0.1
    """The share of the budget that goes to that."""
    clone_learning_rate: float = 0.01
    """The learning rate meanwhile. A teacher's moves are far less noisy than rewards."""

    reward: str | None = None
    """What the learner is paid for: `win` or `points`. With `none`, what the game pays for."""

    num_envs: int = 1024
    """Games played at once, in each process."""
    rollout: int = 16
    """Moves in each game between updates."""
    epochs: int = 1
    """Passes over each rollout."""
    minibatch: int = 512
    """Decisions in each gradient step, in each process."""
    learning_rate: float = 2e-3
    """Of Adam, at the start. It falls to zero with the budget."""
    entropy: float = 0.1
    """The entropy bonus at the start."""
    entropy_end: float = 0.0
    """The same at the end. In between it falls in a straight line."""
    clip: float = 0.2
    """PPO's limit on how far one update moves the probability of an action."""
    discount: float = 1.0
    """For each of a seat's own decisions."""
    gae_lambda: float = 0.9
    """0 trusts the value estimate at once, 1 waits for the outcome."""
    value_weight: float = 0.5
    """Of the value loss against the policy loss."""
    max_grad_norm: float = 0.5
    """Longer gradients are cut to this length."""

    magnet: float = 0.0
    """Above 0, magnetic mirror descent: the weight of the KL divergence from the reference policy."""
    reference: Any = None
    """A policy with `probabilities`. With `none`, a copy of the network from the end of any warm start."""
    magnet_rate: float = 0.0
    """How far that copy moves toward the network after each update."""
    proximal: float = 0.0
    """The weight of the KL divergence from the policy that played the rollout."""
    average: float = 0.0
    """Above 0, the agent is the mean of the network's weights over this last share of the budget."""

    score_against: Any = None
    """The policies of the periodic scores. With `none`, `random`, `heuristic` and `expert`."""
    scores: int = 10
    """How often the agent is scored, at even steps of the budget, besides at the start. 0 for never."""
    score_deals: int = 256
    """Duplicate deals for each score."""
    score_exploitability: bool = False
    """Add the exact exploitability to each score. The game must be small enough to solve."""
    save_every: float = 15.0
    """Seconds between checkpoints."""
    keep_at: tuple[int, ...] = ()
    """Steps at which to keep a copy of the agent, as `checkpoints/<steps>` in the run's folder."""

    device: str = "cpu"
    """For torch, such as `cuda`. The games always run on the processor."""
    threads: int = 1
    """For the games and the network, up to the usable cores. More pay only on idle cores."""
    compiled: bool = True
    """Train `mlp` and `moves` in compiled code where possible. If false, torch does the arithmetic."""
    bfloat16: bool = False
    """Train in mixed precision, or warn if the hardware lacks it. It pays only with wide layers."""

    def __post_init__(self) -> None:
        for name, value in _standard_forms(self).items():
            object.__setattr__(self, name, value)
        if self.num_envs * self.rollout > MAX_ROLLOUT:
            raise InvalidInput(
                f"num_envs times rollout is at most {MAX_ROLLOUT:,}, not {self.num_envs * self.rollout:,}."
            )
        if self.league and self.num_envs < 2:
            raise InvalidInput(
                "A league needs num_envs of at least 2: its responses play games of their own."
            )

    @property
    def learner_envs(self) -> int:
        """Those of `num_envs` that the learner plays. The others are a league's."""
        of_league = min(max(round(self.num_envs * self.league_envs), 1), self.num_envs - 1)
        return self.num_envs - (of_league if self.league else 0)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON or TOML. An unset budget is left out, and an object is given by its name."""
        stored = {field.name: _stored(getattr(self, field.name)) for field in fields(self)}
        stored["opponents"] = {}
        for policy, weight in self.opponents:
            stored["opponents"][_stored(policy)] = stored["opponents"].get(_stored(policy), 0) + weight
        kept = {name: value for name, value in stored.items() if value is not None or name not in BUDGET}
        return {name: NONE if value is None else value for name, value in kept.items()}

    def to_toml(self) -> str:
        """The text that `read_settings` reads."""
        return tomli_w.dumps({"format": FORMAT, **self.to_dict()})


_LIMITS: Mapping[str, Option] = {
    "minutes": Real(0, 0.001, 1e6, ""),
    "steps": Whole(0, 1, 10**15, ""),
    **dict.fromkeys(("hidden", "move_hidden", "critic_hidden"), HIDDEN),
    **dict.fromkeys(("critic", "greedy", "score_exploitability", "compiled", "bfloat16"), Switch(False, "")),
    **dict.fromkeys(("snapshots", "epochs"), Whole(0, 1, 100, "")),
    **dict.fromkeys(("learning_rate", "clone_learning_rate"), Real(0, 0, 1, "")),
    **dict.fromkeys(("clone_share", "discount", "gae_lambda", "magnet_rate"), Real(0, 0, 1, "")),
    **dict.fromkeys(("league", "league_envs", "average"), Real(0, 0, 1, "")),
    **dict.fromkeys(("entropy", "entropy_end", "clip"), Real(0, 0, 10, "")),
    **dict.fromkeys(("value_weight", "magnet", "proximal"), Real(0, 0, 100, "")),
    "features": Whole(0, 0, 1000, ""),
    "num_envs": Whole(0, 1, 2**16, ""),
    "rollout": Whole(0, 1, 2**12, ""),
    "minibatch": Whole(0, 1, MAX_ROLLOUT, ""),
    "max_grad_norm": Real(0, 1e-6, 1e6, ""),
    "scores": Whole(0, 0, 10_000, ""),
    "score_deals": Whole(0, 1, 10**6, ""),
    "save_every": Real(0, 0, 1e6, ""),
    "threads": Whole(0, 1, 256, ""),
}


def _standard_forms(given: Settings) -> dict[str, Any]:
    forms = {
        name: limits.check(name, limits.typed(getattr(given, name)))
        for name, limits in _LIMITS.items()
        if getattr(given, name) is not None or name not in BUDGET
    }
    if given.minutes is None and given.steps is None:
        forms["minutes"] = 2.0
    if not isinstance(given.device, str):
        raise InvalidInput(f'device is a name such as "cpu" or "cuda", not {shown(given.device)}.')
    if not (isinstance(given.network, str) or callable(given.network)):
        raise InvalidInput(
            f"network is mlp, moves, gru, module:attribute or a class, not {shown(given.network)}."
        )
    listed = given.score_against if isinstance(given.score_against, list | tuple) else [given.score_against]
    against = tuple(_policy("score_against", policy) for policy in listed)
    return forms | {
        "seed": check_seed(whole_if_exact(given.seed)),
        "device": plain(given.device),
        "reward": _reward(given.reward),
        "opponents": _pool(given.opponents),
        "clone": _policy("clone", given.clone),
        "reference": _policy("reference", given.reference),
        "score_against": None if against == (None,) else against,
        "keep_at": _steps_to_keep(given.keep_at),
    }


def _reward(given: Any) -> str | None:
    if given is not None and not (isinstance(given, str) and plain(given) in ("win", "points", NONE)):
        raise InvalidInput(f"reward is win, points or none, not {shown(given)}.")
    return None if given is None or plain(given) == NONE else plain(given)


def _steps_to_keep(given: Any) -> tuple[int, ...]:
    if isinstance(given, range):
        given = list(given[: _KEEP_AT.longest + 1])
    if given is None or (isinstance(given, list | tuple | str) and given in ([], (), NONE)):
        return ()
    return tuple(sorted(set(_KEEP_AT.check("keep_at", _KEEP_AT.typed(given)))))


def _pool(given: Any) -> tuple[tuple[Any, float], ...]:
    policies, chances = read_pool(given)
    pool = tuple(
        (_policy("opponents", policy), round(chance, 12))  # so that reading them back changes nothing
        for policy, chance in zip(policies, chances.tolist(), strict=True)
        if chance
    )
    names = Counter(policy for policy, _ in pool if isinstance(policy, str))
    for name in (name for name, times in names.items() if times > 1):  # a stored pool has each name once
        raise InvalidInput(f"opponents has {name} twice. Name it once, with the whole of its weight.")
    return pool


def _policy(setting: str, given: Any) -> Any:
    if isinstance(given, str | os.PathLike):
        check_utf8(given)  # it goes into a TOML file
    if isinstance(given, str):
        return {NONE: None, SELF: SELF, PAST: PAST}.get(plain(given), given.strip())
    if isinstance(given, os.PathLike):
        return os.path.abspath(given)
    if given is None or callable(given) or hasattr(given, "act") or is_recurrent(given):
        return given
    raise InvalidInput(f"{setting} takes policies, such as heuristic, not {shown(given)}.")


def _stored(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_stored, value))
    if value is None or isinstance(value, str | int | float):
        return value
    return (
        f"{value.__module__}:{value.__qualname__}" if hasattr(value, "__qualname__") else policy_name(value)
    )


def layered(*layers: Mapping[str, Any]) -> Settings:
    """Settings from these changes to the defaults, the last winning. A later budget replaces an earlier."""
    names = [field.name for field in fields(Settings)]
    merged: dict[str, Any] = {}
    for layer in layers:
        changes = merge_options(layer.items())
        for name in changes.keys() - set(names):
            raise unknown("setting", name, names)
        if any(changes.get(name) is not None for name in BUDGET):
            merged |= dict.fromkeys(BUDGET)
        merged |= changes
    return Settings(**merged)


def read_toml(path: Path) -> dict[str, Any]:
    """A small TOML file, as people save and type it."""
    text = read_text(path, _MAX_FILE).replace("\u00a0", " ")  # as in text copied from a web page
    if max(map(len, text.split("\n"))) > _MAX_LINE:
        raise InvalidInput(
            f"{path} cannot be read as TOML: a line is over the limit of {_MAX_LINE:,} characters."
        )
    try:
        return tomllib.loads(_PYTHON_WORD.sub(r'\1"\2"', text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = ". Put a Windows path in single quotes." if re.search(r'"[^"\n]*\\', text) else ""
        raise InvalidInput(f"{path} cannot be read as TOML: {error}{hint}") from None


def read_settings(file: str | os.PathLike[str]) -> dict[str, Any]:
    """The changes in a TOML file, checked, for `preset(game, **changes)`.

    Args:
        file: A TOML file of settings, such as a run's `settings.toml`.
    """
    path = user_path(file)
    changes = read_toml(path)
    check_format(str(path), changes.pop("format", FORMAT), FORMAT)
    try:
        layered(changes)
    except InvalidInput as error:
        raise InvalidInput(f"In {path}: {error}") from None
    return merge_options(changes.items())
