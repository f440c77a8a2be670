"""Decisions as a compiled network reads them: a context, and a list of legal moves with their features."""

from typing import NamedTuple

import numpy as np

from seatview._compiler.atomics import fetch_and_add
from seatview._compiler.thread_pool import Job, Shift, take_rows
from seatview.core import Array, driver, kernel, local

GROUP = 16  # rows that claim room for their moves together, so that threads seldom meet


class Decisions(NamedTuple):
    """A row has `counts` moves, from `first` on. One that leaves no choice has none."""

    contexts: Array
    """float32 [row, figure], flat."""
    first: Array
    counts: Array
    moves: Array
    """float32 [move, figure], flat."""
    actions: Array
    """int64 [move]"""
    claimed: Array
    """int64 [1]: how many moves are listed, or would be if there were room."""


def new_decisions(contexts: Array, move_width: int, room: int) -> Decisions:
    """For these contexts, [row, figure], and so many moves in all."""
    first, count = np.zeros((2, len(contexts)), np.int64)
    moves, actions = np.empty(room * move_width, np.float32), np.empty(room, np.int64)
    return Decisions(contexts.reshape(-1), first, count, moves, actions, np.zeros(1, np.int64))


def with_room(decisions: Decisions, move_width: int, room: int) -> Decisions:
    """The same, with room for so many moves in all."""
    more = room - len(decisions.actions)
    moves, actions = np.pad(decisions.moves, (0, more * move_width)), np.pad(decisions.actions, (0, more))
    return decisions._replace(moves=moves, actions=actions)


@kernel
def claim_room(decisions: Decisions, start: int, stop: int) -> bool:
    """Give these rows a place for their `counts` moves, if there is one."""
    wanted = 0
    for row in range(start, stop):
        wanted += decisions.counts[row]
    first = fetch_and_add(decisions.claimed, 0, wanted)
    for row in range(start, stop):
        decisions.first[row] = first
        first += decisions.counts[row]
    return first <= len(decisions.actions)


@kernel
def choices_in(mask: Array) -> int:
    """How many actions it allows, or 0 if that is no choice."""
    count = 0
    for action in range(len(mask)):
        count += mask[action] != 0
    return count if count > 1 else 0


@driver
def list_masks(job: Job, masks: Array, wanted: Array, decisions: Decisions, offset: int) -> None:
    """List the actions that each wanted mask allows, in the rows from `offset` on."""
    shift = local(Shift)
    while take_rows(job, len(masks), shift):
        for row in range(shift.first, shift.stop):
            decisions.counts[offset + row] = choices_in(masks[row]) if wanted[row] else 0
        if claim_room(decisions, offset + shift.first, offset + shift.stop):
            for row in range(shift.first, shift.stop):
                move, action = decisions.first[offset + row], 0
                stop = move + decisions.counts[offset + row]
                while move < stop:
                    decisions.actions[move] = action
                    move += masks[row, action] != 0
                    action += 1
