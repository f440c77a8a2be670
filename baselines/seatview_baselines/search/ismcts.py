"""Information-set Monte Carlo tree search, with one tree for each seat.

A node stands for one seat's view. So a seat's statistics never depend on what it has not seen, such as the
searcher's hand or a move that is still pending. Each simulation guesses a world; each seat follows its own
tree until it has added one node, and plays the rest of the deal as in a playout.
"""

from typing import Annotated

import numpy as np

from seatview._compiler.memory import words
from seatview._compiler.record import Storage
from seatview.core import Array, Large, Record, Small, allocating_kernel, kernel, local, local_array
from seatview.core.base import BaseState, BaseView, Moves, side_of
from seatview.core.bits import bit, first_few, has
from seatview.core.contract import GameSpec
from seatview.core.options import OneOf, Real, Settings, Whole
from seatview.core.rng import Rng, below, mix
from seatview.engine.kernels import kernels
from seatview_baselines.bot import NO_MOVE, Baselines, BotSpec, best_index
from seatview_baselines.search.playout import (
    AT_RANDOM,
    OBJECTIVE,
    outcome,
    player_of_worlds,
    playout,
    plays_for_points,
    searcher,
)

HEURISTIC, RANDOM = range(2)
_MAX_PATH = 256
_EDGES_PER_NODE = 64  # on average; when they run out, the trees stop growing
_MAX_EDGES = 2**23
_OUTSIDE = -1  # in place of an edge, for a move that no tree records


class Params(Record):
    simulations: Annotated[int, Whole(500, 1, 100_000, "Worlds guessed and played for each move.")]
    exploration: Annotated[float, Real(0.7, 0, 100, "UCB's weight on moves that have been tried little.")]
    playout: Annotated[int, OneOf(("heuristic", "random"), "Who plays beyond the trees.")]
    objective: Annotated[int, OBJECTIVE]


class Node(Record):
    key: Large
    first_edge: Large
    visits: Large  # 0 marks an empty slot of the hash table


class Edge(Record):
    visits: Annotated[float, Storage(np.float32)]
    total: Annotated[float, Storage(np.float32)]


class Visit(Record):
    edge: Large
    side: Small


class Search(Record):
    edges_used: Large
    path_length: Large
    reach: Annotated[float, Storage(np.float64)]  # UCB's bonus, in the units of the outcomes so far


_NODE, _EDGE = Node.dtype, Edge.dtype


@kernel
def _find(nodes: Array, view: BaseView, seat: int, moves: Moves) -> int:
    """The slot of this seat's view in the hash table, whose size is a power of two."""
    stored, key = words(view), np.uint64(0)
    for index in range(len(stored)):
        key = (key + np.uint64(stored[index] & 0xFFFF)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    # The low bits count the moves, so that even a collision of hashes leads to enough edges.
    label = mix(int(np.int64(key)), seat) & ~1023 | moves.count
    slot = (label >> 10) & (len(nodes) - 1)
    while nodes[slot].visits and nodes[slot].key != label:
        slot = (slot + 1) & (len(nodes) - 1)
    nodes[slot].key = label
    return slot


@kernel
def _most_promising(node: Node, edges: Array, moves: Moves, reach: float, rng: Rng) -> int:
    """UCB1. Moves that have not been tried come first, from a random start."""
    best, best_bound, log_visits = 0, -np.inf, np.log(node.visits)
    index = below(rng, moves.count)
    for _ in range(moves.count):
        edge: Edge = edges[node.first_edge + index]
        if edge.visits == 0:
            return index
        bound = edge.total / edge.visits + reach * np.sqrt(log_visits / edge.visits)
        if bound > best_bound:
            best, best_bound = index, bound
        index = index + 1 if index + 1 < moves.count else 0
    return best


@kernel
def _grow(node: Node, edges: Array, moves: Moves, action: int, search: Search) -> int:
    """Give a new node its edges, and return that of the action taken."""
    if search.edges_used + moves.count > len(edges):
        return _OUTSIDE
    node.first_edge, node.visits, taken = search.edges_used, 1, _OUTSIDE
    search.edges_used += moves.count
    for index in range(moves.count):
        edges[node.first_edge + index].visits = edges[node.first_edge + index].total = 0.0
        if moves.actions[index] == action:
            taken = node.first_edge + index
    return taken


def ismcts(game: GameSpec, own: Baselines) -> BotSpec:
    state_record, view_record, step, compiled = game.State, game.View, game.step, kernels(game)
    look, list_moves, imagine = compiled.look, compiled.list_moves, compiled.imagine
    bot = player_of_worlds(own)
    advise, bot_params = bot.choose, Settings(bot.Params, "", {}, bot.defaults).compiled()
    play_well, play_at_random = playout(game, bot), playout(game, AT_RANDOM)

    @kernel
    def simulate(
        world: BaseState, nodes: Array, edges: Array, path: Array, search: Search, params: Params, rng: Rng
    ) -> bool:
        view, moves = local(view_record), local(Moves)
        in_tree, search.path_length = first_few(world.rules.seats), 0
        while in_tree and not world.deal_over and search.path_length < _MAX_PATH:
            seat = world.to_move
            look(world, seat, view)
            list_moves(view, moves)
            action, edge = moves.actions[0], _OUTSIDE
            if moves.count > 1:
                node: Node = nodes[_find(nodes, view, seat, moves) if has(in_tree, seat) else 0]
                if has(in_tree, seat) and node.visits:
                    index = _most_promising(node, edges, moves, search.reach, rng)
                    action, edge = moves.actions[index], node.first_edge + index
                    node.visits += 1
                else:
                    if params.playout == HEURISTIC:
                        action = advise(view, moves, bot_params[0], rng)
                    else:
                        action = moves.actions[below(rng, moves.count)]
                    if has(in_tree, seat):
                        edge = _grow(node, edges, moves, action, search)
                        in_tree &= ~bit(seat)
            if moves.count == 0 or action < 0:
                return False
            if edge != _OUTSIDE:
                path[search.path_length].edge, path[search.path_length].side = (
                    edge,
                    side_of(world.rules, seat),
                )
                search.path_length += 1
            step(world, action)
        return play_well(world, rng) if params.playout == HEURISTIC else play_at_random(world, rng)

    @allocating_kernel
    def choose(view: BaseView, moves: Moves, params: Params, rng: Rng) -> int:
        most_nodes, slots = params.simulations * view.rules.seats, 2
        while slots < 2 * most_nodes:
            slots *= 2
        nodes = np.zeros(slots, _NODE)
        edges = np.empty(moves.count + min(most_nodes * _EDGES_PER_NODE, _MAX_EDGES), _EDGE)
        world, search, path = local(state_record), local(Search), local_array(Visit, _MAX_PATH)
        by_points = plays_for_points(view.rules, params.objective)
        search.reach = params.exploration
        for _ in range(params.simulations):
            if not (imagine(view, rng, world) and simulate(world, nodes, edges, path, search, params, rng)):
                return NO_MOVE
            for place in range(search.path_length):
                worth = outcome(world, path[place].side, by_points)
                edges[path[place].edge].visits += 1
                edges[path[place].edge].total += worth
                search.reach = max(search.reach, params.exploration * abs(worth))

        # The first node to grow is the searcher's own, so its edges come first. The mean only breaks ties.
        merits = np.empty(moves.count)
        for index in range(moves.count):
            mean = edges[index].total / max(edges[index].visits, 1.0)
            merits[index] = edges[index].visits + mean / (2 + 2 * abs(mean))
        return moves.actions[best_index(merits, moves.count, rng)]

    doc = "Information-set tree search, with one tree for each seat."
    return BotSpec(doc, choose, Params, own.search_defaults.get("ismcts", {}), policy=searcher)
