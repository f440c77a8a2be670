"""Each example learns: its agent ends clear of par, and clear of the network that it began with."""

import importlib
import socket
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def check_learning(example, game, steps):
    main = importlib.import_module(f"examples.{example}").main
    before, after = main(game, steps=0), main(game, steps=steps)
    assert after.opponent == "random"
    assert after.win_share_ci[0] > max(after.par, before.win_share_ci[1])


@pytest.mark.parametrize(
    ("example", "game", "steps"),
    [
        ("sb3_ppo", "dominoes", 100_000),
        ("single_file_ppo", "dominoes", 100_000),
        ("tianshou_dqn", "liars_dice", 2000),
        ("torchrl_ppo", "liars_dice", 2000),
    ],
)
def test_it_learns_to_beat_random(example, game, steps):
    check_learning(example, game, steps)


def test_rllib_learns_to_beat_random_with_no_cluster(in_process):
    check_learning("rllib_ppo", "liars_dice", 3000)
    assert in_process == []


def test_the_guard_stops_a_cluster_and_a_connection(in_process):
    import ray

    assert ray.init.__name__ == "<lambda>"  # so the next call cannot start one
    with pytest.raises(PermissionError, match=r"ray\.init"):
        ray.init()
    with socket.create_server(("127.0.0.1", 0)) as own, socket.socket() as client:  # noqa: SIM117
        with pytest.raises(PermissionError, match=r"socket\.connect"):
            client.connect(own.getsockname())
    assert len(in_process) == 2
    in_process.clear()


def test_an_example_takes_its_settings_from_the_command_line(python):
    arguments = "--game", "liars_dice(dice=1)", "--opponent", "easy", "--steps", 1, "--deals", 10
    printed = python(EXAMPLES / "single_file_ppo.py", *arguments)
    assert printed.startswith("PPO against easy in liars_dice(dice=1), 10 deals")
