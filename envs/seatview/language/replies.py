"""From a model's reply to the one move that it chooses.

The surest reading goes first: a marked answer such as `Move: call`, then a line that is only a move, then
prose. A reply that leaves two moves open is refused, even if only one of them is legal.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seatview._support.naming import shown
from seatview.core.base import WAIT
from seatview.engine.compiled_game import CompiledGame
from seatview.errors import InvalidInput

_LONGEST = 200_000  # characters, with the thinking left out
_MOST_WORDS = 6  # of a move
_MOST_NAMED = 4  # moves in a refusal

_THOUGHT = re.compile(r"<(/?)(?:think|thinking|reasoning|scratchpad)>", re.IGNORECASE)
_LABEL = r"(?:(?:my|final|chosen|best) )*(?:move|answer|action|choice|decision)"
_MARKED = re.compile(
    rf"""<(?:move|answer|action)>\s*([^<>]{{1,200}})</
    | \\boxed\{{(?:\\\w+\{{)?([^{{}}]{{1,200}})\}}
    | ["'](?:move|answer|action)["']\s{{0,9}}:\s{{0,9}}["']?([^"'\n,{{}}]{{1,200}})
    | (?:^[^\w\n]{{0,9}}|(?<=[.!?])[ ]{{1,9}}){_LABEL.replace(" ", "[ ]")}[ ]?[:=]\s{{0,9}}(.+)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_EMPHASIS = re.compile(r"(?<!\d)\*|\*(?!\d)|```\w*$|[`#$]|~~.{0,200}?~~", re.MULTILINE)  # 2*5 is a bid
_PUNCTUATION = " \t\"'\u201c\u201d\u2018\u2019\u00ab\u00bb()[]{}<>.,;:!?_-\u2013\u2014\u2022"
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_AS = re.compile(r"\b[Aa]s(?= \w)")  # the word, which is not the ace of spades

# What the words before and after a move say of it.
_DECLARES = re.compile(
    r"(?:\b(?:i|i'll|i'd|i will|i would|i shall|i must|i should|i'm|i am|let's|let me|we|we'll)"
    r"|\b(?:move|answer|action|choice|option|decision|play) (?:here |now )?(?:is|will be|would be)"
    r"|\b(?:so|therefore|thus|hence|going|go|answer|move))"
    r"(?: (?:just|now|simply|going|gonna|go|to|with|for|have|like|want|choose|pick|select|play|say|decide))*$"
)
_PRAISES = re.compile(
    r"(?:is|seems|looks) (?:the |my |like the )?(?:best|right|correct|safest|strongest)|it is"
)
_GIVES_A_REASON = re.compile(r"(?:because|since|here|now|please)\b")
_DOUBTS = re.compile(
    r"n't\b|\b(?:not|never|cannot|no|avoid|than|instead of|if|unless|could|might|either|or)\b"
)
_OF_ANOTHER = re.compile(r"\b(?:a|an|the|their|your|they|he|she|you|opponent|partner|opponent's)(?: \w+ed)?$")


class InvalidReply(InvalidInput):
    """A reply that chooses no legal move. Its text is the reason, worded for the model."""


class _Mention(NamedTuple):
    action: int
    declared: bool
    """As in `so I call`."""
    offered: bool
    """It is declared, or stands as an answer would, as in `Hmm, call.`"""


def read_reply(game: CompiledGame, reply: object, legal: Sequence[int]) -> int:
    """The action that a reply chooses. It may be chatty, quoted, in markdown or JSON, or reason first.

    Args:
        game: A game that `seatview.load` made.
        reply: What the model said.
        legal: The seat's legal actions.

    Raises:
        InvalidReply: It chooses no move, an illegal one, or more than one.
    """
    if not isinstance(reply, str):
        raise InvalidReply(f"A reply is text, not {shown(reply)}.")
    text = _without_thoughts(reply)
    if len(text) > _LONGEST:
        raise InvalidReply(f"The reply is longer than {_LONGEST:,} characters.")
    text = _EMPHASIS.sub("", text.replace("\u2019", "'").replace("\r", "\n")).strip()
    if not text:
        raise InvalidReply("The reply has no answer in it.")

    reader = _Reader(game, legal)
    chosen = reader.marked(text) or reader.by_lines(text) or reader.in_prose(text)
    if len(chosen) > 1:
        names = ", ".join(f'"{game.action_names[action]}"' for action in sorted(chosen)[:_MOST_NAMED])
        more = ", ..." * (len(chosen) > _MOST_NAMED)
        raise InvalidReply(f"The reply could mean more than one move: {names}{more}. Name just one.")
    if not chosen:
        raise InvalidReply(f"The reply does not choose one of the legal moves.{reader.hint(text)}")
    (action,) = chosen
    if action not in legal:
        raise InvalidReply(f'"{game.action_names[action]}" is not legal now.')
    return action


def _without_thoughts(reply: str) -> str:
    """Some servers drop the opening tag, and a reply that is cut short lacks the closing one."""
    kept, start, thinking = "", 0, False
    for tag in _THOUGHT.finditer(reply):
        if not thinking:
            kept = "" if tag[1] else f"{kept}{reply[start : tag.start()]}\n"
        start, thinking = tag.end(), not tag[1]
    return kept if thinking else kept + reply[start:]


class _Reader:
    """Each reading gives the set of actions that the text may choose, which is empty if it finds none."""

    def __init__(self, game: CompiledGame, legal: Sequence[int]) -> None:
        self._game, self._legal = game, legal
        self._short: dict[str, set[int]] = {}
        for action in legal:
            for form in _short_forms(game.action_names[action]):
                self._short.setdefault(game.spec.tidy(form), set()).add(action)

    def marked(self, text: str) -> set[int]:
        """The last marked answer must name a move, and no earlier one another, unless the last is final."""
        marks = list(_MARKED.finditer(text))
        if not marks:
            return set()
        *earlier, last = (mark[mark.lastindex or 0] for mark in marks)
        if not (chosen := self._answer(last)):
            raise InvalidReply(f"{shown(last.strip())} is no legal move.{self.hint(last)}")
        if "final" not in marks[-1][0].casefold():
            chosen = chosen.union(*map(self._answer, earlier))
        return chosen

    def by_lines(self, text: str) -> set[int]:
        """A last line that is only a move, unless it ends a list of them."""
        lines = [line for line in text.splitlines() if line.strip(_PUNCTUATION)]
        if not lines or not (last := self._alone(lines[-1])):
            return set()
        return last.union(*(self._alone(line) for line in lines[:-1]))

    def in_prose(self, text: str) -> set[int]:
        mentions = [each for sentence in _SENTENCE_END.split(text) for each in self._mentions(sentence)]
        declared = [place for place, each in enumerate(mentions) if each.declared]
        if declared:  # a move that is offered later may be a change of mind
            return {each.action for each in mentions[declared[0] :] if each.offered}
        named = {each.action for each in mentions}
        return named if len(named) > 1 or any(each.offered for each in mentions) else set()

    def hint(self, text: str) -> str:
        return self._game.action_reader.hint(text.strip(_PUNCTUATION), self._legal)

    def _answer(self, text: str) -> set[int]:
        return self._alone(text) or self.in_prose(f"I choose {text}")

    def _alone(self, text: str) -> set[int]:
        """A move, or the part of one that tells it from the rest, with nothing but punctuation around it."""
        if text.rstrip().endswith("?"):
            return set()
        for form in (text.strip(), " ".join(map(_bare, text.split())).strip()):
            if (action := self._game.action_reader.find(form)) is not None:
                return {action}
            if fits := self._short.get(self._game.spec.tidy(form)):
                return set(fits)
        return set()

    def _mentions(self, sentence: str) -> Iterator[_Mention]:
        typed = _AS.sub("since", sentence).split()
        words = [_bare(word).casefold() for word in typed]
        start = 0
        while start < len(words):
            action, end = self._move_at(words, start)
            if action is not None:
                yield self._judge(action, typed, words, start, end)
                for other in self._alternatives(action, words[end : end + 2]):
                    yield _Mention(other, False, True)
            start = end

    def _move_at(self, words: list[str], start: int) -> tuple[int | None, int]:
        """The longest name that begins here, and where it ends. In prose, `wait` is just a word."""
        for end in range(min(start + _MOST_WORDS, len(words)), start, -1):
            action = self._game.action_reader.find(" ".join(words[start:end]))
            if action is not None and action != WAIT and words[start] and words[end - 1]:
                return action, end
        return None, start + 1

    def _alternatives(self, action: int, following: list[str]) -> Iterator[int]:
        """The second move of `play 7H or 8H`, which has no verb of its own."""
        stem = self._game.action_names[action].rpartition(" ")[0]
        label = next((word for word in following if word not in ("or", "and", "/", "")), "")
        if stem and (other := self._game.action_reader.find(f"{stem} {label}")) is not None:
            yield other

    def _judge(self, action: int, typed: list[str], words: list[str], start: int, end: int) -> _Mention:
        first = start
        while first and start - first < 2 * _MOST_WORDS and not typed[first - 1].endswith(","):
            first -= 1
        clause = " ".join(words[first:start])
        lead = " ".join(filter(None, words[max(start - _MOST_WORDS, 0) : start]))
        rest = " ".join(filter(None, words[end : end + _MOST_WORDS]))
        is_open = typed[-1].endswith("?") or words[0] == "if" or re.match(r"(?:or|if|unless)\b", rest)
        if is_open or _DOUBTS.search(clause) or _OF_ANOTHER.search(clause):
            return _Mention(action, False, "or" in (clause.rpartition(" ")[2], rest.partition(" ")[0]))
        ends_clause = not rest or typed[end - 1][-1] in ",:" or not words[end] or typed[end][0] == "("
        stands_alone = start == 0 and (not rest or _GIVES_A_REASON.match(rest))
        declared = bool(_DECLARES.search(lead) or _PRAISES.match(rest) or stands_alone)
        return _Mention(action, declared, declared or (ends_clause and (not clause or not rest)))


def _bare(word: str) -> str:
    """Without the punctuation around it, but with a minus sign."""
    return word.rstrip(_PUNCTUATION) if re.match(r"-\d", word) else word.strip(_PUNCTUATION)


def _short_forms(name: str) -> Iterator[str]:
    """`play 3-5 on 5` without its verb, its last words or both. A verb alone is too vague."""
    words = name.split()
    for end in range(2, len(words) + 1):
        yield " ".join(words[:end])
        yield " ".join(words[1:end])
