import pickle

import numpy as np
import pytest
import torch

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from seatview.errors import InvalidInput
from seatview_baselines.networks.learned import AGENTS
from seatview_training import Settings, load_policy, preset
from tests.table import WITH_AGENTS, stacked, turns
from tests.training.runs import description

FOLDERS = sorted(file.parent for file in AGENTS.glob("*/policy.json"))


def test_no_game_has_one_that_goes_untested():
    assert {name for name in seatview.registry.BUILT_IN if "learned" in baselines.available(name)} == {
        seatview.load(name).id for name in WITH_AGENTS
    }


@pytest.mark.parametrize("game_id", WITH_AGENTS)
def test_it_beats_random(game_id):
    result = baselines.evaluate(game_id, "learned", "random", deals=150)
    assert result.to_dict()["policy"] == "learned"
    assert result.win_share_ci[0] > 1 / seatview.load(game_id).num_sides


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_each_is_small_passes_the_audit_and_comes_from_its_games_preset(folder):
    game, training = load_policy(folder).game, description(folder)["training"]
    assert sum(file.stat().st_size for file in folder.iterdir()) < 2_000_000
    assert audit(game, "learned", deals=20).failures == []
    assert training["finished"]
    is_its_preset = Settings(**training["settings"]) == preset(game, steps=training["settings"]["steps"])
    assert is_its_preset == (folder.name != "liars_dice_one_die")  # whose preset has since been improved


def test_the_agent_for_one_die_is_hard_to_exploit_unless_it_stops_mixing():
    assert baselines.exploitability("liars_dice(dice=1)", "learned").exploitability <= 0.04
    assert baselines.exploitability("liars_dice(dice=1)", "learned(greedy=True)").exploitability > 0.2


def test_it_plays_matches_and_for_points():
    assert baselines.evaluate("dominoes(match=True, reward=points)", "learned", "random", deals=50).points > 0


def test_other_rules_have_none():
    assert "learned" not in baselines.available("liars_dice(dice=3)")
    with pytest.raises(InvalidInput, match=r"only for liars_dice and liars_dice\(dice=1\).*seatview train"):
        baselines.load("learned", "liars_dice(dice=3)")
    with pytest.raises(InvalidInput, match="Did you mean greedy"):
        baselines.load("learned(gredy=True)", "liars_dice")


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_compiled_it_gives_the_probabilities_that_torch_gives(folder):
    compiled, in_torch = (load_policy(folder, greedy=False) for _ in range(2))
    assert isinstance(in_torch.network, torch.nn.Module)
    seen = stacked(turns(compiled.game, 200))
    assert 0 < np.abs(compiled.probabilities(seen) - in_torch.probabilities(seen)).max() < 1e-5


def test_a_pickle_plays_alike_and_a_change_to_the_module_takes_effect():
    agent, seen = baselines.load("learned(greedy=False)", "dominoes"), stacked(turns("dominoes", 20))
    before = agent.probabilities(seen)
    assert np.array_equal(pickle.loads(pickle.dumps(agent)).probabilities(seen), before)
    torch.nn.init.zeros_(agent.network.logit.weight)
    assert agent.compiled is None
    assert agent.probabilities(seen) == pytest.approx(
        baselines.load("random", "dominoes").probabilities(seen)
    )
    assert np.array_equal(baselines.load("learned(greedy=False)", "dominoes").probabilities(seen), before)
