"""All that learning changes: the actor, the critic, the magnet, past copies and the optimiser."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from seatview._support.naming import describe_failure
from seatview.engine.game import Game
from seatview.engine.policy import Policy, find_policy, is_recurrent, policy_name
from seatview.errors import InvalidInput, PolicyError
from seatview_baselines.networks.policy import TrainedPolicy, new_policy
from seatview_baselines.probabilities import has_probabilities, stated_probabilities
from seatview_training import averaging
from seatview_training.config.settings import PAST, Settings
from seatview_training.experience import Experience
from seatview_training.networks.network import (
    Critic,
    frozen,
    has_bfloat16,
    masked_log_probs,
    memory_size,
    mixed_precision,
    new_actor,
    shape_of,
)
from seatview_training.networks.tensors import (
    Storable,
    Tensors,
    copied,
    restore_together,
    stored_together,
    under,
)
from seatview_training.processes import Processes

ADAM_EPSILON = 1e-5
_LEAST_PROB = 1e-6  # keeps the KL divergence finite where a reference never plays a legal move


class Diverged(InvalidInput):
    def __str__(self) -> str:
        return "Training has diverged: its numbers are no longer finite. Try a lower learning_rate."


class Schedule(NamedTuple):
    """What changes in the course of a run."""

    learning_rate: float
    entropy_bonus: float
    cloning: bool


class Learner:
    """It computes with torch. `actor` is the network to train, by default a new one."""

    def __init__(
        self, game: Game, settings: Settings, device: torch.device, actor: nn.Module | None = None
    ) -> None:
        self._game, self.settings, self.device = game, settings, device
        if settings.bfloat16 and not has_bfloat16(device.type):
            warnings.warn(f"This {device.type} has no bfloat16, so training is in float32.", stacklevel=1)
        self.shape = shape_of(game, settings)
        self.actor = (new_actor(game, settings) if actor is None else actor).to(device).eval()
        self.memory_size = memory_size(self.actor)
        self.critic = Critic(game, settings.critic_hidden).to(device) if settings.critic else None
        self.trained: list[nn.Module] = [self.actor] if self.critic is None else [self.actor, self.critic]
        self.parameters = [weight for network in self.trained for weight in network.parameters()]

        self._reference: Any = None if settings.reference is None else find_policy(settings.reference, game)
        if self._reference is not None and not settings.magnet:
            raise InvalidInput("reference has no effect unless magnet is above 0.")
        if self._reference is not None and is_recurrent(self._reference):
            raise InvalidInput(f"{policy_name(self._reference)} has memory, so it cannot be a reference.")
        if self._reference is not None and not has_probabilities(self._reference):
            raise InvalidInput(
                f"The reference {policy_name(self._reference)} has no probabilities. Use random or a "
                "checkpoint, or clone it and leave reference out."
            )
        self._magnet = frozen(self.actor) if settings.magnet and self._reference is None else None
        self.past = [frozen(self.actor)] if any(policy == PAST for policy, _ in settings.opponents) else []
        self._stored_past: Tensors = {}
        self.responses: list[Policy] = []
        """Those of a league, which keeps this list."""
        self.companions: dict[str, Storable] = {}
        """What is stored along with it, by prefix."""
        self._average = averaging.Average(self.actor) if settings.average else None
        if self._average:
            self.companions[averaging.PREFIX] = self._average

    @property
    def agent(self) -> nn.Module:
        """What the run scores and saves: the actor, or the mean of its weights."""
        return self._average.network if self._average else self.actor

    @cached_property
    def optimiser(self) -> torch.optim.Adam:
        return torch.optim.Adam(self.parameters, eps=ADAM_EPSILON, fused=True)

    def live_policy(self, greedy: bool) -> TrainedPolicy:
        """The actor as a policy that changes as it learns."""
        return new_policy(self._game, self.actor, greedy, "learner")

    @contextmanager
    def taught(self, played: Experience, depths: Tensor) -> Iterator[None]:
        """Inside, it can learn from rows that its `Rollouts` did not write, all of them usable.

        They are one seat's decisions after another's, and `depths` counts each seat's from 0.
        """
        own = self._notes_on(played, depths)
        usual = {name: getattr(self, name) for name in own}
        vars(self).update(own)
        try:
            yield
        finally:
            vars(self).update(usual)

    def _notes_on(self, played: Experience, depths: Tensor) -> dict[str, Any]:
        """Those of its attributes that its `Rollouts` would have written."""
        return {}

    def minibatches(self, played: Experience, count: int) -> list[Tensor]:
        """The usable rows, shuffled and cut into so many parts."""
        return list(played.usable[torch.randperm(len(played.usable))].tensor_split(count))

    def evaluate_actions(self, observations: Tensor, masks: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities of the actions, and values. Only the critic, if there is one, gets the states."""
        with mixed_precision(self.settings):
            logits, values = self._forward(self.actor, observations)
        return self._finish(logits, values, masks, states)

    judge = evaluate_actions  # its earlier name, which a subclass may override

    def __init_subclass__(cls) -> None:
        if "judge" in vars(cls):
            cls.evaluate_actions = cls.judge  # type: ignore[method-assign]

    def evaluate_rows(self, played: Experience, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The same of one of `minibatches`, to learn from."""
        self.actor.train()
        evaluated = self._evaluate_rows(played, rows)
        self.actor.eval()
        return evaluated

    def step(self, learning_rate: float, processes: Processes) -> None:
        """One step of Adam along the gradient, which is then cleared."""
        processes.share_gradients(self.parameters)
        for network in self.trained:
            if not torch.nn.utils.clip_grad_norm_(
                network.parameters(), self.settings.max_grad_norm
            ).isfinite():
                raise Diverged
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.step()
        self.optimiser.zero_grad()

    def forget_moments(self) -> None:
        """Start Adam afresh."""
        self.optimiser.state.clear()

    def reference_rows(self, played: Experience, rows: Tensor) -> Tensor:
        """The `reference` of one of `minibatches`."""
        return self.reference(played.observations[rows], played.masks[rows])

    @torch.no_grad()
    def reference(self, observations: Tensor, masks: Tensor) -> Tensor:
        """The log-probabilities of the reference policy, for `magnet_kl`."""
        if self._magnet is not None:
            with mixed_precision(self.settings):
                logits, _ = self._forward(self._magnet, observations)
            return masked_log_probs(logits.float(), masks.to(self.device))
        obs = {"observation": observations.numpy(), "action_mask": masks.numpy()}
        probs = torch.as_tensor(stated_probabilities(self._game, self._reference, obs), dtype=torch.float32)
        return probs.clamp(min=_LEAST_PROB).log().to(self.device)

    @torch.no_grad()
    def follow_up(self, spent: float, cloning: bool) -> None:
        """After an update, move the magnet and the average, and keep a copy for `past` if one is due."""
        if self._average:
            # Each update counts by its learning rate, or the slow end of a run would outweigh the rest.
            self._average.follow((1 - spent) * (spent >= 1 - self.settings.average and not cloning))
        if self._magnet is not None:
            for slow, fast in zip(self._magnet.parameters(), self.actor.parameters(), strict=True):
                slow.lerp_(fast, 1.0 if cloning else self.settings.magnet_rate)
        if 0 < len(self.past) < self.settings.snapshots and spent * self.settings.snapshots >= len(self.past):
            self.past.append(frozen(self.actor))

    def stored(self) -> Tensors:
        for number, network in enumerate(self.past):  # these never change, so each is copied once
            if not under(f"past.{number}.", self._stored_past):
                self._stored_past |= copied(network.state_dict(), f"past.{number}.")
        tensors = dict(self._stored_past)
        for name, network in self._changing().items():
            tensors |= copied(network.state_dict(), f"{name}.")
        return tensors | self._stored_moments() | stored_together(self.companions)

    def restore(self, tensors: Tensors) -> None:
        for name, network in self._changing().items():
            network.load_state_dict(under(f"{name}.", tensors))
        self.past.clear()
        self._stored_past = {}
        while weights := under(f"past.{len(self.past)}.", tensors):
            self.past.append(frozen(self.actor))
            self.past[-1].load_state_dict(weights)
        self._restore_moments(tensors)
        restore_together(self.companions, tensors)

    def _stored_moments(self) -> Tensors:
        state = self.optimiser.state_dict()["state"]
        return {
            name: tensor
            for number in state
            for name, tensor in copied(state[number], f"adam.{number}.").items()
        }

    def _restore_moments(self, tensors: Tensors) -> None:
        moments = {number: under(f"adam.{number}.", tensors) for number in range(len(self.parameters))}
        state = {number: copied(each) for number, each in moments.items() if each}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})

    def _finish(self, logits: Tensor, values: Tensor, masks: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        if self.critic is not None:
            with mixed_precision(self.settings):
                values = self.critic(states.to(self.device))
        return masked_log_probs(logits.float(), masks.to(self.device)), values.float()

    def _evaluate_rows(self, played: Experience, rows: Tensor) -> tuple[Tensor, Tensor]:
        inputs = played.observations, played.masks, played.states
        return self.evaluate_actions(*(column.index_select(0, rows) for column in inputs))

    def _forward(self, actor: nn.Module, *inputs: Tensor) -> tuple[Tensor, ...]:
        try:
            return actor(*(each.to(self.device) for each in inputs))
        except SystemExit as error:
            if self.shape["kind"] != "custom":  # it comes from the caller's signal handler
                raise
            raise PolicyError(
                f"The network {self.shape['source']} failed with {describe_failure(error)}"
            ) from error

    def _changing(self) -> dict[str, nn.Module]:
        networks = {"actor": self.actor, "critic": self.critic, "magnet": self._magnet}
        return {name: network for name, network in networks.items() if network is not None}
