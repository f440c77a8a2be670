"""The compiled step of the game tree: from a stored node and an action to the next, with chance by script."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import numpy as np

from seatview._compiler.memory import address_of, at_address, words
from seatview._compiler.reach import attributes_read
from seatview.core import Array, Record, array, copy, driver, kernel, local
from seatview.core.base import MAX_ACTIONS, MAX_SEATS, SCRIPTED, WAIT, BaseView, Moves
from seatview.core.bits import bit, has
from seatview.core.contract import GameSpec
from seatview.core.rng import mix
from seatview.core.script import DRAW_WORDS, FORGOTTEN_DRAW, FRACTION, OWN_STREAM, REDRAWN, Script
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.kernels import guarded, kernels
from seatview.errors import Unsupported

# In place of an action: deal, or only list the moves.
START, STAY = -1, WAIT

# In place of a seat to move. A chance node is minus its number of outcomes, which is at least 2.
OVER = -1
ILLEGAL = -(2**62)  # and below it, less a fault of `script`, or less _NO_MOVES
_NO_MOVES = OWN_STREAM + 1

NO_DRAWS = np.zeros(DRAW_WORDS, np.int64)  # a draw that never comes up, so that the array has an address

_WORD = 64
_LEGAL_WORDS = -(-MAX_ACTIONS // _WORD)
_FEW_RERUNS, _MANY_RERUNS = 16, 256
_KIT = "seatview.core.", "seatview._compiler."

_REASONS = {
    FRACTION: "it draws with uniform or random_key, whose outcomes cannot be listed. Draw with below or pick",
    REDRAWN: "it reads one stream twice, for different draws. Give each its own purpose or turn",
    FORGOTTEN_DRAW: "it reads a stream again on a later move. Keep what was drawn in the state",
    OWN_STREAM: "some of its chance does not come from a stream(state, ...) of the same deal or step",
    _NO_MOVES: "the seat to move has no legal action, though the deal is not over",
}


class NoTree(Unsupported):
    """A game's tree cannot be had, or not all of it."""

    def __init__(self, game: object, reason: str) -> None:
        super().__init__(f"The tree of {game} cannot be listed: {reason}.")
        self.game, self.reason = str(game), reason

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (self.game, self.reason)


class ForgottenDraw(NoTree):
    """A game reads a draw again, after paths that differ in it were merged."""


def refusal(game: CompiledGame, turn: int) -> NoTree:
    """The error for a result below ILLEGAL."""
    kind = ForgottenDraw if ILLEGAL - turn == FORGOTTEN_DRAW else NoTree
    return kind(game, _REASONS[ILLEGAL - turn])


@dataclass(frozen=True)
class Branching:
    dtype: np.dtype[np.void]
    """Of a node: `returns`, the set of `legal` actions, the `state`, and what the mover has `seen`."""
    child: Callable[[Array, int, Array, Array], tuple[int, int]]
    """(parent, action, draws, child) Return the child's turn, and if it is a chance node, its draw's name.

    The nodes come as arrays of float64 and the draws as int64, which Python passes far faster than records.
    """
    size: int
    """Of a stored node, in float64."""
    children: Callable[[Array, Array, Array, Array, Array, Array], None]
    """(nodes, rows, actions, draws, children, turns) The same for many."""
    legal_bytes: slice
    state_bytes: slice
    view_bytes: slice
    key_bytes: slice


def fields_start(view: type[BaseView]) -> int:
    """Where a view's fields begin, in bytes. The rules before them are the same throughout a game."""
    return view.dtype["rules"].itemsize


@kernel
def _differ(one: Record, other: Record) -> bool:
    here, there, differences = words(one), words(other), 0
    for word in range(len(here)):
        differences |= here[word] ^ there[word]
    return differences != 0


@kernel
def _checksum(record: Record) -> int:
    stored, total = words(record), 0
    for word in range(len(stored)):
        total += stored[word] * (2 * word + 1)
    return total


def _reruns(spec: GameSpec, parts: Iterable[Any], least: int) -> int:
    """How often to run these kernels again under another key, to see if their chance bypasses the script.

    It is often if they read a member with the name of a source of chance, which may yet be one of the game's
    own. It is 0 if they read one that a rerun cannot vary.
    """
    read = attributes_read([*parts, spec.view], _KIT) - spec.Rules.members.keys()
    if read & {"seed", "episode"}:
        return 0
    return _MANY_RERUNS if read & {"key", "table", "position"} else least


@cache
def branching(spec: GameSpec) -> Branching:
    compiled = kernels(spec)
    deal, advance, look, list_moves = spec.deal, compiled.advance, compiled.look, compiled.list_moves
    deal_reruns = _reruns(spec, [deal], _FEW_RERUNS)
    later = [spec.step, spec.points_so_far, *([deal, spec.match_winners] if spec.match_winners else [])]
    move_reruns = _reruns(spec, later, 1)
    members = {
        "returns": Annotated[Array, array(np.float64, MAX_SEATS)],
        "legal": Annotated[Array, array(np.int64, _LEGAL_WORDS)],
        "state": spec.State,
        "seen": spec.View,
    }
    stored: Any = type("StoredNode", (Record,), {"__annotations__": members})

    @kernel
    def run(parent: Any, action: int, draws: Array, key: int, script: Script, node: Any) -> None:
        copy(node, parent)
        state = node.state
        script.draws, script.length, script.offset = draws.ctypes.data, len(draws) // DRAW_WORDS, key
        state.key, state.table, state.seed, state.episode = key, key, address_of(script), SCRIPTED
        if action == START:
            deal(state)
        elif action != STAY:
            advance(state, action)
        state.seed, state.episode = 0, 1
        look(state, state.to_move, node.seen)
        state.key = state.table = 0

    @kernel
    def branch(parent: Any, action: int, draws: Array, node: Any) -> tuple[int, int]:
        if action > 0 and not (action < MAX_ACTIONS and has(parent.legal[action // _WORD], action % _WORD)):
            return ILLEGAL, 0
        script = local(Script)
        run(parent, action, draws, 0, script, node)
        if script.fault:
            return ILLEGAL - script.fault, 0
        if script.next_limit:
            return -script.next_limit, script.next_name

        # Chance that bypasses the script shows when the same move is made under another key.
        key, again, reruns = _checksum(node), local(stored), deal_reruns if action == START else move_reruns
        if not reruns:
            return ILLEGAL - OWN_STREAM, 0
        for _ in range(reruns):
            key = mix(key, action)
            run(parent, action, draws, key, script, again)
            if _differ(node, again):
                return ILLEGAL - OWN_STREAM, 0

        moves = local(Moves)
        list_moves(node.seen, moves)
        for word in range(_LEGAL_WORDS):
            node.legal[word] = 0
        for index in range(moves.count):
            node.legal[moves.actions[index] // _WORD] |= bit(moves.actions[index] % _WORD)
        for seat in range(MAX_SEATS):
            node.returns[seat] += node.state.rewards[seat]
        if node.state.done:
            return OVER, 0
        return int(node.state.to_move) if moves.count else ILLEGAL - _NO_MOVES, 0

    @driver
    def child(parent: Array, action: int, draws: Array, node: Array) -> tuple[int, int]:
        return branch(
            at_address(stored, parent.ctypes.data), action, draws, at_address(stored, node.ctypes.data)
        )

    @driver
    def children(
        parents: Array, rows: Array, actions: Array, draws: Array, nodes: Array, turns: Array
    ) -> None:
        for index in range(len(rows)):
            turns[index] = branch(parents[rows[index]], actions[index], draws, nodes[index])[0]

    def bytes_of(member: str, skipped: int = 0) -> slice:
        dtype, start = stored.dtype.fields[member]
        return slice(start + skipped, start + dtype.itemsize)

    return Branching(
        dtype=stored.dtype,
        size=stored.dtype.itemsize // 8,
        child=guarded(spec, child),
        children=guarded(spec, children),
        legal_bytes=bytes_of("legal"),
        state_bytes=bytes_of("state"),
        view_bytes=bytes_of("seen"),
        key_bytes=bytes_of("seen", fields_start(spec.View)),
    )
