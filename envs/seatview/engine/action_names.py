"""From an action's name, as people type it, to its id."""

import difflib
import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property

from seatview._support.naming import MAX_TEXT, shown
from seatview.errors import InvalidInput

_WORD = re.compile(r"[^\W\d_]{2,}")
_LABEL = re.compile(r"\d|\b[A-Z]+\b")
_MOST_WORDS = 8  # of a text, whose spelling is checked


def _is_plain(word: str) -> bool:
    """Whether this is an ordinary word, and not a label such as `AS`, `b7`, `3-5` or `12`."""
    return len(word) > 2 and word.isalpha() and word[1:].islower()


class ActionReader:
    """`owner` names the game in errors, and `tidy` makes equal all the ways to type one name."""

    def __init__(self, owner: str, names: Sequence[str], tidy: Callable[[str], str]) -> None:
        self._owner, self._names, self._tidy = owner, names, tidy
        self._ids = {tidy(name): action for action, name in enumerate(names)}

    def find(self, name: str) -> int | None:
        return self._ids.get(self._tidy(name[:MAX_TEXT]))

    def action_id(self, name: str) -> int:
        if not isinstance(name, str):
            raise InvalidInput(f"An action name is text, not {shown(name)}.")
        action = self.find(name)
        if action is None:
            hint = self.hint(name, range(len(self._names)))
            raise InvalidInput(f"{self._owner} has no action {shown(name)}.{hint}")
        return action

    def hint(self, text: str, among: Container[int]) -> str:
        """A sentence that suggests one of these actions for text that names none; empty if there is none.

        It mends one word, or supplies the verb, and never touches a label. So it cannot name another card,
        cell or number, which a reader who trusts the hint would play by mistake.
        """
        text = text[:MAX_TEXT].strip()
        for attempt in (self._respelt(text), self._with_each_verb(text)):
            fits = {found for each in attempt if (found := self.find(each)) is not None and found in among}
            if len(fits) == 1:
                return f' Did you mean "{self._names[fits.pop()]}"?'
        return ""

    def _respelt(self, text: str) -> Iterator[str]:
        for word in list(_WORD.finditer(text))[:_MOST_WORDS]:
            for close in difflib.get_close_matches(word[0].casefold(), self._plain_words, n=1):
                yield f"{text[: word.start()]}{close}{text[word.end() :]}"

    def _with_each_verb(self, text: str) -> Iterator[str]:
        first, _, rest = text.partition(" ")
        for verb in self._verbs:
            if text:
                yield f"{verb} {text}"
            if rest and _is_plain(first.casefold()) and first.casefold() not in self._verbs:
                yield f"{verb} {rest}"

    @cached_property
    def _verbs(self) -> set[str]:
        return {word.casefold() for name in self._names for word in name.split()[:1] if _is_plain(word)}

    @cached_property
    def _plain_words(self) -> list[str]:
        """The verbs, and the words beside a label. In a name such as `play king`, the word is the label."""
        labelled = (name.split() for name in self._names if _LABEL.search(name))
        return sorted(
            self._verbs | {word.casefold() for words in labelled for word in words if _is_plain(word)}
        )
