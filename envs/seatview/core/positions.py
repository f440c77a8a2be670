"""Fixed positions, as `reset(options={"hands": ..., "stock": ..., "first": ...})` gives them."""

import difflib
import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from seatview._compiler.record import Array
from seatview._support.naming import is_whole, plain, shown
from seatview.core.contract import Position
from seatview.core.options import check_whole
from seatview.core.rng import derive
from seatview.errors import InvalidInput

KEYS = ("hands", "stock", "first")

# One label of a string of them: a pair in brackets, such as `(3, 5)`, or all up to a space or a comma.
_LABEL = re.compile(r"\[?[(\[] ?\d+ ?[, ] ?\d+ ?[)\]]\]?|[^\s,;]+")


def pick_position(options: Any) -> Position:
    """The keys of `options` that fix a position. Others are ignored, with a warning for a near miss."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InvalidInput(f"The options of reset are a dict, not {shown(options)}.")
    for key in options:
        if key not in KEYS and (close := difflib.get_close_matches(plain(str(key)), KEYS, 1, 0.75)):
            warnings.warn(f"reset ignores the option {key!r}. Did you mean {close[0]!r}?", stacklevel=5)
    return {key: options[key] for key in KEYS if options.get(key) is not None}


class Labels:
    """Reads labels as people type them, and gives their numbers.

    Args:
        kind: What errors call one, such as "card".
        labels: Every label, in the order of their numbers.
        tidy: It makes equal all the ways to type one label, as `tidy` does.
    """

    def __init__(self, kind: str, labels: Sequence[str], tidy: Callable[[str], str]) -> None:
        self.kind, self.labels, self._tidy = kind, labels, tidy
        self._numbers = {tidy(label): number for number, label in enumerate(labels)}

    def number(self, label: Any) -> int:
        """The number of one label. It raises `InvalidInput` if there is no such label.

        Args:
            label: Text. A whole number stands for its digits, and a pair such as `(3, 5)` for the tile `3-5`.
        """
        text = _as_text(label)
        number = self._numbers.get(self._tidy(text)) if text is not None else None
        if number is None:
            span = f"{self.labels[0]} to {self.labels[-1]}"
            raise InvalidInput(f"{shown(label)} is not a {self.kind} of this game, which has {span}.")
        return number

    def numbers(self, labels: Any, where: str) -> list[int]:
        """The numbers of several labels.

        Args:
            labels: A list of them, one string of them with spaces or commas between, or None for none.
            where: What errors call the list, such as "The stock".
        """
        if labels is None:
            return []
        if isinstance(labels, str):
            labels = _LABEL.findall(re.sub(r" ?([-|]) ?", r"\1", " ".join(labels.split())))
        if not _is_list(labels):
            raise InvalidInput(f"{where} must be a list of {self.kind}s, not {shown(labels)}.")
        return [self.number(label) for label in labels]


def _as_text(label: Any) -> str | None:
    if _is_list(label) and not isinstance(label, range) and len(label) == 2:
        halves = [_word(half) for half in label]
        return None if None in halves else "{}-{}".format(*halves)
    return _word(label)


def _word(label: Any) -> str | None:
    return shown(int(label)) if is_whole(label) else label if isinstance(label, str) else None


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def read_first(position: Position, seats: int, otherwise: int) -> int:
    """The seat that a position has move first.

    Args:
        position: What `arrange` is given.
        seats: How many the game has.
        otherwise: The answer if the position names none.
    """
    return check_whole("first", position.get("first", otherwise), 0, seats - 1)


def refuse_first(position: Position, seats: int) -> None:
    """Refuse a position that names a first seat other than 0, for a game in which all choose at once.

    Args:
        position: What `arrange` is given.
        seats: How many the game has.
    """
    if read_first(position, seats, 0) != 0:
        raise InvalidInput("This game has no first seat: all choose at once. Leave first out.")


def refuse_other_first(position: Position, seats: int) -> None:
    """Refuse a position that names a first seat other than 0, for a game with fixed seats."""
    if read_first(position, seats, 0) != 0:
        raise InvalidInput("The seats of this game are fixed, and seat 0 is the first. Leave first out.")


def refuse_stock(position: Position) -> None:
    """Refuse a position that has cards in its stock, for a game that has no stock.

    Args:
        position: What `arrange` is given.
    """
    stock = position.get("stock", "")
    is_empty = (
        not stock.strip() if isinstance(stock, str) else _is_list(stock) and not any(True for _ in stock)
    )
    if not is_empty:
        raise InvalidInput(f"This game has no stock, so {shown(stock)} cannot be one. Leave stock out.")


def given_hands(position: Position, seats: int) -> list[Any]:
    """One entry for each seat, still as typed; None where the position leaves a hand out."""
    hands = position.get("hands", [])
    if not _is_list(hands) or isinstance(hands, range):
        raise InvalidInput(f"hands must be a list with one hand for each seat, not {shown(hands)}.")
    if len(hands) > seats:
        raise InvalidInput(f"The position has {len(hands)} hands, but the game has {seats} seats.")
    return [*hands, *[None] * (seats - len(hands))]


def read_hands(position: Position, labels: Labels, seats: int, size: int) -> list[list[int]]:
    """As much of each seat's hand as the position gives, as the numbers of the labels.

    Args:
        position: What `arrange` is given.
        labels: The reader of the game's labels.
        seats: How many the game has.
        size: The most that a hand may hold.
    """
    hands = [labels.numbers(hand, f"Hand {seat}") for seat, hand in enumerate(given_hands(position, seats))]
    for seat, hand in enumerate(hands):
        if len(hand) > size:
            raise InvalidInput(f"Hand {seat} has {len(hand)} {labels.kind}s, but a hand holds {size}.")
    return hands


def rest_from_seed(states: Array) -> np.random.Generator:
    """The randomness for whatever a position leaves out.

    Args:
        states: The array of one state that `arrange` is given.
    """
    return np.random.default_rng(derive(states["key"].item(), "position"))


def complete_deal(
    states: Array, position: Position, labels: Labels, hand_size: int, copies: int | Sequence[int] = 1
) -> tuple[list[list[int]], list[int]]:
    """Full hands and the stock, top first: what the position lists, then the rest of the pack, shuffled.

    Args:
        states: The array of one state that `arrange` is given.
        position: The position that it is given.
        labels: The reader of the game's labels. The result holds their numbers.
        hand_size: How many each seat is dealt.
        copies: How often each label is in the pack: one count for all, or a count for each.
    """
    seats = states["rules"]["seats"].item()
    hands = read_hands(position, labels, seats, hand_size)
    stock = labels.numbers(position.get("stock"), "The stock")
    in_pack = list(copies) if isinstance(copies, Sequence) else [copies] * len(labels.labels)
    stock_size = sum(in_pack) - seats * hand_size
    if len(stock) > stock_size:
        raise InvalidInput(f"The stock has {len(stock)} {labels.kind}s, but it holds {stock_size}.")
    used = Counter(item for place in [*hands, stock] for item in place)
    for item, times in used.items():
        if times > in_pack[item]:
            raise InvalidInput(
                f"The position has {labels.labels[item]} {times} times; the pack has {in_pack[item]}."
            )
    rest = [item for item, total in enumerate(in_pack) for _ in range(total - used[item])]
    rest_from_seed(states).shuffle(rest)
    return [hand + [rest.pop() for _ in range(hand_size - len(hand))] for hand in hands], stock + rest
