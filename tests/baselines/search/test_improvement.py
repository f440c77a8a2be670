"""`search`: what it makes of a policy, and which policies it takes."""

import pickle

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from seatview_baselines.policies import RandomPolicy
from seatview_baselines.search.improvement.beliefs import resample
from seatview_baselines.search.improvement.simulator import Simulator
from seatview_baselines.search.improvement.update import Advantages, advantages, improved
from tests.table import deal, stacked, turns
from tests.toys import DICE

FOLD, CALL = 1, 2


class Timid:
    """A user's policy, which takes one observation at a time. It folds if it can, and never raises."""

    def probabilities(self, obs):
        assert obs["observation"].ndim == 1
        return np.eye(4)[FOLD if obs["action_mask"][FOLD] else CALL]

    def act(self, obs, rng):
        return int(self.probabilities(obs).argmax())


def test_it_finds_a_move_that_a_users_policy_never_makes():
    table = deal("leduc_poker", "JS", "KS", stock="KH").play("call", "call", "raise")
    searched = baselines.Search(table.game, Timid(), step=1000, samples=50)
    assert Timid().act(table.obs(), None) == FOLD
    assert "fold" not in table.choices(searched)


def test_a_policy_may_value_the_worlds_in_its_own_way():
    class Contrary(Simulator):
        def outcomes(self, worlds, moves, key):
            outcomes, asked = super().outcomes(worlds, moves, key)
            return -outcomes, asked

    class Loser(RandomPolicy):
        def simulator(self):
            return Contrary

    table = deal("leduc_poker", "JS", "KS", stock="KH").play("call", "call", "raise")
    assert table.choices(baselines.Search(table.game, Loser(table.game, "loser"), step=1000)) == {"fold"}


def test_a_small_step_stays_mixed_and_none_is_the_policy():
    table = deal("leduc_poker", "JS", "KS", stock="KH").play("call", "call", "raise")
    still, small, large = (
        baselines.load(f"search(policy=random, step={step})", table.game).probabilities(table.obs())
        for step in (0, 1, 1000)
    )
    assert still == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert large[FOLD] < 1e-6 < 0.01 < small[FOLD] < 0.1
    assert large.max() > 0.999


def test_it_lowers_the_exploitability_of_a_weak_policy_in_leduc():
    weak = baselines.solve("leduc_poker", algorithm="cfr", iterations=3)
    searched = baselines.Search("leduc_poker", weak.policy, samples=60)
    assert baselines.exploitability("leduc_poker", searched).exploitability < 0.9 * weak.exploitability


def test_its_probabilities_follow_from_the_observation_alone():
    searched, seen = baselines.load("search(policy=random, samples=20)", "dominoes"), turns("dominoes", 12)
    together = pickle.loads(pickle.dumps(searched)).probabilities(stacked(seen))
    assert np.array_equal(together, [searched.probabilities(obs) for obs in seen])
    assert not np.array_equal(together, searched.policy.probabilities(stacked(seen)))


def test_it_passes_the_audit():
    assert audit("leduc_poker", policy="search(policy=random, samples=8)", deals=20).passed


def test_its_name_loads_it_again():
    searched = baselines.load("search(policy=learned(greedy=False), budget=300)", "dominoes")
    assert baselines.load(searched.name, "dominoes").policy.greedy is False


@pytest.mark.parametrize(
    ("game", "name", "complaint"),
    [
        ("dominoes", "search(policy=pimc)", "cannot improve pimc: it needs a policy that has probabilities"),
        ("dominoes", "search(policy=exprt)", "Unknown dominoes policy 'exprt'"),
        ("dominoes", "search(policy=random, depth=2)", "Unknown search option 'depth'"),
        ("hanabi", "search(policy=random, objective=win)", "objective=win"),
        (DICE, "search(policy=random)", "search"),
    ],
)
def test_it_refuses_by_name(game, name, complaint):
    with pytest.raises(seatview.SeatviewError, match=complaint):
        baselines.load(name, game)


def test_it_reports_a_policy_whose_probabilities_are_wrong():
    class Faulty(Timid):
        def probabilities(self, obs):
            return super().probabilities(obs) * (1 if obs["action_mask"][FOLD] == 0 else 0.5)

    with pytest.raises(seatview.PolicyError, match=r"Faulty add up to 0\.5"):
        deal("leduc_poker", "JS", "KS").choices(baselines.Search("leduc_poker", Faulty()))


def test_it_refuses_a_mask_of_another_observation():
    obs = deal("leduc_poker", "JS", "KS").obs() | {"action_mask": np.array([0, 1, 1, 0], np.int8)}
    with pytest.raises(seatview.InvalidInput, match="mask does not belong"):
        baselines.load("search(policy=random)", "leduc_poker").probabilities(obs)


def test_an_advantage_within_the_noise_changes_nothing():
    prior, estimate = np.array([1.0, 0.0]), Advantages(np.array([0.0, 0.1]), np.array([0.0, 0.08]))
    assert improved(prior, estimate, margin=2, step=1000).tolist() == [1, 0]
    assert improved(prior, estimate, margin=1, step=1000) == pytest.approx([0, 1], abs=1e-6)


def test_one_heavy_world_proves_nothing():
    outcomes, prior = np.tile([0.0, 1.0], (50, 1)), np.array([1.0, 0.0])
    assert improved(prior, advantages(outcomes, np.r_[20.0, np.zeros(49)], prior), 1, 1000)[0] == 1
    assert improved(prior, advantages(outcomes, np.zeros(50), prior), 1, 1000)[1] == 1


def test_resampling_keeps_each_worlds_share():
    with np.errstate(divide="ignore"):
        kept, log_weights = resample(np.log([0.5, 0.0, 0.25, 0.25, 0.0]), 4, offset=0.999999)
    assert (kept.tolist(), np.exp(log_weights).tolist()) == ([0, 2, 3], pytest.approx([0.5, 0.25, 0.25]))


@pytest.mark.parametrize("name", ["expert", "search"])
def test_a_users_policy_or_folder_keeps_a_name_that_came_later(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    baselines.solve("kuhn_poker", iterations=1).save(name)
    assert baselines.exploitability("kuhn_poker", name).exploitability > 0.1
    monkeypatch.setattr(baselines.registry, "_registered", {})
    monkeypatch.chdir(tmp_path / name)
    baselines.register(name, lambda game: Timid())
    assert isinstance(baselines.load(name, "leduc_poker"), Timid)
