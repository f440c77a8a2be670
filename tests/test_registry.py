"""Games from outside the package: their names, and what they bring."""

import pickle
from dataclasses import replace

import pytest

import seatview
import seatview_baselines as baselines
from seatview import registry
from seatview_baselines.bot import choose_at_random
from tests.toys import DICE

OWN_BOTS = baselines.Baselines(bots={"heuristic": baselines.BotSpec("Any move.", choose_at_random)})


@pytest.mark.parametrize("version", [0, 3])
def test_a_users_game_keeps_a_name_that_a_later_release_ships(version):
    shipped, own = seatview.load("leduc_poker"), replace(DICE, name="leduc_poker", version=version)
    seatview.register(own)
    assert seatview.load("leduc_poker").spec is own
    assert list(baselines.available("leduc_poker")) == ["random"]
    assert seatview.load("seatview.games.leduc_poker:SPEC") == shipped == pickle.loads(pickle.dumps(shipped))


def test_another_process_never_takes_the_built_in_game_for_a_users_own():
    seatview.register(replace(DICE, name="leduc_poker"))
    sent = pickle.dumps(seatview.load("leduc_poker"))
    registry._games["leduc_poker-v0"] = registry.BUILT_IN["leduc_poker-v0"]
    with pytest.raises(seatview.InvalidInput, match="not registered in this process"):
        pickle.loads(sent)


def test_a_name_of_the_first_release_stays_reserved():
    with pytest.raises(seatview.InvalidInput, match="is built in"):
        seatview.register(replace(DICE, name="duel"))


def test_module_and_attribute_name_a_game(cli):
    status, out, _ = cli("show", "tests.toys:DICE(reward=points)")
    assert (status, out.split(":")[0]) == (0, "dice-v0")
    sent = pickle.dumps(seatview.load("tests.toys:DICE", reward="points"))
    del registry._games["dice-v0"]
    assert pickle.loads(sent) == seatview.load(DICE, reward="points")


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("tests.toys:DYCE", "Cannot import the game"), ("tests.toys:ROLL", "is 2, not a GameSpec")],
)
def test_a_wrong_attribute_is_one_line(name, complaint, cli):
    status, _, err = cli("show", name)
    assert (status, err.count("\n"), complaint in err) == (2, 1, True)


def test_a_replay_imports_only_a_game_that_the_user_names(cli, tmp_path):
    env, file = seatview.env(DICE), tmp_path / "game.json"
    env.reset(seed=0)
    env.replay().save(file)
    assert cli("replay", file, "--pace", 0)[0] == 2
    assert cli("replay", file, "--pace", 0, "--game", "tests.toys:DICE")[0] == 0
    file.write_text(file.read_text().replace("dice-v0", "tests.toys:DICE"))
    assert "Unknown game" in cli("replay", file)[2]


@pytest.mark.parametrize("given", [OWN_BOTS, f"{__name__}:OWN_BOTS"], ids=["object", "name"])
def test_a_game_supplies_its_bots(given):
    game = seatview.load(replace(DICE, baselines=given))
    assert list(baselines.available(game)) == ["random", "heuristic"]


def test_a_game_supplies_its_preset():
    from seatview_training import Preset, preset

    assert preset(replace(DICE, preset=Preset({"hidden": (7,)}))).hidden == (7,)
    with pytest.raises(seatview.InvalidInput, match="dice must supply a Preset"):
        preset(replace(DICE, preset={"hidden": (7,)}))
