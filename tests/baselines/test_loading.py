import sys

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import legal_ids, stacked, turns

MODULE = """
class Plain:
    def act(self, obs, rng):
        return int(obs["action_mask"].argmax())

class NeedsGame(Plain):
    def __init__(self, game, level=0):
        self.name = f"{game} {level}"

def make(game):
    return NeedsGame(game)

def act(obs, rng=None):
    return Plain().act(obs, rng)

ready = Plain()
"""


@pytest.mark.parametrize(
    ("attribute", "name"),
    [
        ("ready", None),
        ("Plain", None),
        ("NeedsGame(level=2)", "dominoes 2"),
        ("make", "dominoes 0"),
        ("act", "act"),
    ],
)
def test_a_module_may_offer_an_object_a_class_a_factory_or_a_function(attribute, name, tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)
    policy, obs = baselines.load(f"my_bots:{attribute}", "dominoes"), turns("dominoes", 1)[0]
    assert (policy.act(obs, None), getattr(policy, "name", None)) == (legal_ids(obs)[0], name)


def test_names_and_options_are_read_as_people_type_them():
    assert (
        baselines.load(" Classic-PIMC( memory=true )", "dominoes", depth=3).name
        == "classic_pimc(depth=3, memory=True)"
    )


@pytest.mark.parametrize(
    ("policy", "game", "cause"),
    [
        ("pmic", "dominoes", "Did you mean pimc"),
        ("pimc(sample=3)", "dominoes", "Did you mean samples"),
        ("pimc(samples=1000000000)", "dominoes", "to 100,000"),
        ("random(game=1)", "dominoes", "Unknown random option"),
        ("classic_pimc", "dominoes(seats=4)", "two seats without drawing"),
        ("no/such/run", "dominoes", "no checkpoint folder"),
        ("no/such(run)/here", "dominoes", "no checkpoint folder"),
        ("no_such_module:Bot", "dominoes", "Cannot import"),
        ("math:pi", "dominoes", "no method act"),
        (baselines.load("heuristic", "dominoes"), "dominoes(seats=4)", "is for dominoes, not for"),
    ],
)
def test_a_wrong_policy_is_explained(policy, game, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        baselines.load(policy, game)


def test_a_registered_policy_loads_by_name_but_replaces_no_baseline(monkeypatch):
    monkeypatch.setattr(baselines.registry, "_registered", {})

    def lazy(game, **options):
        return baselines.load("heaviest", game)

    baselines.register("lazy", lazy, game="dominoes")
    baselines.register("random", lazy)
    assert (baselines.load("lazy", "dominoes").name, baselines.load("random", "dominoes").name) == (
        "heaviest",
        "random",
    )


def test_a_bot_checks_what_it_is_given():
    (obs, later), bot, rng = (
        turns("dominoes", 2),
        baselines.load("heuristic", "dominoes"),
        np.random.default_rng(0),
    )
    for wrong, cause in [
        (obs["observation"], "takes a dict"),
        ({**obs, "action_mask": later["action_mask"]}, "does not belong"),
        ({**obs, "action_mask": 0 * obs["action_mask"]}, "never empty"),
        (turns("dominoes(seats=4)", 1)[0], "has shape"),
        (stacked([obs]), "has shape"),
    ]:
        with pytest.raises(seatview.InvalidInput, match=cause):
            bot.act(wrong, rng)
    with pytest.raises(seatview.InvalidInput, match="Generator"):
        bot.act(obs, 0)
    assert bot.act({key: array.tolist() for key, array in obs.items()}, rng) in legal_ids(obs)


def test_random_follows_its_probabilities():
    obs, bot = turns("dominoes", 1)[0], baselines.load("random", "dominoes")
    assert np.array_equal(bot.probabilities(obs), obs["action_mask"] / 7)
    counts = np.bincount(bot.act_batch(stacked([obs] * 7000), np.random.default_rng(0)), minlength=80)
    assert counts == pytest.approx(1000 * obs["action_mask"].astype(int), rel=0.12)


def test_a_count_may_have_an_exponent():
    assert baselines.load("pimc(samples=1e2)", "dominoes").name == "pimc(samples=100)"


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("exits_on_import", "raise SystemExit"),
        ("exits_when_made", "class Bot:\n    def __init__(self):\n        raise SystemExit(0)"),
    ],
)
def test_a_policy_that_exits_while_it_is_loaded_is_an_error(module, source, tmp_path, monkeypatch):
    (tmp_path / f"{module}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(seatview.InvalidInput, match=r"Bot: .*it called exit\(0?\)"):
        baselines.load(f"{module}:Bot", "dominoes")


def test_a_registered_factory_that_exits_is_an_error(monkeypatch):
    monkeypatch.setattr(baselines.registry, "_registered", {})
    baselines.register("quitter", lambda game: sys.exit())
    with pytest.raises(seatview.InvalidInput, match=r"quitter: .*it called exit"):
        baselines.load("quitter", "dominoes")
