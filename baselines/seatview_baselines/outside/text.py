"""A language model as a policy."""

import inspect
import math
import pkgutil
import threading
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from seatview._support.files import read_text, user_path
from seatview._support.interrupts import stop_if_asked
from seatview._support.naming import describe_failure, is_import, shown, unknown
from seatview.core.options import check_whole
from seatview.engine.game import Game
from seatview.engine.policy import POLICY_FAILURES
from seatview.errors import InvalidInput
from seatview.language import InvalidReply, Prompter, Template, read_reply, refusal_text
from seatview.language.prompts import check_template
from seatview_baselines.outside.agent import Agent, Exchange, Foul, Turn
from seatview_baselines.outside.calls import Overdue, call_model
from seatview_baselines.unseated import Unseated

RETRIES = 2
MAX_RETRIES = 100
_NAMELESS = "text"
_OPTIONS = "model", "prompt", "retries", "name"

Model = Callable[[str], str | Awaitable[str]]


def text_policy(
    model: Model, *, prompt: Template | None = None, retries: int = RETRIES, name: str | None = None
) -> Unseated:
    """A policy, for any game, that asks a language model for each move.

    Each request stands alone, and is made of one seat's views in one game. A forced move is not asked about.

    Args:
        model: A plain or async function from a prompt to a reply. With `concurrency`, a plain one is called
            from several threads at once. If it raises, the move fails: it should itself retry a request.
        prompt: Text with any of `{rules}`, `{history}`, `{view}`, `{moves}` and `{instruction}`, or a
            function from a `seatview.language.PromptParts` to the prompt. By default it has all five.
        retries: How many times a reply that names no legal move goes back to the model, with the reason.
            After that, the move counts as illegal.
        name: Its name in reports and in saved work. By default, that of the function.
    """
    if not callable(model):
        raise InvalidInput(f"A model is a function from a prompt to a reply, not {shown(model)}.")
    template, retries = check_template(prompt), check_whole("retries", retries, 0, MAX_RETRIES)
    name = _name_of(model) if name is None else str(name)
    return Unseated(name, partial(TextAgent, name=name, model=model, template=template, retries=retries))


def typed_text_policy(options: Mapping[str, Any]) -> Unseated:
    """From the options of `text(model=module:attribute, prompt=FILE, retries=N, name=NAME)`."""
    for option in options:
        if option not in _OPTIONS:
            raise unknown("text option", option, _OPTIONS)
    model, prompt = options.get("model"), options.get("prompt")
    if model is None or (isinstance(model, str) and not is_import(model)):
        raise InvalidInput("text needs a function from a prompt to a reply: text(model=module:attribute).")
    if isinstance(prompt, str):
        prompt = _imported(prompt) if is_import(prompt) else read_text(user_path(prompt))
    return text_policy(
        _imported(model) if isinstance(model, str) else model,
        prompt=prompt,
        retries=options.get("retries", RETRIES),
        name=options.get("name", model if isinstance(model, str) else None),
    )


def _imported(name: str) -> Any:
    try:
        return pkgutil.resolve_name(name)
    except POLICY_FAILURES as error:
        raise InvalidInput(f"Cannot import {name}: {describe_failure(error)}") from error


def _name_of(function: Any) -> str:
    function = function.func if isinstance(function, partial) else function
    name = getattr(function, "__name__", type(function).__name__)
    return _NAMELESS if name == "<lambda>" else name


def _source_of(function: Any) -> str:
    """Or its name, if Python has not kept the source."""
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):
        return _name_of(function)


class TextAgent(Agent):
    """What `text_policy` gives, once it has a game."""

    thread_safe = False  # only `concurrency` says that the model takes several calls at once

    def __init__(self, game: Game, name: str, model: Model, template: Template, retries: int) -> None:
        super().__init__(game, name)
        self.model, self.prompter, self.retries = model, Prompter(game, template), retries

    def host(self, requests: threading.Semaphore) -> "_Host":
        return _Host(self, requests)

    def identity(self) -> Sequence[str]:
        # A model's code is left out if it has a name, so that one can mend it and go on with paid work.
        model, template = self.model, self.prompter.template
        fixed = [*model.args, *model.keywords.values()] if isinstance(model, partial) else []
        settings = [each for each in fixed if isinstance(each, str | int | float)]
        return [
            repr((self.retries, settings)),
            template if isinstance(template, str) else _source_of(template),
            _source_of(model) if self.name == _NAMELESS else "",
        ]

    def _lone_seat(self) -> "_Seat":
        return _Seat(self, threading.Semaphore())


@dataclass
class _Seat:
    agent: TextAgent
    requests: threading.Semaphore
    exchanges: list[Exchange] = field(default_factory=list)

    def move(self, turn: Turn) -> int:
        if len(legal := turn.view.legal_actions()) == 1:
            return legal[0]
        prompt = self.agent.prompter(turn.view, turn.history())
        with self.requests:
            deadline = time.monotonic() + (turn.timeout or math.inf)
            for _ in range(1 + self.agent.retries):
                reply = self._reply(prompt, turn, deadline)
                try:
                    action = read_reply(self.agent.game, reply, legal)
                except InvalidReply as error:
                    reason, text = str(error), reply if isinstance(reply, str) else shown(reply)
                else:
                    self.exchanges.append(Exchange(prompt, reply, None))
                    return action
                self.exchanges.append(Exchange(prompt, text, reason))
                prompt += refusal_text(text, reason)
        replies = f"{1 + self.agent.retries} replies" if self.agent.retries else "its reply"
        raise Foul("illegal_moves", f"named no legal move in {replies}. It last said {shown(text)}. {reason}")

    def _reply(self, prompt: str, turn: Turn, deadline: float) -> Any:
        stop_if_asked()
        try:
            return call_model(self.agent.model, prompt, deadline)
        except Overdue:
            foul, cause = Foul.late(turn.timeout or math.inf), None
        except POLICY_FAILURES as error:
            foul, cause = Foul("errors", f"failed with {describe_failure(error)}"), error
        self.exchanges.append(Exchange(prompt, None, f"It {foul}"))
        raise foul from cause

    def leave(self) -> None:
        """It holds nothing."""


@dataclass
class _Host:
    agent: TextAgent
    requests: threading.Semaphore

    def seat(self, deal: int) -> _Seat:
        return _Seat(self.agent, self.requests)

    def close(self) -> None:
        """It holds nothing."""
