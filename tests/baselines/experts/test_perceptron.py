import numpy as np
import pytest

from seatview.core import driver
from seatview.errors import InvalidInput
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.perceptron import LANES, flattened, forward, stored_weights, weight_count


@driver
def run(weights, inputs, hidden, outputs, activations, rows):
    return forward(weights, inputs, hidden, outputs, activations, rows)


@pytest.mark.parametrize("outputs", [1, LANES])
@pytest.mark.parametrize("rows", [1, 6])
def test_it_agrees_with_numpy(outputs, rows):
    rng, inputs, hidden = np.random.default_rng(0), 7, 2 * LANES
    shapes = (inputs, hidden), (hidden, hidden), (hidden, outputs)
    layers = [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in shapes]
    expected = given = rng.normal(size=(rows, inputs))
    for depth, (matrix, bias) in enumerate(layers):
        expected = (np.maximum(expected, 0) if depth else expected) @ matrix + bias

    weights, activations = flattened(layers), np.full(rows * (inputs + 2 * hidden + outputs), np.nan, "f4")
    activations[: given.size] = given.ravel()
    start = run(weights, inputs, hidden, outputs, activations, rows)
    assert len(weights) == weight_count(inputs, hidden, outputs)
    assert activations[start:] == pytest.approx(expected.ravel(), abs=1e-3)


@pytest.mark.parametrize("arrays", [{"other": np.ones(3)}, {"a": np.ones(2)}, {"a": np.full(3, np.nan)}])
def test_weights_that_do_not_fit_are_refused(tmp_path, arrays):
    save_arrays(tmp_path / "weights.safetensors", arrays)
    with pytest.raises(InvalidInput, match="it needs 3 weights as a"):
        stored_weights(tmp_path / "weights.safetensors", "a", 3)
