"""AEC, Parallel, the batch and the tree show one and the same game, and PettingZoo accepts it."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import chain, islice

import numpy as np

from seatview.api.aec import AECEnv
from seatview.api.batch import Batch
from seatview.api.parallel import ParallelEnv
from seatview.audit.contract.playing import close, legal_ids, moves, playing, require, same
from seatview.core import WAIT, Array
from seatview.engine.game import Game
from seatview.engine.node import Node
from seatview.engine.world import World, world_at

_MOST_OUTCOMES = 500  # of one deal or move, among which the environment's own is looked for
_TREE_MOVES = 200


def check_pettingzoo(game: Game, seed: int) -> None:
    """Its own tests of both interfaces and of seeding. They choose their own seeds."""
    from pettingzoo import test  # it imports pytest if that is installed, which takes a while

    with redirect_stdout(io.StringIO()):
        test.api_test(AECEnv(game), num_cycles=100)
        test.parallel_api_test(ParallelEnv(game), num_cycles=100)
        test.seed_test(lambda: AECEnv(game), num_cycles=30)
        test.parallel_seed_test(lambda: ParallelEnv(game), num_cycles=30)


def check_parallel(game: Game, seed: int) -> None:
    env, parallel = AECEnv(game), ParallelEnv(game, on_illegal="raise")
    observations, _ = parallel.reset(seed=seed)
    chosen, owed, over = {}, np.zeros(game.num_seats), False
    for step, (agent, obs, action) in enumerate(playing(env, seed)):
        require(same(obs, observations[agent]), f"After {step} moves, {agent} sees another game than in AEC.")
        owed += list(env.rewards.values())
        chosen[agent] = action
        if chosen.keys() == {who for who, seen in observations.items() if legal_ids(seen) != [WAIT]}:
            observations, rewards, terminations, _, _ = parallel.step(chosen)
            chosen, owed, over = {}, owed - list(rewards.values()), all(terminations.values())
    require(close(owed + list(env.rewards.values()), 0), "It pays other rewards than AEC.")
    require(over and not parallel.agents, "It goes on when AEC has ended.")
    require(all(same(env.observe(agent), obs) for agent, obs in observations.items()), "It ends unlike AEC.")


def check_batch(game: Game, seed: int) -> None:
    env, batch = AECEnv(game), Batch(game, 3, seed=seed)
    env.reset(seed=seed)
    step = batch.reset()
    for episode in range(3):
        for move in moves():
            where = f"In episode {episode}, after {move} moves,"
            row = {"observation": step.observation[0], "action_mask": step.action_mask[0]}
            require(same(env.last()[0], row), f"{where} it shows another observation than AEC.")
            require(env.agent_selection == f"player_{step.seat[0]}", f"{where} another seat moves in AEC.")
            require(np.array_equal(env.state(), batch.state()[0]), f"{where} its state() is not that of AEC.")
            require(not step.action_mask[:, WAIT].any(), f"{where} the seat to move has no legal action.")
            actions = batch.random_actions()
            env.step(actions[0])
            step = batch.step(actions)
            require(close(list(env.rewards.values()), step.rewards[0]), f"{where} it pays unlike AEC.")
            require(env.terminations["player_0"] == step.done[0], f"{where} only one of it and AEC ends.")
            if step.done[0]:
                break
        env.reset()


def check_tree(game: Game, seed: int) -> None:
    """What the environment deals, and where each move leads it, is among the outcomes that the tree lists."""
    env, rng, steps = AECEnv(game), np.random.default_rng(seed), 0
    for episode in range(seed, seed + 10):
        env.reset(seed=episode)
        nodes, paid = [game.root()], np.zeros(game.num_seats)
        while steps < _TREE_MOVES:
            nodes, steps = _follow(nodes, env, paid, rng), steps + 1
            if (node := nodes[0]).done:
                break
            obs = env.observe(env.agent_selection)
            require(node.legal_actions() == legal_ids(obs), "A node has other legal actions than the mask.")
            require(node.key() == game.key(obs), "A node has another key than its observation.")
            env.step(action := int(rng.choice(node.legal_actions())))
            nodes, paid = [each.child(action) for each in nodes], node.returns + list(env.rewards.values())


def _follow(nodes: list[Node], env: AECEnv, paid: Array, rng: np.random.Generator) -> list[Node]:
    """The outcomes of these nodes that the environment may be at. Of too many, it is moved to one."""
    node = nodes[0]
    if _is_small(node):
        outcomes = list(islice(chain.from_iterable(map(_outcomes, nodes)), _MOST_OUTCOMES + 1))
        if len(outcomes) <= _MOST_OUTCOMES:
            world = env.snapshot()
            fitting = [each for each in outcomes if _agrees(each, world) and close(each.returns, paid)]
            require(fitting, "The environment has come to a position, or to rewards, that the tree lacks.")
            return fitting
    while node.is_chance:
        node = node.child(int(rng.integers(node.num_outcomes)))
    if not node.done:
        env.restore(world_at(env.game, node.snapshot()[0]["state"]))
    return [node]


def _is_small(node: Node) -> bool:
    """A quick guess, from the first outcome of each draw."""
    outcomes = 1
    while node.is_chance and outcomes <= _MOST_OUTCOMES:
        outcomes, node = outcomes * node.num_outcomes, node.child(0)
    return outcomes <= _MOST_OUTCOMES


def _outcomes(node: Node) -> Iterator[Node]:
    if not node.is_chance:
        yield node
    for outcome in range(node.num_outcomes):
        yield from _outcomes(node.child(outcome))


def _agrees(node: Node, world: World) -> bool:
    seats = range(world.game.num_seats)
    return node.to_move == world.to_move and all(same(node.observe(s), world.observe(s)) for s in seats)
