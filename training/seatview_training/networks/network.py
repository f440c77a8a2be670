"""The networks. An actor's only input is one seat's observation.

An actor is a module from float32 [n, observation_size] to logits [n, num_actions] and values [n]. One with
memory has `memory_size`, takes its memory [n, memory_size] as well, and returns the next as a third output.
"""

import copy
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from seatview._compiler.processor import has_cpu_feature
from seatview._support.naming import describe_failure, plain, shown, unknown
from seatview.api.batch import Batch
from seatview.core.options import check_whole
from seatview.engine.game import Game
from seatview.engine.policy import POLICY_FAILURES
from seatview.engine.policy_memory import MAX_MEMORY_SIZE
from seatview.errors import InvalidInput, SeatviewError
from seatview_baselines.networks.features import describe, width
from seatview_baselines.networks.presets import features_for
from seatview_baselines.networks.shapes import KINDS, check_shape
from seatview_training.config.settings import Settings

_SHIPPED = "_seatview_shape"
_TRIAL_ROWS = 3
_NEAR_UNIFORM = 0.01  # scales the last layer, so that play starts out so


def _linear(inputs: int, outputs: int, bias: bool = True) -> nn.Linear:
    """In float32, as observations and checkpoints are, whatever torch's default is."""
    return nn.Linear(inputs, outputs, bias, dtype=torch.float32)


def _stack(*widths: int) -> nn.ModuleList:
    return nn.ModuleList(_linear(*sizes) for sizes in pairwise(widths))


def _through(layers: nn.ModuleList, inputs: Tensor) -> Tensor:
    for layer in layers:
        inputs = layer(inputs).relu_()
    return inputs


class MLP(nn.Module):
    """Plain layers over the observation."""

    def __init__(self, game: Game, hidden: Sequence[int]) -> None:
        super().__init__()
        self.layers = _stack(game.observation_size, *hidden)
        self.logits = _linear(hidden[-1], game.num_actions)
        self.value = _linear(hidden[-1], 1)
        with torch.no_grad():
            self.logits.weight *= _NEAR_UNIFORM

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        position = _through(self.layers, observations)
        return self.logits(position), self.value(position).squeeze(-1)


class GRU(nn.Module):
    """The same layers, then a gated recurrent unit as wide as the last, which adds its memory to them."""

    def __init__(self, game: Game, hidden: Sequence[int]) -> None:
        super().__init__()
        self.memory_size, plain = hidden[-1], MLP(game, hidden)
        self.layers, self.logits, self.value = plain.layers, plain.logits, plain.value
        self.gru = nn.GRUCell(hidden[-1], hidden[-1], dtype=torch.float32)

    def forward(self, observations: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        position = _through(self.layers, observations)
        memory = self.gru(position, memory)
        position = position + memory
        return self.logits(position), self.value(position).squeeze(-1), memory


class MoveNetwork(nn.Module):
    """Scores each legal move with the same weights, from its features and a summary of the position."""

    version: int | None = None  # of its features; a pickle of version 0.1.0 has none

    def __init__(
        self, game: Game, hidden: Sequence[int], move_hidden: Sequence[int], version: int | None = None
    ) -> None:
        super().__init__()
        self.game, self.version, features = game, version, features_for(game, version)
        self.layers = _stack(width(features.Context), *hidden)
        self.value = _linear(hidden[-1], 1)
        self.summary = _linear(hidden[-1], move_hidden[0])
        self.move = _linear(width(features.Move), move_hidden[0], bias=False)
        self.move_layers = _stack(*move_hidden)
        self.logit = _linear(move_hidden[-1], 1, bias=False)
        with torch.no_grad():
            self.logit.weight *= _NEAR_UNIFORM

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        described = describe(self.game, features_for(self.game, self.version), observations.cpu().numpy())
        contexts, moves, owners, actions = (torch.from_numpy(a).to(observations.device) for a in described)
        position = _through(self.layers, contexts)
        in_position = (self.move(moves) + self.summary(position).index_select(0, owners)).relu_()
        scores = self.logit(_through(self.move_layers, in_position)).squeeze(-1)
        logits = scores.new_zeros(len(observations) * self.game.num_actions)
        logits.index_copy_(0, owners * self.game.num_actions + actions, scores)
        return logits.view(-1, self.game.num_actions), self.value(position).squeeze(-1)


class Critic(nn.Module):
    """The value to a seat of the full state: its own observation, then those of the seats after it."""

    def __init__(self, game: Game, hidden: Sequence[int]) -> None:
        super().__init__()
        self.layers = _stack(game.num_seats * game.observation_size, *hidden)
        self.value = _linear(hidden[-1], 1)

    def forward(self, states: Tensor) -> Tensor:
        return self.value(_through(self.layers, states)).squeeze(-1)


def shape_of(game: Game, settings: Settings) -> dict[str, Any]:
    """The actor that these settings ask for, as a checkpoint describes it."""
    name = settings.to_dict()["network"]
    if ":" in name:
        return {"kind": "custom", "source": name}
    if plain(name) not in KINDS:
        raise InvalidInput(f"{unknown('network', name, KINDS)} Or give module:attribute.")
    if plain(name) != "moves":
        return {"kind": plain(name), "hidden": settings.hidden}
    widths = {"hidden": settings.hidden, "move_hidden": settings.move_hidden}
    return {"kind": "moves", "features": features_for(game, settings.features or None).version, **widths}


def build(game: Game, shape: Mapping[str, Any]) -> nn.Module:
    """A shipped kind of actor."""
    shape = check_shape(game, shape)
    if shape["kind"] == "moves":
        network: nn.Module = MoveNetwork(game, shape["hidden"], shape["move_hidden"], shape["features"])
    else:
        network = (GRU if shape["kind"] == "gru" else MLP)(game, shape["hidden"])
    setattr(network, _SHIPPED, shape)
    return network


def shipped_shape(network: nn.Module) -> Mapping[str, Any] | None:
    """Its shape if it is a shipped kind, and None if it is the user's, even one made from a shipped class."""
    return vars(network).get(_SHIPPED)


def new_actor(game: Game, settings: Settings) -> nn.Module:
    shape = shape_of(game, settings)
    return build_custom(game, settings.network) if shape["kind"] == "custom" else build(game, shape)


def frozen(network: nn.Module) -> nn.Module:
    """A copy that does not learn."""
    twin = copy.deepcopy(network).requires_grad_(False)
    twin.zero_grad()
    return twin


def memory_size(actor: nn.Module) -> int:
    """How many floats it remembers for a seat, which may be 0."""
    return check_whole("memory_size", getattr(actor, "memory_size", 0), 0, MAX_MEMORY_SIZE)


def build_custom(game: Game, maker: Any) -> nn.Module:
    """A user's actor, from a class, a function or `module:attribute`, tried on a few observations."""
    openings = Batch(game, _TRIAL_ROWS, seed=0).reset().observation
    name = maker if isinstance(maker, str) else getattr(maker, "__qualname__", shown(maker))
    try:
        with _float32_by_default():
            network = (pkgutil.resolve_name(maker) if isinstance(maker, str) else maker)(game)
        vars(network).pop(_SHIPPED, None)
        memory = (
            [torch.zeros(_TRIAL_ROWS, size, dtype=torch.float32)] if (size := memory_size(network)) else []
        )
        with torch.no_grad():
            shapes = [tuple(each.shape) for each in network.eval()(torch.from_numpy(openings), *memory)]
    except SeatviewError:
        raise
    except POLICY_FAILURES as error:
        raise InvalidInput(
            f"Cannot use the network {name}: {describe_failure(error)}. It is called with the game, "
            "and must give a module from observations to (logits, values). One with memory_size "
            "takes (observations, memory) and gives (logits, values, memory)."
        ) from error
    if shapes != [(_TRIAL_ROWS, game.num_actions), (_TRIAL_ROWS,), *(each.shape for each in memory)]:
        also = f", and memory (n, {size})" if size else ""
        raise InvalidInput(
            f"For n observations the network {name} must give logits (n, {game.num_actions}) and values "
            f"(n,){also}. For {_TRIAL_ROWS} it gave {' and '.join(map(str, shapes))}."
        )
    return network


@contextmanager
def _float32_by_default() -> Iterator[None]:
    before = torch.get_default_dtype()
    torch.set_default_dtype(torch.float32)
    try:
        yield
    finally:
        torch.set_default_dtype(before)


def mixed_precision(settings: Settings) -> torch.autocast:
    """Multiply matrices in bfloat16, if the settings allow it and the hardware has instructions for it."""
    kind = torch.device(settings.device).type
    return torch.autocast(kind, torch.bfloat16, settings.bfloat16 and has_bfloat16(kind))


@cache
def has_bfloat16(device_type: str) -> bool:
    """Whether `cpu` or `cuda` has instructions for it. Emulated, it is slower than float32."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(False)
    return has_cpu_feature("avx512bf16")  # torch's own test is private, and missing from torch 2.4


def masked_log_probs(logits: Tensor, masks: Tensor) -> Tensor:
    """Illegal actions get a probability of exactly 0, yet its log stays finite, for the entropy."""
    return torch.log_softmax(logits.masked_fill(masks == 0, -1e9), dim=-1)
