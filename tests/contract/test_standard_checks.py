"""The checks that PettingZoo and Gymnasium ship, and our own audit."""

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as checks

import seatview
from seatview.audit import audit
from seatview.audit.contract.interfaces import check_pettingzoo

# Their advice against dict observations and the like, and ours about their unmasked steps.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_pettingzoo_api_and_seeds(game):
    check_pettingzoo(game, 0)


def test_pettingzoo_checks_with_flat_observations(game):
    checks.api_test(seatview.env(game, flat=True), num_cycles=30)
    checks.parallel_api_test(seatview.parallel_env(game, flat=True), num_cycles=30)


def test_gymnasium_check_env(game):
    check_env(gymnasium.make(f"seatview/{game.id}", **game.rules).unwrapped)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="This PettingZoo has no registry.")
def test_it_is_registered_with_pettingzoo(game):
    assert pettingzoo.make("aec", f"seatview/{game.id}", **game.rules).game == game
    assert pettingzoo.make("parallel", f"seatview/{game.id}", **game.rules).game == game


def test_it_passes_the_audit(game):
    assert audit(game, deals=30).failures == []
