"""From an action's name, as people type it, to its id."""

import difflib
from collections.abc import Callable, Sequence

from seatview.core.naming import MAX_TEXT, shown
from seatview.errors import InvalidInput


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
        typed = self._tidy(name[:MAX_TEXT])
        if typed not in self._ids:
            close = difflib.get_close_matches(typed, self._ids, n=1)
            guess = f' Did you mean "{self._names[self._ids[close[0]]]}"?' if close else ""
            raise InvalidInput(f"{self._owner} has no action {shown(name)}.{guess}")
        return self._ids[typed]
