"""Lines of play in which a network of the kind `moves` makes its likeliest move for every seat.

They run from state to view to features in one driver, with no observation in between.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from seatview._compiler.record import clone
from seatview.core import NONE, Array, GameSpec, Moves, allocating_driver, copy, kernel, local
from seatview.engine.game import NO_WORLD
from seatview.engine.kernels import guarded, kernels
from seatview.errors import InvalidInput
from seatview_baselines.networks.compiled import CompiledNetwork
from seatview_baselines.networks.decisions import Decisions, new_decisions
from seatview_baselines.networks.features import Features, decision_writer
from seatview_baselines.networks.forward import (
    BLOCK,
    Network,
    copy_floats,
    fill_block,
    forward,
    logits_of,
    new_block,
)
from seatview_baselines.search.pimc import shortlister

_DEAD_END = -1


def reward(starts: Array, ends: Array, by_points: bool) -> Array:
    """Side 0's, in finished deals between two sides."""
    points, winners = ends["points"], ends["winners"]
    return points[:, 0] - points[:, 1] if by_points else (winners & 1) - (winners >> 1)


@dataclass(frozen=True)
class LineRules:
    """How a game's lines are played and valued."""

    step: Callable[[Any, int], None]
    """A kernel, (state, action): the game's own, or one that plays on when the deal is decided."""
    most_moves: int
    """Of a decision."""
    most_decisions: int
    """In a deal."""
    worth: Callable[[Array, Array, bool], Array] = reward
    """(starts, ends, by_points) To side 0, for comparing lines from one start. It may be less noisy."""


class Trace(NamedTuple):
    """The decisions of some lines, with room for a block more."""

    decisions: Decisions
    logits: Array
    """By move."""
    states: Array
    """By decision. With none, nothing is kept."""
    lines: Array


def new_trace(network: CompiledNetwork, rules: LineRules, lines: int) -> Trace:
    kept = lines * rules.most_decisions
    contexts = np.empty((kept + BLOCK, network.context_width), np.float32)
    decisions = new_decisions(contexts, network.move_width, len(contexts) * rules.most_moves)
    logits, states = np.empty(len(decisions.actions), np.float32), network.game.spec.State.zeros(kept)
    return Trace(decisions, logits, states, np.empty(kept, np.int64))


def play_lines(
    network: CompiledNetwork, rules: LineRules, starts: Array, moves: Array, trace: Trace | None = None
) -> tuple[Array, int]:
    """The states at their ends, and how many decisions there were. Each opens with its move, unless NONE."""
    assert network.features
    play, ends = _player(network.game.spec, network.features, rules.step), clone(starts)
    asked = play(network.network, ends, moves, trace or new_trace(network, rules, 0))
    if asked == _DEAD_END:
        raise InvalidInput(NO_WORLD)
    return ends, asked


@cache
def _player(game: GameSpec, features: Features, step: Callable[[Any, int], None]) -> Callable[..., int]:
    view_record, look, list_moves = game.View, kernels(game).look, kernels(game).list_moves
    shorten, write_decision = shortlister(game), decision_writer(features)

    @kernel
    def reach_a_choice(state: Any, action: int, decisions: Decisions, row: int) -> bool:
        """Play on to a choice, and list its moves after those of the row before. False if none comes."""
        view, moves = local(view_record), local(Moves)
        while True:
            if action != NONE:
                step(state, action)
            if state.deal_over:
                return False
            look(state, state.to_move, view)
            list_moves(view, moves)
            shorten(view, moves)
            if moves.count != 1:
                break
            action = moves.actions[0]
        decisions.first[row] = decisions.first[row - 1] + decisions.counts[row - 1] if row else 0
        decisions.counts[row] = moves.count
        if moves.count:
            write_decision(view, moves, decisions, row)
        return moves.count > 0

    @allocating_driver
    def play(network: Network, states: Array, moves: Array, trace: Trace) -> int:
        block, decisions, keeps = new_block(network), trace.decisions, len(trace.states) > 0
        in_play, chosen = np.empty(BLOCK, np.int64), np.empty(BLOCK, np.int64)
        asked = started = playing = 0
        while playing or started < len(states):
            while playing < BLOCK and started < len(states):
                in_play[playing], chosen[playing] = started, moves[started]
                playing, started = playing + 1, started + 1
            first, before, playing = asked * keeps, playing, 0
            for slot in range(before):
                if reach_a_choice(states[in_play[slot]], chosen[slot], decisions, first + playing):
                    in_play[playing], playing = in_play[slot], playing + 1
                elif not states[in_play[slot]].deal_over:  # only in a world from a made-up observation
                    return _DEAD_END
            rows, start, asked = np.arange(first, first + playing), 0, asked + playing
            while start < playing:
                held, start = fill_block(network, block, decisions, rows, start)
                forward(network, block, held)
                for decision in range(held):
                    row, logits = block.rows[decision], logits_of(network, block, decision)
                    chosen[row - first] = block.actions[block.first[decision] + np.argmax(logits)]
                    if keeps:
                        trace.lines[row] = in_play[row - first]
                        copy(trace.states[row], states[trace.lines[row]])
                        copy_floats(trace.logits, decisions.first[row], logits, 0, len(logits))
        return asked

    return guarded(game, play)
