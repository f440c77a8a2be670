"""Compiled networks give what torch gives, from Python and from a kernel."""

import numpy as np
import pytest
import torch

import seatview
from seatview.core import allocating_driver, local
from seatview.core.base import Moves
from seatview.engine.kernels import kernels
from seatview.errors import InvalidInput
from seatview_baselines.networks.calls import network_kernel
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.forward import new_block
from seatview_training.networks.network import build, masked_log_probs
from tests.table import stacked, turns

# Widths that fill no whole vector, and a game with more moves than fit in one block.
CASES = [
    ("dominoes", {"kind": "mlp", "hidden": (19,)}),
    ("dominoes", {"kind": "mlp", "hidden": (32, 1, 50)}),
    ("dominoes", {"kind": "moves", "features": 1, "hidden": (33, 7), "move_hidden": (20, 48, 3)}),
    ("liars_dice", {"kind": "moves", "features": 1, "hidden": (16,), "move_hidden": (5,)}),
]


def twins(name, shape):
    game = seatview.load(name)
    torch.manual_seed(0)
    module, compiled = build(game, shape).requires_grad_(False), CompiledNetwork(game, shape)
    for weight in module.parameters():
        weight.normal_(0.05, weight.shape[-1] ** -0.5)
    compiled.load({key: weight.numpy() for key, weight in module.state_dict().items()})
    return game, module, compiled


def probabilities(logits, masks):
    return masked_log_probs(torch.as_tensor(logits).double(), torch.from_numpy(masks)).exp().numpy()


@pytest.mark.parametrize(("name", "shape"), CASES)
def test_probabilities_agree_with_torch_and_ignore_the_other_rows(name, shape):
    game, module, compiled = twins(name, shape)
    observations, masks = stacked(turns(game, 300)).values()
    logits = compiled.logits(observations, masks)
    expected = probabilities(module(torch.from_numpy(observations))[0], masks)
    assert np.abs(expected - masks / masks.sum(axis=1, keepdims=True)).max() > 0.01
    assert np.abs(probabilities(logits, masks) - expected).max() < 1e-5
    assert np.array_equal(compiled.logits(observations[7:18], masks[7:18]), logits[7:18])
    assert compiled.logits(observations[:0], masks[:0]).shape == (0, game.num_actions)


@pytest.mark.parametrize(("name", "shape"), CASES[1:3])
def test_a_kernel_calls_a_network_on_a_view(name, shape):
    game, module, compiled = twins(name, shape)
    call_network, list_moves = network_kernel(compiled), kernels(game.spec).list_moves

    @allocating_driver
    def ask(network, views, table, values):
        block, moves, probs = new_block(network), local(Moves), np.empty(table.shape[1], np.float32)
        for row in range(len(views)):
            list_moves(views[row], moves)
            values[row] = call_network(network, block, views[row], moves, probs)
            for move in range(moves.count):
                table[row, moves.actions[move]] = probs[move]

    observations, masks = stacked([obs for obs in turns(game, 60) if obs["action_mask"].sum() > 1]).values()
    table, values = np.zeros(masks.shape), np.zeros(len(masks))
    ask(compiled.network, game.read_views(observations), table, values)
    logits, expected = module(torch.from_numpy(observations))
    assert table == pytest.approx(probabilities(logits, masks), abs=1e-5)
    assert values == pytest.approx(expected.numpy(), abs=1e-5)


@pytest.mark.parametrize(("name", "shape"), CASES[1:3])
def test_what_no_game_shows_is_refused(name, shape):
    game, _, compiled = twins(name, shape)
    observations, masks = stacked(turns(game, 5)).values()
    observations[3, 0] = 0.4
    with pytest.raises(InvalidInput, match="Row 3 is not an observation"):
        compiled.logits(observations, masks)
