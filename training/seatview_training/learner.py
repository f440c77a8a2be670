"""All that learning changes: the actor, the critic, the magnet, past copies and the optimiser."""

import copy
import warnings
from typing import Any

import torch
from torch import Tensor, nn

from seatview._support.naming import describe_failure
from seatview.engine.game import Game
from seatview.engine.policy import find_policy, policy_name
from seatview.errors import InvalidInput, PolicyError
from seatview_baselines.probabilities import stated_probabilities
from seatview_training.config.settings import PAST, Settings
from seatview_training.networks.network import (
    Critic,
    build,
    build_custom,
    has_bfloat16,
    masked_log_probs,
    mixed_precision,
    shape_of,
)
from seatview_training.networks.tensors import Tensors, copied, under

_LEAST_PROB = 1e-6  # keeps the KL divergence finite where a reference never plays a legal move


class Diverged(InvalidInput):
    def __str__(self) -> str:
        return "Training has diverged: its numbers are no longer finite. Try a lower learning_rate."


class Learner:
    def __init__(self, game: Game, settings: Settings, device: torch.device) -> None:
        self._game, self.settings, self.device = game, settings, device
        if settings.bfloat16 and not has_bfloat16(device.type):
            warnings.warn(f"This {device.type} has no bfloat16, so training is in float32.", stacklevel=1)
        self.shape = shape_of(game, settings)
        is_custom = self.shape["kind"] == "custom"
        actor = build_custom(game, settings.network) if is_custom else build(game, self.shape)
        self.actor = actor.to(device).eval()
        self.critic = Critic(game, settings.critic_hidden).to(device) if settings.critic else None
        self.trained: list[nn.Module] = [self.actor] if self.critic is None else [self.actor, self.critic]
        self.parameters = [weight for network in self.trained for weight in network.parameters()]
        self.optimiser = torch.optim.Adam(self.parameters, eps=1e-5, fused=True)

        self._reference: Any = None if settings.reference is None else find_policy(settings.reference, game)
        if self._reference is not None and not settings.magnet:
            raise InvalidInput("reference has no effect unless magnet is above 0.")
        if self._reference is not None and not hasattr(self._reference, "probabilities"):
            raise InvalidInput(
                f"The reference {policy_name(self._reference)} has no probabilities. Use random or a "
                "checkpoint, or clone it and leave reference out."
            )
        self._magnet = self._frozen() if settings.magnet and self._reference is None else None
        self.past = [self._frozen()] if any(policy == PAST for policy, _ in settings.opponents) else []
        self._stored_past: Tensors = {}

    def evaluate_actions(self, observations: Tensor, masks: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities of the actions, and values. Only the critic, if there is one, gets the states."""
        with mixed_precision(self.settings):
            logits, values = self._forward(self.actor, observations)
            if self.critic is not None:
                values = self.critic(states.to(self.device))
        return masked_log_probs(logits.float(), masks.to(self.device)), values.float()

    judge = evaluate_actions  # its earlier name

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
        """After an update, move the magnet, and keep a copy for `past` if one is due."""
        if self._magnet is not None:
            for slow, fast in zip(self._magnet.parameters(), self.actor.parameters(), strict=True):
                slow.lerp_(fast, 1.0 if cloning else self.settings.magnet_rate)
        if 0 < len(self.past) < self.settings.snapshots and spent * self.settings.snapshots >= len(self.past):
            self.past.append(self._frozen())

    def stored(self) -> Tensors:
        for number, network in enumerate(self.past):  # these never change, so each is copied once
            if not under(f"past.{number}.", self._stored_past):
                self._stored_past |= copied(network.state_dict(), f"past.{number}.")
        tensors = dict(self._stored_past)
        for name, network in self._changing().items():
            tensors |= copied(network.state_dict(), f"{name}.")
        for number, moments in self.optimiser.state_dict()["state"].items():
            tensors |= copied(moments, f"adam.{number}.")
        return tensors

    def restore(self, tensors: Tensors) -> None:
        for name, network in self._changing().items():
            network.load_state_dict(under(f"{name}.", tensors))
        self.past.clear()
        self._stored_past = {}
        while weights := under(f"past.{len(self.past)}.", tensors):
            self.past.append(self._frozen())
            self.past[-1].load_state_dict(weights)
        moments = {number: under(f"adam.{number}.", tensors) for number in range(len(self.parameters))}
        state = {number: copied(each) for number, each in moments.items() if each}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})

    def _forward(self, actor: nn.Module, observations: Tensor) -> tuple[Tensor, Tensor]:
        try:
            return actor(observations.to(self.device))
        except SystemExit as error:
            if self.shape["kind"] != "custom":  # it comes from the caller's signal handler
                raise
            raise PolicyError(
                f"The network {self.shape['source']} failed with {describe_failure(error)}"
            ) from error

    def _changing(self) -> dict[str, nn.Module]:
        networks = {"actor": self.actor, "critic": self.critic, "magnet": self._magnet}
        return {name: network for name, network in networks.items() if network is not None}

    def _frozen(self) -> nn.Module:
        frozen = copy.deepcopy(self.actor).requires_grad_(False)
        frozen.zero_grad()
        return frozen
