"""The deals of the copies that SuperSuit makes of an environment."""

import pytest
import supersuit

import seatview


@pytest.mark.parametrize(("before", "after", "deals"), [(None, None, 8), (0, None, 1), (0, 1, 8)])
def test_copies_share_a_deal_only_if_the_last_seed_came_before_the_copying(before, after, deals):
    env = seatview.parallel_env("dominoes", flat=True)
    env.reset(seed=before)
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 8)
    observations, _ = envs.reset(seed=after)
    assert len({game.tobytes() for game in observations.reshape(8, -1)}) == deals
