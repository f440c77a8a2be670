import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import driver
from seatview_baselines.bots.dominoes.players import _classic_search, _solve
from tests.table import deal, legal_ids, playing, turns

GAME = seatview.load("dominoes")


def pips(hand):
    return sum(int(tile[0]) + int(tile[2]) for tile in hand)


def test_heaviest_plays_the_most_pips_and_breaks_ties_at_random():
    table = deal("dominoes", "4-6 5-5 0-0 0-1 0-2 1-1 1-2")
    assert table.choices("heaviest") == {"open 4-6", "open 5-5"}


def test_the_heuristic_sheds_a_double_before_a_tile_of_equal_weight():
    table = deal("dominoes", "4-4 3-5 0-3 0-4 1-4 2-5 0-1")
    assert (table.choices("heaviest"), table.choices("heuristic")) == ({"open 4-4", "open 3-5"}, {"open 4-4"})


def test_the_heuristic_leaves_ends_that_the_opponent_has_passed_on():
    table = deal("dominoes", "0-1 1-2 0-2 2-3 6-6 5-5 4-4", "3-3 3-4 3-5 3-6 4-5 4-6 5-6")
    table.play("open 0-1", "pass", "play 1-2 on 1", "pass")
    assert table.choices("heaviest") == {"play 2-3 on 2"}
    assert table.choices("heuristic") <= {"play 0-2 on 0", "play 0-2 on 2"}


def minimax(world, plies, leaf):
    if world.done or plies == 0:
        return leaf(world)
    values = []
    for action in world.legal_actions():
        child = world.copy()
        child.step(action)
        values.append(minimax(child, plies - 1, leaf))
    return max(values) if world.to_move == 0 else min(values)


def classic_leaf(world):
    view, other = world.view(0), world.view(1).hand
    if not view.hand or not other:
        return 10_000 if other else -10_000
    if world.done:
        return 5_000 * np.sign(pips(other) - pips(view.hand))
    return (
        pips(other)
        - pips(view.hand)
        + 0.5 * sum(str(end) in tile for tile in view.hand for end in set(view.ends))
    )


@driver
def searches(states, plies):
    return (
        _classic_search(states[0], plies, -1e4, 1e4, False),
        _solve(states[0], True),
        _solve(states[0], False),
    )


def test_alpha_beta_agrees_with_plain_minimax():
    rng, game = np.random.default_rng(0), seatview.load(GAME, reward="points")
    views = [view for obs in turns(game, 160) if len((view := game.decode(obs)).played) > 2]
    for world in (game.sample_world(view, rng) for view in views[::2]):
        assert searches(world.tables.states, 5) == (
            minimax(world, 5, classic_leaf),
            minimax(world, 99, lambda end: end.rewards[0]),
            minimax(world, 99, lambda end: (0 in end.view(0).winners) / len(end.view(0).winners)),
        )


def test_classic_pimc_forgets_passes_unless_it_has_memory():
    def moves(policy, observation, mask):
        return baselines.load(policy, GAME).act(
            {"observation": observation, "action_mask": mask}, np.random.default_rng(0)
        )

    changed = {"classic_pimc": 0, "classic_pimc(memory=True)": 0}
    for obs in turns(GAME, 1500):
        if GAME.decode(obs).passed_after[1] and len(legal_ids(obs)) > 1:
            erased = obs["observation"].copy()
            erased[GAME.layout.slices["passed_after"]] = 0
            for policy in changed:
                changed[policy] += (
                    len({moves(policy, seen, obs["action_mask"]) for seen in (obs["observation"], erased)})
                    - 1
                )
    assert changed["classic_pimc"] == 0 < changed["classic_pimc(memory=True)"]


@pytest.mark.parametrize(
    "policy", ["pimc(samples=20)", "pimc(samples=1, combine=vote)", "ismcts(playout=random)"]
)
def test_search_finds_the_best_move_when_the_other_hand_is_certain(policy):
    env, rng, decisive = seatview.env("dominoes(seats=4)"), np.random.default_rng(0), 0
    bot = baselines.load(policy, env.game)
    for seed in range(150):
        for agent, obs, _ in playing(env, seed):
            if len(legal_ids(obs)) < 2 or sum(env.view(agent).tiles_held) > 7:
                continue
            worlds = [env.game.sample_world(env.view(agent), rng) for _ in range(25)]
            if len({str([world.view(seat).hand for seat in range(4)]) for world in worlds}) == 1:
                worth = {action: team_minimax(worlds[0], action) for action in legal_ids(obs)}
                decisive += len(set(worth.values())) > 1
                assert worth[bot.act(obs, rng)] == max(worth.values())
    assert decisive >= 1


def team_minimax(world, action):
    world = world.copy()
    world.step(action)
    if world.done:
        return world.rewards[0]
    return (min if world.to_move % 2 else max)(team_minimax(world, reply) for reply in world.legal_actions())
