"""Moves as people type them: `7h` for `discard 7H`, `b3 d` for `place B3 down`, `2 5` for `bid 2x5`."""

import re
from collections.abc import Sequence
from itertools import combinations, groupby

from seatview._support.naming import MAX_TEXT, shown
from seatview.engine.game import Game
from seatview.errors import InvalidInput

_MOST_LISTED = 16  # of the moves that begin with one word
_MOST_WORDS = 6  # of a name, or of a typed move, that are tried in every combination


def read_move(game: Game, text: str, legal: Sequence[int]) -> int:
    """The one legal action that the text can mean. A guess is offered in the error, and never played."""
    tidy, names = game.spec.tidy, {action: game.action_names[action] for action in legal}
    text = text.strip(" \t\"'.")
    if not text:
        if len(legal) == 1:
            return legal[0]
        raise InvalidInput('Type a move, or "help".')

    text = text[:MAX_TEXT]
    named = game.action_reader.find(text)
    if named in names:
        return named
    verbs = {name.split()[0] for name in names.values()}
    for readings in ({text}, _readings(text, list(names.values()))):
        typed = {tidy(f"{verb} {reading}") for reading in readings for verb in ("", *verbs)}
        fits = [action for action, name in names.items() if not typed.isdisjoint(map(tidy, _parts(name)))]
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise InvalidInput(f"That could be more than one move: {list_moves(game, fits)}.")

    if named is not None:
        raise InvalidInput(f'"{game.action_names[named]}" is not legal now.')
    raise InvalidInput(f"{shown(text)} is no legal move.{game.action_reader.hint(text, names)}")


def _parts(name: str) -> list[str]:
    """The name with any of its words left out."""
    words = name.split()[:_MOST_WORDS]
    return [" ".join(kept) for length in range(1, len(words) + 1) for kept in combinations(words, length)]


def _readings(text: str, names: list[str]) -> set[str]:
    """The text with its words spelt out, and with a sign in the first gap between two numbers."""
    known = {word for name in names for word in name.split() if word.isalpha() and word.islower()}
    words, readings = text.casefold().replace(",", " ").split(), {""}
    if not 0 < len(words) <= _MOST_WORDS:
        return set()
    for word in words:
        longer = {word} | {whole for whole in known if whole.startswith(word)}
        readings = {f"{start} {whole}".strip() for start in readings for whole in longer}
    return readings | {re.sub(r"(?<=\d) (?=\d)", sign, each, count=1) for each in readings for sign in "-x"}


def list_moves(game: Game, actions: Sequence[int], in_full: bool = False) -> str:
    """Their names, with a word that begins several written once, and a long run cut short."""
    groups = []
    for _, run in groupby((game.action_names[action] for action in actions), lambda name: name.split()[0]):
        first, *others = run
        rest = [name.partition(" ")[2] for name in others]
        if len(rest) >= _MOST_LISTED and not in_full:
            rest = [*rest[:2], f"... {rest[-1]} ({len(rest) + 1} in all)"]
        groups.append(", ".join([first, *rest]))
    return "; ".join(groups)
