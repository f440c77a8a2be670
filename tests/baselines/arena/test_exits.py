"""A policy's `sys.exit()` is its failure, wherever it is called. Ctrl-C is not."""

import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import seatview
import seatview_baselines as baselines
from seatview.api.seat import SeatEnv
from seatview.audit import audit
from tests.table import legal_ids

SMALL = "liars_dice(dice=1)"


class Quitter:
    """It has the named method, and exits there."""

    def __init__(self, where="act"):
        setattr(self, where, self.leave)

    def act(self, obs, rng):
        return legal_ids(obs)[0]

    def leave(self, *arguments):
        sys.exit()


class Uncopyable(Quitter):
    def __init__(self):
        self.reset = dict

    __deepcopy__ = __getstate__ = Quitter.leave


class Unloadable(Quitter):
    __setstate__ = Quitter.leave


def interrupted(obs, rng):
    raise KeyboardInterrupt


def sit_against(policy):
    env = SeatEnv(SMALL, opponent=policy, seat=0)
    for seed in range(5):
        env.step(legal_ids(env.reset(seed=seed)[0])[0])


USES = {
    "evaluate": lambda policy: baselines.evaluate(SMALL, policy, "random", 4),
    "threads": lambda policy: baselines.evaluate(SMALL, policy, "random", 600, workers=2),
    "compare": lambda policy: baselines.compare(SMALL, "random", policy, deals=4),
    "audit": lambda policy: audit(SMALL, policy, deals=20),
    "seat": sit_against,
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("policy", [Quitter(), Quitter("act_batch"), Quitter("reset"), Uncopyable()])
def test_an_exit_is_a_policy_error(use, policy):
    with pytest.raises(seatview.PolicyError, match=r"failed with SystemExit: it called exit\(\)"):
        USES[use](policy)


@pytest.mark.parametrize("where", ["act", "act_batch", "probabilities"])
def test_an_exit_is_a_policy_error_in_exploitability(where):
    with pytest.raises(seatview.PolicyError, match=r"Quitter .*called exit\(\)"):
        baselines.exploitability(SMALL, Quitter(where))


def test_an_exit_in_a_worker_or_on_the_way_there_breaks_no_pool():
    causes = {Quitter(): "failed", Uncopyable(): "cannot be sent", Unloadable(): "cannot load"}
    with ProcessPoolExecutor(1) as pool:
        for policy, cause in causes.items():
            with pytest.raises(seatview.SeatviewError, match=rf"{cause} .*called exit\(\)"):
                baselines.evaluate(SMALL, policy, "random", 4, executor=pool)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("eval GAME BOT random", 2),
        ("compare GAME BOT random", 2),
        ("audit GAME --policy BOT", 2),
        ("exploit GAME BOT", 2),
        ("play GAME --opponent BOT --humans 0", 2),
        ("tournament GAME BOT random", 1),
    ],
)
def test_no_command_takes_an_exit_for_success(command, expected, cli):
    words = {"GAME": SMALL, "BOT": "tests.baselines.arena.test_exits:Quitter"}
    status, out, err = cli(*(words.get(word, word) for word in command.split()))
    assert (status, "called exit()" in out + err) == (expected, True)


@pytest.mark.parametrize("use", [*USES.values(), lambda policy: baselines.exploitability(SMALL, policy)])
def test_ctrl_c_gets_through(use):
    with pytest.raises(KeyboardInterrupt):
        use(interrupted)
