"""The prompt for a seat's move. It is made of the seat's view and history, so it can tell nothing hidden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import TypeAlias

from seatview._support.naming import shown, unknown
from seatview.engine.compiled_game import CompiledGame
from seatview.engine.seat_view import SeatView
from seatview.errors import InvalidInput
from seatview.language.rules import rules_in_brief

INSTRUCTION = 'You may reason first. End your reply with a line "Move: <one of the legal moves>".'
"""How a prompt asks for the reply, unless its template has words of its own."""
TEMPLATE = """{rules}

What has happened:
{history}

What you see now:
{view}

Legal moves:
{moves}

{instruction}"""
"""The prompt, unless another template is given."""

_SLOTS = ("rules", "history", "view", "moves", "instruction")
_LONGEST_QUOTE = 1000  # characters of a refused reply, so that retries cannot fill a model's context


@dataclass(frozen=True)
class PromptParts:
    """What a prompt is made of."""

    rules: str
    """The rules in brief, under the game's options."""
    history: tuple[str, ...]
    """What the seat has witnessed in the episode, a sentence for each event."""
    view: SeatView
    """What it knows now. `str(view)` is the text, and `view.hand` one of its fields."""
    moves: tuple[str, ...]
    """The names of its legal moves."""
    instruction: str = INSTRUCTION
    """How to reply."""

    def fill(self, template: str = TEMPLATE) -> str:
        """The template, with the text of each part in place of its name in braces.

        Args:
            template: Text with any of `{rules}`, `{history}`, `{view}`, `{moves}` and `{instruction}`.
        """
        return template.format(
            rules=self.rules,
            history="\n".join(self.history) or "Nothing yet.",
            view=str(self.view),
            moves="\n".join(f"- {move}" for move in self.moves),
            instruction=self.instruction,
        )


Template: TypeAlias = str | Callable[[PromptParts], str]
"""What makes a prompt: text with the names of its parts in braces, or a function of the parts."""


class Prompter:
    """Makes the prompts of one game: `Prompter(game)(env.view(agent), env.history(agent))`.

    Args:
        game: A game that `seatview.load` made.
        template: Text with any of `{rules}`, `{history}`, `{view}`, `{moves}` and `{instruction}`, or a
            function from `PromptParts` to the prompt. By default, `TEMPLATE`.
    """

    def __init__(self, game: CompiledGame, template: Template | None = None) -> None:
        self.game = game
        self.template = check_template(template)
        self.rules = rules_in_brief(game)

    def parts(self, view: SeatView, history: Sequence[str]) -> PromptParts:
        """The parts of the prompt for one seat.

        Args:
            view: What the seat knows now, as `env.view(agent)` gives it.
            history: What it has witnessed, as `env.history(agent)` gives it.
        """
        moves = tuple(self.game.action_names[action] for action in view.legal_actions())
        return PromptParts(self.rules, tuple(history), view, moves)

    def __call__(self, view: SeatView, history: Sequence[str]) -> str:
        parts = self.parts(view, history)
        prompt = parts.fill(self.template) if isinstance(self.template, str) else self.template(parts)
        if not isinstance(prompt, str):
            raise InvalidInput(f"A prompt function returns text, not {shown(prompt)}.")
        return prompt


def check_template(template: Template | None) -> Template:
    """The template to use, or an error now and not at the first move."""
    if template is None:
        return TEMPLATE
    if callable(template):
        return template
    if not isinstance(template, str):
        raise InvalidInput(f"A prompt is a template or a function of its parts, not {shown(template)}.")
    advice = "A brace that is meant as text is written twice: {{ or }}."
    try:
        slots = [slot for _, slot, _, _ in Formatter().parse(template) if slot is not None]
        for slot in slots:
            if slot not in _SLOTS:
                raise unknown("part of a prompt", slot, _SLOTS)
        template.format(**dict.fromkeys(_SLOTS, ""))
    except InvalidInput as error:
        raise InvalidInput(f"{error} {advice}") from None
    except (ValueError, LookupError) as error:
        raise InvalidInput(f"The prompt template cannot be read: {error}. {advice}") from None
    if not slots:
        names = ", ".join(f"{{{slot}}}" for slot in _SLOTS)
        raise InvalidInput(f"The prompt template tells nothing of the game. It can hold {names}.")
    return template


def refusal_text(reply: object, reason: object) -> str:
    """What to add to a prompt to ask again.

    Args:
        reply: The reply that was refused. A long one is quoted by its end.
        reason: The `InvalidReply`, or its text.
    """
    text = str(reply).strip()
    quote = text if len(text) <= _LONGEST_QUOTE else f"...{text[-_LONGEST_QUOTE:]}"
    return f"\n\nYou replied: {quote}\nThat was refused: {reason} Try again."
