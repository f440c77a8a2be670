"""Every capacity and assumption of the engine, checked against a game before any of it is compiled."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from seatview._support.naming import is_whole
from seatview.core.base import MAX_ACTIONS, MAX_SEATS, BaseRules, BaseState, BaseView
from seatview.core.contract import GameSpec, Setup
from seatview.core.options import options_of
from seatview.core.schema import Axis, Choice, Coding, Field, Series, Set, fields_of, under
from seatview.errors import InvalidInput

MAX_COUNT = 2**15 - 1
MAX_AMOUNT = 2**23  # a float32 tells this many steps apart


def check_records(spec: GameSpec) -> None:
    """What holds under any options."""
    _refuse(spec, _record_faults(spec))


def check_setup(spec: GameSpec, setup: Setup) -> None:
    _refuse(spec, _setup_faults(spec, setup))


def check_fields(spec: GameSpec, rules: Any) -> None:
    for name, field in fields_of(spec.View).items():
        if under(rules, field.when):
            _refuse(spec, (f"its view field {name} {fault}" for fault in _field_faults(field, rules)))


def _refuse(spec: GameSpec, faults: Iterator[str]) -> None:
    if fault := next(faults, None):
        raise InvalidInput(f"The game {spec.name} is not sound: {fault}.")


def _record_faults(spec: GameSpec) -> Iterator[str]:
    for part, base in ("State", BaseState), ("View", BaseView), ("Rules", BaseRules):
        record = getattr(spec, part)
        if not (isinstance(record, type) and issubclass(record, base)):
            yield f"its {part} must be a class that extends {base.__name__}"
    for holder in spec.State, spec.View:
        if holder.dtype["rules"] != spec.Rules.dtype:
            yield f"{holder.__name__} needs the member `rules: {spec.Rules.__name__}`"
    options = options_of(spec.Rules)
    for name in spec.defaults.keys() - options.keys():
        yield f"it gives a default to {name}, which is no option"
    for name, option in options.items():
        if option.read(default := spec.defaults.get(name, option.default)) is None:
            yield f"the default of {name} is {default!r}, but must be {option.allowed}"
        if np.dtype(option.dtype) == np.int16 and getattr(option, "most", 0) > MAX_COUNT:
            yield f"the items of its option {name} go beyond the limit of {MAX_COUNT:,}"
    if (spec.position is None) != (spec.arrange is None):
        yield "it must have both position and arrange, or neither"
    if spec.arrange is None and (spec.twin or spec.starts):
        yield f"its {'twin' if spec.twin else 'starts'} needs position and arrange"


def _setup_faults(spec: GameSpec, setup: Setup) -> Iterator[str]:
    if not isinstance(setup, Setup):
        yield "its setup must return a Setup"
    if not (is_whole(setup.seats) and 2 <= setup.seats <= MAX_SEATS):
        yield f"a game has 2 to {MAX_SEATS} seats, not {setup.seats}"
    if not (is_whole(setup.sides) and setup.sides >= 1 and setup.seats % setup.sides == 0):
        yield f"its {setup.seats} seats do not make {setup.sides} sides of one size, as zero-sum rewards need"
    if not 1 <= len(setup.actions) < MAX_ACTIONS:
        yield f"a game has 1 to {MAX_ACTIONS - 1} actions besides wait, not {len(setup.actions)}"
    if not all(isinstance(name, str) and name.strip() for name in setup.actions):
        yield "the name of each action must be text"
    for name, times in Counter(("wait", *setup.actions)).items():
        if times > 1:
            yield f'it has two actions named "{name}" (action 0 is always "wait")'
    if setup.scores is None and spec.match_winners:
        yield "it has match_winners, so its Setup must give the range of scores"

    kept_in = spec.State.dtype["scores"], spec.View.dtype["scores"], spec.Rules.dtype["most_score"]
    is_wide = all(dtype.base.itemsize > 2 for dtype in kept_in)
    for what, (least, most) in ("points", setup.points), ("scores", setup.scores or setup.points):
        if not (is_whole(least) and is_whole(most) and least <= 0 <= most):
            yield f"its {what} run from {least} to {most}, but must be whole numbers that include 0"
        if most - least > MAX_COUNT and not is_wide:
            yield (
                f"its {what} run from {least:,} to {most:,}, beyond the limit of {MAX_COUNT:,} steps. "
                "For more, extend WideRules, WideState and WideView"
            )
        if most - least > MAX_AMOUNT:
            yield f"its {what} run from {least:,} to {most:,}, beyond the limit of {MAX_AMOUNT:,} steps"


def _field_faults(field: Field, rules: Any) -> Iterator[str]:
    for axis in field.axes:
        yield from _axis_faults(axis, rules)
    least, most = field.limits(rules)
    if isinstance(field, Set) and most >= (bits := 8 * np.dtype(field.dtype).itemsize):
        yield f"has {most + 1} labels, but a Set holds at most {bits}, numbered 0 to {bits - 1}"
    if isinstance(field, Set | Choice | Series) and most < 0:
        yield "has no labels"
    if least > most:
        yield f"runs from {least} down to {most}"
    if field.coding == Coding.WIDE:
        if max(most - least, -least, most) > MAX_AMOUNT:
            yield f"runs from {least:,} to {most:,}, beyond an Amount's limit of {MAX_AMOUNT:,} steps"
    elif max(most - least, -least, most) > MAX_COUNT:
        yield f"runs from {least:,} to {most:,}, beyond the limit of {MAX_COUNT:,}. An Amount holds more"


def _axis_faults(axis: Axis, rules: Any) -> Iterator[str]:
    labels = under(rules, axis.labels)
    if len(labels) > axis.capacity:
        yield f"has {len(labels)} labels along {axis.name}, whose capacity is {axis.capacity}"
