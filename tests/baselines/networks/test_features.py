"""Checkpoints of the network `moves` depend on every feature, so each game's are pinned.

To print a game's entry for `features.json`: `python -m tests.baselines.networks.test_features GAME`.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import seatview
from seatview_baselines.networks.features import describe
from seatview_training.config.presets import preset_of
from tests.table import WITH_AGENTS, damaged, every_variant, legal_ids, stacked, turns

VARIANTS = [game for game in every_variant() if game.name in WITH_AGENTS or preset_of(game.name).features]


def versions(name):
    return preset_of(name).features, *preset_of(name).other_features


def summary(name, features):
    """A weighted mean of each figure, over random play."""
    game = seatview.load(name)
    parts = describe(game, features, stacked(turns(game, 1000))["observation"])[:2]
    means = [np.average(part, axis=0, weights=np.arange(len(part)) % 7 + 1) for part in parts]
    return np.concatenate(means).round(5).tolist()


@pytest.mark.parametrize("game", VARIANTS, ids=str)
def test_every_choice_is_described_by_figures_of_a_modest_size(game):
    seen = turns(game, 300) + turns(game, 300, "heuristic")
    choices = [
        (row, action) for row, obs in enumerate(seen) for action in legal_ids(obs) if legal_ids(obs)[1:]
    ]
    for features in versions(game.name):
        contexts, moves, owners, actions = describe(game, features, stacked(seen)["observation"])
        assert sorted(zip(owners, actions, strict=True)) == choices
        assert 0 < max(np.abs(contexts).max(), np.abs(moves).max()) < 20


@pytest.mark.parametrize("game", VARIANTS, ids=str)
def test_a_damaged_observation_is_refused_or_gets_finite_figures(game):
    """With bounds checks on, an overrun would be an IndexError here."""
    accepted = 0
    for observation in damaged(game, np.random.default_rng(1), 1000):
        with suppress(seatview.InvalidInput):
            for features in versions(game.name):
                parts = describe(game, features, observation[np.newaxis])
                assert all(np.isfinite(part).all() for part in parts)
                assert parts.actions.max(initial=0) < game.num_actions
            accepted += 1
    assert 0 < accepted < 1000


@pytest.mark.parametrize("game_id", dict.fromkeys(game.id for game in VARIANTS))
def test_the_features_are_those_of_their_version(game_id):
    name, pinned = (
        seatview.load(game_id).name,
        json.loads(Path(__file__).with_name("features.json").read_text()),
    )
    for features in versions(name):
        assert summary(name, features) == pytest.approx(pinned[name][str(features.version)], abs=2e-5)


if __name__ == "__main__":
    print(
        json.dumps({features.version: summary(sys.argv[1], features) for features in versions(sys.argv[1])})
    )
