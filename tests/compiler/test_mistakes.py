"""A mistake in a kernel is reported in one line, which points into its author's file."""

import dataclasses
import importlib.util
from pathlib import Path

import numpy as np
import pytest

import seatview
from seatview.errors import KernelError
from seatview_baselines.bot import Bot, BotSpec

KUHN = Path(__file__).parents[2] / "examples" / "kuhn_poker.py"
PRELUDE = """
from typing import Annotated
import numpy as np
from seatview.core import bits
from seatview.core.bits import count
from seatview.core import driver, inline_kernel, kernel
from seatview.core import clear, copy, local, local_array
from seatview.core import Array, Record, Small, array
from seatview.core.base import Moves, offer

LIMIT, SIZES = 3, [1, 2]

class Pile(Record):
    height: Small
    cards: Annotated[Array, array(np.int64, 2)]

def plain(value):
    return value

@kernel
def larger(one: int, other: int) -> int:
    return max(one, other)

@driver
def run(piles):
    return rule(piles[0])

@kernel
def rule(pile):
    pile.height += 1
"""
MISTAKES = {
    "return pile.hieght": "Pile has no member hieght. Did you mean height?",
    "pile.card = 1": "Pile has no member card. Did you mean cards?",
    "return pile.zzz": "Its members are: height, cards.",
    "return LIMT": "LIMT is not defined. Did you mean LIMIT?",
    "return pil.height": "Did you mean pile?",
    "return bits.cont(1)": "has no cont. Did you mean count?",
    "return plain(1)": "plain is a plain Python function. A kernel can call it once it has @kernel.",
    "return larger(1)": "parameters (one, other): missing a required argument: 'other'.",
    "return larger(1, 2, 3)": "too many positional arguments",
    "return count(1, 2)": "count does not work on (int, int).",
    "return np.zeros(3)[0]": "A kernel cannot allocate",
    "return [1, 2][pile.height]": "A kernel cannot allocate",
    "pile.cards[:] = pile.cards + 1": "A kernel cannot allocate",
    "return any(card for card in pile.cards)": "cannot use a generator expression",
    "import math": "A kernel cannot use import.",
    "breakpoint()": "Set SEATVIEW_INTERPRET=1",
    "return SIZES[0]": "cannot read the list SIZES",
    "return Pile().height": "A kernel makes a record with local(Pile).",
    "return local_array(np.int8, pile.height)[0]": "a number or a named constant",
    "pile.cards = 3": "This needs array of int64, not int.",
    "pile.height = pile.cards": "This needs a number, not an array.",
    "return pile + 1": "add does not work on (Pile, int).",
    "return pile.height[0]": "indexing does not work on (int16, int).",
    "return pile if pile.height else 1": "on one path and",
    "for card in pile.height: pass": "A loop cannot run over int16.",
    "copy(pile, local(Moves))": "copy does not work on (Pile, Moves).",
    "clear(3)": "clear does not work on (int).",
    "local(3)": "local does not work on (int).",
    "offer(pile, 1)": "These arguments do not suit offer",
}


@pytest.fixture
def module(tmp_path):
    def load(source):
        (path := tmp_path / "mine.py").write_text(source)
        spec = importlib.util.spec_from_file_location("mine", path)
        spec.loader.exec_module(loaded := importlib.util.module_from_spec(spec))
        return loaded

    return load


def complaint(action, source, line):
    """The reason that is given, once the file, the line's number and its text have been checked."""
    with pytest.raises(KernelError) as caught:
        action()
    message, number = str(caught.value), [text.strip() for text in source.splitlines()].index(line) + 1
    assert f"mine.py:{number}: " in message
    assert f"`{line}`" in message
    assert "\n" not in message
    assert len(message.partition("mine.py")[2]) < 300
    return message


@pytest.mark.parametrize(("line", "reason"), MISTAKES.items(), ids=MISTAKES)
def test_a_mistake_is_reported_at_its_line(module, line, reason):
    mine = module(source := f"{PRELUDE}    {line}\n")
    assert reason in complaint(lambda: mine.run(mine.Pile.zeros(1)), source, line)


@pytest.mark.parametrize("decorator", ["kernel", "inline_kernel"])
def test_the_innermost_kernel_is_blamed(module, decorator):
    mine = module(source := f"{PRELUDE}    top(pile)\n@{decorator}\ndef top(pile):\n    return pile.kards\n")
    assert "Did you mean cards?" in complaint(
        lambda: mine.run(mine.Pile.zeros(1)), source, "return pile.kards"
    )


def test_recursion_is_named(module):
    mine = module(source := f"{PRELUDE}    rule(pile)\n")
    assert "cannot call itself" in complaint(lambda: mine.run(mine.Pile.zeros(1)), source, "def rule(pile):")


def test_a_kernel_that_fails_only_on_types_that_are_still_settling_compiles(module):
    source = f"""{PRELUDE}    best = None
    for card in pile.cards:
        if best is not None:
            card = larger(best, card)
        best = card
    return best
"""
    mine = module(source)
    assert mine.run(np.array([(0, [7, 4])], mine.Pile.dtype)) == 7


DEAL = "def deal(state: State) -> None:"


@pytest.mark.parametrize(
    ("before", "after", "line", "reason"),
    [
        ("state.first = state.to", "state.frist = state.to", None, "no member frist. Did you mean first?"),
        (f"@kernel\n{DEAL}", DEAL, DEAL, "it needs @kernel"),
        (DEAL, "def deal(state, rng):", "def deal(state, rng):", "missing a required argument: 'rng'"),
        ("stream(state, 0, 0)", "stream(state, 0)", None, "missing a required argument: 'turn'"),
        ("stream(state, 0, 0)", "stream(state.hands, 0, 0)", None, "array of int64"),
    ],
)
def test_a_mistake_in_a_game(module, before, after, line, reason):
    source = KUHN.read_text().replace(before, after)
    line = line or next(text.strip() for text in source.splitlines() if after in text)
    assert reason in complaint(lambda: seatview.env(module(source).SPEC).reset(seed=0), source, line)


CHOOSE = "def choose(view, moves, params, rng):"


@pytest.mark.parametrize(
    ("bot", "line", "reason"),
    [
        (f"@kernel\n{CHOOSE}\n    return view.hnad", "return view.hnad", "Did you mean hand?"),
        (f"{CHOOSE}\n    return 1", CHOOSE, "it needs @kernel"),
        (f"@kernel\n{CHOOSE}\n    pass", CHOOSE, "does not return what its caller needs"),
        ("@kernel\ndef choose(view):\n    return 1", "def choose(view):", "too many positional arguments"),
    ],
)
def test_a_mistake_in_a_bot(module, bot, line, reason):
    source = f"from seatview._compiler.jit import kernel\n{bot}\n"
    env = seatview.env("goofspiel")
    env.reset(seed=0)
    policy = Bot(env.game, "mine", BotSpec("", module(source).choose), {})
    assert reason in complaint(lambda: policy.act(env.last()[0], np.random.default_rng(0)), source, line)


def test_the_command_line_prints_one_line(module, cli, monkeypatch):
    spec = module(KUHN.read_text().replace("state.first = state.to", "state.frist = state.to")).SPEC
    monkeypatch.setattr("seatview.engine.game.find_spec", lambda name: dataclasses.replace(spec))
    status, _, error = cli("eval", "kuhn", "random", "random", "--deals", 2)
    assert (status, len(error.splitlines())) == (2, 1)
    assert "mine.py:" in error
    assert "Did you mean first?" in error
