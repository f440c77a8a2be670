"""The game tree, as research code meets it."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

import seatview
from seatview.engine.node import Node
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview_baselines import exploitability
from tests.table import every_variant, legal_ids
from tests.toys import DICE, HOARD, ROLL, STOP


def endings(node, probability=1.0):
    """Each ending with its probability, if the seats play at random."""
    if node.done:
        yield node, probability
    moves = node.chance_outcomes() or [(move, 1 / len(node.legal_actions())) for move in node.legal_actions()]
    for move, share in moves:
        yield from endings(node.child(move), probability * share)


def after(node, *moves):
    for move in moves:
        node = node.child(move)
    return node


def a_path(game, rng):
    yield (node := game.root())
    while not node.done:
        choices = node.legal_actions() or range(node.num_outcomes)
        yield (node := node.child(choices[rng.integers(len(choices))]))


def test_a_draw_in_mid_deal_is_a_chance_node():
    root = seatview.load(DICE, reward="points").root()
    assert (root.is_chance, root.to_move, root.legal_actions()) == (True, None, [])
    assert root.chance_outcomes() == [(0, 0.25), (1, 0.25), (2, 0.25), (3, 0.25)]
    rolling = after(root, 0, ROLL)
    assert rolling.chance_outcomes() == [(0, 1 / 3), (1, 1 / 3), (2, 1 / 3)]
    assert [rolling.child(die).returns.tolist() for die in range(3)] == [[3, -3], [-1, 1], [-1, 1]]


def test_the_tree_pays_what_the_environment_pays():
    game, exact = seatview.load(DICE, reward="points"), Counter()
    for node, probability in endings(game.root()):
        exact[node.returns[0]] += probability
    batch, paid = seatview.batch(game, 20_000, seed=0), np.full(20_000, np.nan)
    batch.reset()
    for _ in range(2):
        step = batch.step(batch.random_actions())
        paid = np.where(np.isnan(paid) & step.done, step.rewards[:, 0], paid)
    assert {points: np.mean(paid == points) for points in np.unique(paid)} == pytest.approx(exact, abs=0.015)


def test_exact_exploitability_counts_a_draw_in_mid_deal():
    """To roll is worth 1/3. Seat 1 rolls when it can: 1/3 of a half, less 1/3 when seat 0 has rolled."""
    assert exploitability(DICE, "random", reward="points").exploitability == pytest.approx((1 / 3 + 0) / 2)


def test_a_stream_that_is_read_again_gives_what_it_gave():
    game = seatview.load(DICE, quirk="same_stream", reward="points")
    assert [after(game.root(), die, ROLL).returns[0] for die in range(4)] == [3, -1, -1, -1]
    assert exploitability(game, "random").exploitability == pytest.approx(0)  # 3 / 4 less 3 / 4


@pytest.mark.parametrize(
    ("quirk", "moves", "reason"),
    [
        ("fraction", [ROLL], "uniform or random_key"),
        ("own_stream", [ROLL], "does not come from a stream"),
        ("other_limit", [ROLL], "one stream twice"),
        ("no_move", [STOP], "no legal action"),
    ],
)
def test_chance_that_cannot_be_listed_is_refused_and_never_called_exact(quirk, moves, reason):
    game = seatview.load(DICE, quirk=quirk)
    with pytest.raises(seatview.Unsupported, match=reason):
        after(game.root(), 0, *moves)
    with pytest.raises(seatview.Unsupported, match=f"no exact exploitability.*{reason}"):
        exploitability(game, "random")


def test_a_node_never_changes_and_survives_copies():
    node = after(seatview.load("leduc_poker").root(), 0, 0)
    before = pickle.loads(pickle.dumps(node))
    node.child(2), node.returns.fill(9), node.legal_actions().clear(), node.observe(0)["observation"].fill(9)
    assert node == before == copy.deepcopy(node) != node.child(2)
    assert (node.legal_actions(), node.returns.tolist(), hash(node)) == ([2, 3], [0, 0], hash(before))
    with pytest.raises(AttributeError):
        node.to_move = 1


def test_a_node_from_a_world_stands_where_the_world_does():
    game = seatview.load(HOARD, sides=2)
    world = World(Tables(game, 1))
    world.tables.reset(0, None)
    node = game.root()
    for action in (ROLL, STOP, ROLL, ROLL):
        world.step(action)
        node, found = node.child(action), Node.of_world(world)
        assert (found.to_move, found.legal_actions()) == (node.to_move, node.legal_actions())
        assert (found.returns.tolist(), found.view(1)) == (node.returns.tolist(), node.view(1))


def test_a_wrong_call_says_what_is_wrong():
    root = seatview.load("leduc_poker").root()
    node = after(root, 0, 0)
    for action in 0, -1, 1, 4, 499, 500, 2**40, 10**30:
        with pytest.raises(seatview.IllegalAction, match=r'player_0 cannot .* Legal: "call", "raise"'):
            node.child(action)
    for call, error, text in (
        (lambda: root.child(6), seatview.InvalidInput, "outcomes 0 to 5, not 6"),
        (lambda: root.child(-1), seatview.InvalidInput, "outcomes 0 to 5"),
        (lambda: node.child(2.0), seatview.InvalidInput, "integer"),
        (lambda: node.view(2), seatview.InvalidInput, "seat must be"),
        (root.key, seatview.OutOfOrder, "a seat decides"),
        (lambda: root.observe(0), seatview.OutOfOrder, "chance node"),
        (lambda: after(node, 3, 1, 2), seatview.OutOfOrder, "over"),
    ):
        with pytest.raises(error, match=text):
            call()


@pytest.mark.parametrize("game", every_variant(), ids=lambda game: str(game).replace(" ", ""))
def test_every_game_has_a_tree_whose_keys_are_its_observations(game):
    for step, node in enumerate(a_path(game, np.random.default_rng(0))):
        if node.to_move is not None and step % 7 < 2:
            obs = node.observe(node.to_move)
            assert (game.key(obs), legal_ids(obs)) == (node.key(), node.legal_actions())
    assert node.view(0).done
    assert node.returns[: game.num_sides].sum() == pytest.approx(0, abs=1e-6)


def test_a_die_is_one_chance_node_of_six():
    game = seatview.load("liars_dice(dice=1)")
    draws = [node.num_outcomes for node in a_path(game, np.random.default_rng(0)) if node.is_chance]
    assert draws == [6, 6, 2]
    assert exploitability(game, "random").information_states == 24_576  # OpenSpiel's count
