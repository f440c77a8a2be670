"""Between torch modules and policies. The policies themselves need no torch, and live in the baselines."""

import torch
from torch import nn

from seatview._support.forking import keep_torch_safe_in_forks
from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.policy import NetworkPolicy, TrainedPolicy, new_policy
from seatview_training.networks.network import MoveNetwork, build, shipped_shape

__all__ = ["NetworkPolicy", "compile_module", "module_of", "policy_of", "run_module"]

keep_torch_safe_in_forks()


def policy_of(game: Game, network: nn.Module, greedy: bool, name: str) -> TrainedPolicy:
    """A shipped kind plays compiled, with a copy of its weights. Any other plays as the module that it is."""
    return new_policy(
        game, compile_module(game, network) if shipped_shape(network) else network, greedy, name
    )


def compile_module(game: Game, module: nn.Module) -> CompiledNetwork:
    """A copy of a shipped kind of actor."""
    compiled = CompiledNetwork(game, shipped_shape(module) or {})
    compiled.load({name: weight.numpy(force=True) for name, weight in module.state_dict().items()})
    return compiled


def module_of(compiled: CompiledNetwork) -> nn.Module:
    """A copy as a torch module."""
    with torch.random.fork_rng(devices=[]):
        module = build(compiled.game, compiled.shape)
    module.load_state_dict({name: torch.from_numpy(view) for name, view in compiled.named().items()})
    return module.eval()


def run_module(game: Game, module: nn.Module, observations: Array, *memory: Array) -> list[Array]:
    """Its logits, and the next memory if it takes one."""
    if not isinstance(module, MoveNetwork):  # which decodes them itself
        game.read_views(observations)  # to refuse what no game could have shown
    device = next(module.parameters()).device
    with torch.inference_mode():
        logits, _, *after = module(*(torch.from_numpy(each).to(device) for each in (observations, *memory)))
        return [each.cpu().double().numpy() for each in (logits, *after)]
