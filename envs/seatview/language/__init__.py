"""A seat in words, for language models: the prompt for its move, and the move that a reply names."""

from seatview.language.prompts import INSTRUCTION, TEMPLATE, Prompter, PromptParts, Template, refusal_text
from seatview.language.replies import InvalidReply, read_reply
from seatview.language.rules import rules_in_brief

__all__ = [
    "INSTRUCTION",
    "TEMPLATE",
    "InvalidReply",
    "PromptParts",
    "Prompter",
    "Template",
    "read_reply",
    "refusal_text",
    "rules_in_brief",
]
