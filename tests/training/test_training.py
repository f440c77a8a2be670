"""What the loop learns, under each of its options."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from seatview.errors import InvalidInput
from seatview_training import Settings, preset, train
from seatview_training.learner import Learner
from seatview_training.networks.network import MLP
from seatview_training.ppo import update
from seatview_training.processes import Processes
from seatview_training.rollout import Rollouts
from tests.table import every_variant, legal_ids, stacked, turns
from tests.training.runs import EVERYTHING, TINY, description, lines, same_weights, trained, weights

SHORT = {"steps": 60_000, "num_envs": 256, "minibatch": 256, "hidden": (32,), "learning_rate": 0.01}


class Lowest:
    """Plays its first legal action, and notes whom it was asked for."""

    def __init__(self):
        self.seen = []

    def act(self, obs, rng):
        return legal_ids(obs)[0]

    def act_batch(self, obs, rng):
        self.seen.extend(obs["observation"].copy())
        return obs["action_mask"].argmax(axis=1)


class Own(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.both = nn.Sequential(nn.Dropout(), nn.Linear(game.observation_size, game.num_actions + 1))

    def forward(self, observations):
        both = self.both(observations)
        return both[:, 1:], both[:, 0]


def rollouts(game, **changes):
    game, settings = seatview.load(game), Settings(num_envs=64, rollout=32, hidden=(8,), **changes)
    return Rollouts(game, Learner(game, settings, torch.device("cpu")))


def entropy(agent):
    chances = agent.probabilities(stacked(turns(agent.game, 200)))
    return -(chances * np.log(chances + 1e-12)).sum(axis=1).mean()


def test_self_play_learns_to_beat_random(run):
    assert baselines.evaluate("dominoes", run, "random", deals=2000).win_share_ci[0] > 0.58


@pytest.mark.parametrize(("game", "bar"), [("dominoes(seats=4)", 0.53), ("liars_dice(seats=3,dice=2)", 0.38)])
def test_teams_and_three_seats_learn(game, bar, tmp_path):
    agent = trained(game, tmp_path, **SHORT, entropy=0.02, greedy=True)
    assert baselines.evaluate(game, agent, "random", deals=2000).win_share_ci[0] > bar


@pytest.mark.parametrize("game", every_variant(), ids=str)
def test_every_game_trains_and_loads(game, tmp_path):
    agent, seen = trained(game, tmp_path), stacked(turns(game, 5))
    assert np.array_equal(baselines.load(tmp_path, game).probabilities(seen), agent.probabilities(seen))


def test_it_learns_the_best_reply_to_a_named_opponent(tmp_path):
    game = "goofspiel(cards=4)"
    agent = trained(game, tmp_path, **SHORT, opponents=Lowest(), greedy=True, network="mlp")
    assert baselines.evaluate(game, agent, Lowest(), deals=200).win_share == 1


@pytest.mark.parametrize(
    ("game", "opponents", "share"),
    [
        ("goofspiel", lambda foe: foe, 1 / 2),
        ("goofspiel", lambda foe: [("self", 3), (foe, 1)], 1 / 8),
        ("goofspiel", lambda foe: [("past", 1), (foe, 1)], 1 / 4),
        ("hokm", lambda foe: foe, 1 / 2),
        ("dominoes(seats=4)", lambda foe: [("self", 1), (foe, 1)], 1 / 4),
    ],
)
def test_an_opponent_makes_its_share_of_the_moves_and_none_is_learned_from(game, opponents, share):
    foe, rng = Lowest(), np.random.default_rng(0)
    games = rollouts(game, opponents=opponents(foe))
    usable = sum(len(games.collect(rng).usable) for _ in range(8))
    assert len(foe.seen) / (8 * 64 * 32) == pytest.approx(share, abs=0.04)
    assert 0 < usable <= 8 * 64 * 32 - len(foe.seen)


def test_past_gathers_copies_that_differ(tmp_path):
    trained("dominoes", tmp_path, steps=1280, opponents="past", snapshots=4)
    stored = weights(tmp_path, "resume.safetensors")
    assert len({stored[name].sum().item() for name in stored if name.endswith(".move.weight")}) == 1 + 4


def test_a_warm_start_copies_its_teacher(tmp_path):
    agent = trained("dominoes", tmp_path, **SHORT, clone="heaviest", clone_share=1)
    seen = stacked([obs for obs in turns("dominoes", 600) if len(legal_ids(obs)) > 2])

    def pips(policy):
        names = map(agent.game.action_name, policy.act_batch(seen, np.random.default_rng(0)))
        return np.array([int(name.split()[1][0]) + int(name.split()[1][2]) for name in names])

    assert np.mean(pips(agent) == pips(baselines.load("heaviest", "dominoes"))) > 0.95


def test_the_entropy_bonus_and_the_magnet_each_keep_play_mixed(tmp_path):
    def mixing(name, **changes):
        return entropy(trained("dominoes", tmp_path / name, **SHORT, greedy=False, **changes))

    uniform = entropy(baselines.load("random", "dominoes"))
    assert mixing("free", entropy=0) < 0.7 * uniform
    assert mixing("bonus", entropy=3, entropy_end=3) > 0.97 * uniform
    assert mixing("magnet", entropy=0, magnet=3, reference="random") > 0.97 * uniform


def test_the_magnet_pulls_toward_its_reference(run, tmp_path):
    reference = baselines.load(run, "dominoes", greedy=False)
    trained("dominoes", tmp_path, **SHORT, entropy=0, magnet=10, reference=reference)
    pulls = [row["magnet_kl"] for row in lines(tmp_path / "metrics.jsonl")]
    assert pulls[-1] < pulls[0] / 5


class OneAtATime(Lowest):
    """Its `probabilities` knows nothing of batches, and need not."""

    def probabilities(self, obs):
        return np.eye(len(obs["action_mask"]))[obs["action_mask"].argmax()]


def test_a_reference_of_ones_own_is_asked_about_one_observation_at_a_time():
    game, seen = seatview.load("dominoes"), stacked(turns("dominoes", 9))
    learner = Learner(game, Settings(magnet=1, reference=OneAtATime()), torch.device("cpu"))
    pulled_to = learner.reference(*map(torch.from_numpy, (seen["observation"], seen["action_mask"])))
    assert np.array_equal(pulled_to.argmax(dim=1), seen["action_mask"].argmax(axis=1))


def test_the_critic_sees_every_seat_and_the_actor_only_its_own():
    games, game = rollouts("hokm", critic=True), seatview.load("hokm")
    played = games.collect(np.random.default_rng(0))
    states = played.states[played.usable].reshape(-1, 4, game.observation_size)
    assert torch.equal(states[:, 0], played.observations[played.usable])
    tables = [[set(game.decode(seen.numpy()).to_dict()["hand"]) for seen in state] for state in states[-20:]]
    assert all(sum(map(len, hands)) == len(set.union(*hands)) for hands in tables)
    assert any(all(hands) for hands in tables)  # not in each: before trump is named, only the Hakem has cards


def test_the_critic_is_no_part_of_the_policy(tmp_path):
    trained("dominoes", tmp_path / "with", **EVERYTHING)
    trained("dominoes", tmp_path / "without")
    assert weights(tmp_path / "with").keys() == weights(tmp_path / "without").keys()
    assert audit("dominoes", str(tmp_path / "with"), deals=20).failures == []

    learner = Learner(seatview.load("dominoes"), preset("dominoes", critic=True), torch.device("cpu"))
    assert not {id(each) for each in learner.actor.parameters()} & set(map(id, learner.critic.parameters()))


def test_a_network_of_ones_own_trains_and_loads_only_when_it_is_named(tmp_path):
    agent, seen = trained("dominoes", tmp_path, network=Own, greedy=False), stacked(turns("dominoes", 5))
    assert description(tmp_path)["network"] == {"kind": "custom", "source": f"{__name__}:Own"}
    with pytest.raises(InvalidInput, match="never chooses code to run"):
        baselines.load(tmp_path, "dominoes")
    loaded = baselines.load(tmp_path, "dominoes", network=Own)
    assert np.array_equal(loaded.probabilities(seen), agent.probabilities(seen))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network": "mpl"}, "Unknown network"),
        ({"network": "nowhere:Net"}, "No module named 'nowhere'"),
        ({"network": lambda game: nn.Linear(3, 3)}, "Cannot use the network"),
        ({"opponents": "heuristc"}, "heuristic"),
        ({"opponents": ["heuristic", "self", "heuristic"]}, "heuristic twice"),
        ({"clone": "nobody"}, "nobody"),
        ({"score_against": "nobody", "scores": 1}, "nobody"),
        ({"reference": "random"}, "magnet is above 0"),
        ({"reference": "heuristic", "magnet": 1}, "has no probabilities"),
        ({"device": "cuda:99"}, "no device cuda:99"),
        ({"device": "gpu"}, "cpu, cuda or cuda:N"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(changes, cause, tmp_path):
    with pytest.raises(InvalidInput, match=cause):
        trained("dominoes", tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()


def test_the_script_to_copy_runs(python):
    assert "against heuristic" in python(Path(__file__).parents[2] / "training" / "train.py", "mine", "0.01")


class Remembering(Lowest):
    def reset(self):
        pass


@pytest.mark.parametrize(("opponents", "is_staggered"), [("self", True), (Remembering(), False)])
def test_games_of_a_fixed_length_are_staggered_unless_an_opponent_must_see_them_whole(
    opponents, is_staggered
):
    games, rng = rollouts("goofspiel", opponents=opponents), np.random.default_rng(0)
    for _ in range(3):
        games.collect(rng)
        ending = games._done[games._start : games._stop].sum(axis=1)
        assert (ending.min() > 1 and ending.max() < 4) if is_staggered else set(ending) == {0, 64}


def test_in_a_match_the_learner_is_paid_each_deals_points_unless_told_otherwise():
    def rewards(reward):
        games = rollouts("dominoes(match=True)", reward=reward)
        games.collect(np.random.default_rng(0))
        return np.abs(games._rewards[games._start :])

    assert (preset("dominoes(match=True)").reward, preset("dominoes").reward) == ("points", None)
    assert rewards("Points").max() > 1
    assert rewards(None).max() <= 1
    with pytest.raises(InvalidInput, match="reward is win, points or none"):
        Settings(reward="chips")


def test_in_a_cooperative_game_a_named_policy_is_the_partner():
    partner = Lowest()
    rollouts("hanabi", opponents=partner).collect(np.random.default_rng(0))
    assert len(partner.seen) / (64 * 32) == pytest.approx(0.5, abs=0.05)


def test_the_agent_can_be_the_mean_of_the_last_updates(tmp_path):
    def settings(**changes):
        return preset("dominoes", **TINY | {"steps": 1024} | changes)

    latest = []
    train("dominoes", tmp_path / "plain", settings(), on_update=lambda update: latest.append(update.policy))
    agent = train("dominoes", tmp_path / "mean", settings(average=0.5))
    for name, saved in weights(tmp_path / "mean").items():
        each = [policy.compiled.named()[name] for policy in latest]
        assert saved.numpy() == pytest.approx(np.average(each[4:], 0, [4, 3, 2, 1]), abs=1e-6)
        assert np.array_equal(saved.numpy(), agent.compiled.named()[name])
    assert not same_weights(tmp_path / "plain", tmp_path / "mean")


def hooked(game):
    network = MLP(game, (8,))
    network.logits.register_forward_hook(
        lambda module, inputs, logits: logits + torch.arange(game.num_actions)
    )
    return network


def test_a_network_of_ones_own_made_from_a_shipped_class_plays_as_the_module_that_it_is(tmp_path):
    agent, seen = trained("dominoes", tmp_path, network=hooked, greedy=False), stacked(turns("dominoes", 9))
    loaded = baselines.load(tmp_path, "dominoes", network=hooked)
    assert np.array_equal(agent.probabilities(seen), loaded.probabilities(seen))


@pytest.mark.parametrize("method", ["judge", "evaluate_actions"])
def test_a_learners_own_evaluation_serves_play_and_learning(method):
    def noted(self, *inputs):
        learning.add(torch.is_grad_enabled())
        return getattr(Learner, method)(self, *inputs)

    game, cpu, learning = seatview.load("dominoes"), torch.device("cpu"), set()
    learner = type("Mine", (Learner,), {method: noted})(game, Settings(num_envs=8, hidden=(8,)), cpu)
    update(learner, Rollouts(game, learner).collect(np.random.default_rng(0)), Processes(cpu), 0, False)
    assert learning == {False, True}


def test_the_first_update_is_not_charged_to_a_budget_in_minutes(tmp_path):
    trained("dominoes", tmp_path, steps=None, minutes=0.001)
    rows = list(map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines()))
    assert rows[0]["seconds"] == 0 < rows[-1]["seconds"]
