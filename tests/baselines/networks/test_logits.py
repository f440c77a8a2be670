"""`from_logits` makes a policy of any network."""

import numpy as np
import pytest
import torch

import seatview
import seatview_baselines as baselines
from tests.table import legal_ids, stacked, turns


def rising(obs):
    return np.log(1 + np.indices(obs["action_mask"].shape)[1])


def rising_tensor(obs):
    return torch.tensor(rising(obs), requires_grad=True)


def nan_where_illegal(obs):
    return np.where(obs["action_mask"], rising(obs), np.nan)


@pytest.mark.parametrize("logits", [rising, rising_tensor, nan_where_illegal])
def test_it_plays_the_best_legal_action_or_draws_from_the_softmax(logits):
    seen, rng = turns("dominoes", 40), np.random.default_rng(0)
    batch, greedy = stacked(seen), baselines.from_logits("dominoes", logits)
    assert greedy.act_batch(batch, rng).tolist() == [max(legal_ids(obs)) for obs in seen]
    assert greedy.act(seen[0], rng) == max(legal_ids(seen[0]))
    weights = np.exp(rising(batch)) * batch["action_mask"]
    chances = baselines.from_logits("dominoes", logits, greedy=False).probabilities(batch)
    assert np.allclose(chances, weights / weights.sum(axis=1, keepdims=True))


def test_equal_logits_are_the_random_policy():
    even = baselines.from_logits("dominoes", lambda obs: 0 * rising(obs), greedy=False, name="even")
    ours, theirs = (baselines.evaluate("dominoes", policy, "heaviest", 200) for policy in (even, "random"))
    assert (ours.policy, ours.points) == ("even", theirs.points)


@pytest.mark.parametrize(
    ("logits", "complaint"),
    [
        (lambda obs: rising(obs)[0], "have shape"),
        (lambda obs: rising(obs) * np.nan, "NaN or infinite"),
        (lambda obs: rising(obs) - np.inf, "NaN or infinite"),
        (lambda obs: (rising(obs), None), "an array or a tensor"),
        ("net", "must be a function"),
    ],
)
def test_bad_logits_are_named(logits, complaint):
    with pytest.raises(seatview.InvalidInput, match=complaint):
        baselines.from_logits("dominoes", logits).act(turns("dominoes", 1)[0], np.random.default_rng(0))
