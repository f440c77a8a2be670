"""The Gymnasium seat with text in and text out, for fine-tuning a language model."""

import string
from typing import Any

from gymnasium import spaces

from seatview._support.naming import shown
from seatview.api.seat import Info, SeatEnv
from seatview.core.base import WAIT
from seatview.core.options import check_whole
from seatview.engine.game import GameLike
from seatview.errors import IllegalAction, NotAnAction
from seatview.language import InvalidReply, Prompter, Template, read_reply, refusal_text

MAX_RETRIES = 100
_LONGEST = 2**24  # characters; the history of the longest match is far shorter
_SAMPLED = 32  # characters


class AnyText(spaces.Text):
    """A model may write any character, and a refusal quotes it. Samples are short, and in ASCII."""

    def __init__(self) -> None:
        super().__init__(_LONGEST, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            mask = _SAMPLED, None
        return super().sample(mask, probability)


class TextEnv(SeatEnv):
    """What `seatview.text_env` makes: an observation is a whole prompt, and an action is the reply."""

    _warns_of_forfeits = False  # a model that is still learning forfeits often

    def __init__(
        self,
        game: GameLike,
        *,
        opponent: Any = "random",
        partner: Any = None,
        seat: int | None = None,
        prompt: Template | None = None,
        retries: int = 2,
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
        reveal: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(
            game,
            opponent=opponent,
            partner=partner,
            seat=seat,
            render_mode=render_mode,
            reveal=reveal,
            on_illegal=on_illegal,
            **options,
        )
        self.observation_space: spaces.Space[Any] = AnyText()
        self.action_space = AnyText()
        self.retries = check_whole("retries", retries, 0, MAX_RETRIES)
        self._prompter = Prompter(self.game, prompt)
        self._refusals: tuple[str, ...] = ()  # of the move that is being asked for

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start an episode, and give the prompt for the seat's first move.

        Args:
            seed: It fixes the deals, the seat, the opponent and its luck, until the next seed.
            options: It may fix the position, with `hands`, `stock` and `first`.
        """
        with self._lock:
            prompt, info = super().reset(seed=seed, options=options)
            self._refusals = ()
            return prompt, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """Play the move that a reply chooses, or refuse it and ask again.

        Args:
            action: The model's reply. None counts as a reply that chooses nothing.
        """
        with self._lock:
            self._check_running()
            if not (action is None or isinstance(action, str)):  # None is what a client gives for no content
                raise NotAnAction(f'An action here is a reply, such as "Move: pass", not {shown(action)}.')
            move, reason = self._read(action)
            if reason and len(self._refusals) < self.retries:
                self._refusals += (refusal_text(action, reason),)
                prompt, info = self._show()
                return prompt + "".join(self._refusals), 0.0, False, False, info | {"refusal": reason}
            if reason and self._referee.raises:
                raise IllegalAction(reason)
            prompt, reward, terminated, truncated, info = super().step(move)
            self._refusals = ()
            outcome = {"refusal": reason} if reason else {"move": self.game.action_names[move]}
            return prompt, reward, terminated, truncated, info | outcome

    def _read(self, reply: str | None) -> tuple[int, str]:
        """The move, or the reason for a refusal with `wait`, which forfeits where there is a choice."""
        legal = self.view().legal_actions()
        if legal == [WAIT]:  # the game ended before this seat's first turn, and its result stands
            return WAIT, ""
        try:
            return read_reply(self.game, reply, legal), ""
        except InvalidReply as error:
            return WAIT, str(error)

    def _show(self) -> tuple[Any, Info]:
        view, (_, info) = self.view(), super()._show()
        moves = tuple(self.game.action_names[action] for action in view.legal_actions())
        return self._prompter(view, self.history()), info | {"legal_moves": moves}
