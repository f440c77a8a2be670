import json

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.arena.intervals import mean_interval, share_interval
from tests.table import legal_ids


class Lowest:
    def act(self, obs, rng):
        return legal_ids(obs)[0]


def test_a_seed_gives_one_result_on_any_number_of_threads():
    def result(seed, workers):
        return baselines.evaluate("dominoes", "heuristic", "random", deals=1500, seed=seed, workers=workers)

    assert result(0, 1) == result(0, 2) == result(0, 5) != result(1, 1)


@pytest.mark.parametrize("game", ["dominoes", "dominoes(seats=4)", "dominoes(match=True, target=30)"])
def test_duplicate_deals_cancel_all_luck_between_equal_deterministic_policies(game):
    result = baselines.evaluate(game, Lowest(), Lowest(), deals=50)
    assert (result.win_share, result.win_share_ci, result.points, result.points_ci) == (
        0.5,
        (0.5, 0.5),
        0,
        (0, 0),
    )


def test_the_figures_are_those_of_the_first_policy_over_deals():
    class Watcher(Lowest):
        def reset(self):
            self.hand = None

        def act(self, obs, rng):
            if self.hand is None:
                view = game.decode(obs)
                self.hand = view.hand
                dealt.append((view.hand, not view.played))
            return super().act(obs, rng)

    class Highest(Watcher):
        def act(self, obs, rng):
            super().act(obs, rng)
            return legal_ids(obs)[-1]

    game, dealt = seatview.load("dominoes", reward="points"), []
    result = baselines.evaluate(game, Watcher(), Highest(), deals=1, seed=3)
    (opener, _), (other, _) = sorted(dealt[:2], key=lambda seen: not seen[1])
    assert sorted(dealt[:2]) == sorted(dealt[2:])  # the same deal twice, and a fresh copy at each seat

    points = []
    for own in ("player_0", "player_1"):
        env = seatview.env(game)
        env.reset(options={"hands": [opener, other], "first": 0})
        while not env.terminations[own]:
            env.step(legal_ids(env.last()[0])[0 if env.agent_selection == own else -1])
        points.append(env.rewards[own])
    assert result.points == np.mean(points) != 0
    assert result.win_share == np.mean(np.sign(points)) / 2 + 0.5
    assert (result.games, result.win_share_ci) == (2, (0, 1))


def test_no_batch_holds_two_seats_of_one_deal():
    class Spy(Lowest):
        def act_batch(self, obs, rng):
            sizes.append(len(obs["observation"]))
            return obs["action_mask"].argmax(axis=1)

    sizes, spy = [], Spy()
    baselines.evaluate("dominoes(seats=4)", spy, spy, deals=1)
    assert set(sizes) == {1}
    baselines.evaluate("dominoes", spy, spy, deals=200)
    assert 100 < max(sizes) <= 200


def test_a_plain_policy_gets_arrays_that_lead_to_no_other_game():
    def act(obs, rng):
        assert obs["observation"].base is None
        return rng.choice(legal_ids(obs))

    result = baselines.evaluate("dominoes", "heuristic", act, deals=300, workers=2)
    assert result.win_share_ci[0] > 0.5
    assert result.points_ci[0] > 0
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_intervals_cover_par_about_95_times_in_100():
    results = [baselines.evaluate("dominoes", "random", "random", deals=60, seed=seed) for seed in range(300)]
    assert (
        0.91
        < np.mean([result.win_share_ci[0] <= 0.5 <= result.win_share_ci[1] for result in results])
        < 0.985
    )
    assert 0.91 < np.mean([result.points_ci[0] <= 0 <= result.points_ci[1] for result in results]) < 0.985


def test_a_few_deals_that_happen_to_tie_do_not_pass_for_certainty():
    results = [
        baselines.evaluate("dominoes", "heuristic", "heaviest", deals=5, seed=seed) for seed in range(60)
    ]
    assert any(result.win_share == 0.5 for result in results)
    assert min(result.win_share_ci[1] - result.win_share_ci[0] for result in results) > 0.3


def test_intervals_match_known_values_and_stay_honest_at_the_edge():
    assert mean_interval(np.array([1.0, 2, 3, 4, 5]), 1, 9) == pytest.approx((1.0368, 4.9632), abs=1e-4)
    shares = np.tile([0, 0.5, 0.5, 1], 500)
    assert share_interval(shares, 0.5) == pytest.approx(mean_interval(shares, 0.5, 1), abs=1e-4)
    assert share_interval(np.ones(100), 0.5) == pytest.approx((0.962, 1), abs=1e-3)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda obs, rng: 0, 'cannot "wait". Legal: "open'),
        (lambda obs, rng: 999, "cannot take action 999"),
        (lambda obs, rng: 3.0, "An action is an integer"),
        (lambda obs, rng: 1 // 0, "ZeroDivisionError"),
        (lambda obs, rng: obs["action_mask"].fill(1) or 0, 'cannot "wait"'),
    ],
)
def test_a_failing_policy_is_named_with_its_seed_and_deal(act, cause):
    with pytest.raises(seatview.PolicyError, match=rf"<lambda> .*{cause}.*seed 4, deal \d"):
        baselines.evaluate("dominoes", act, "random", deals=600, seed=4, workers=2)


@pytest.mark.parametrize("settings", [{"deals": 0}, {"deals": 2.5}, {"seed": -1}, {"workers": 0}])
def test_impossible_sizes_are_refused(settings):
    with pytest.raises(seatview.InvalidInput, match=next(iter(settings))):
        baselines.evaluate("dominoes", "random", "random", **settings)
