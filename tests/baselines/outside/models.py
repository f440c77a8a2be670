"""Stand-ins for language models. They read only the prompt."""

import re
import threading


def moves_in(prompt):
    return re.findall(r"^- (.*)", prompt.partition("Legal moves:")[2], re.MULTILINE)


def first(prompt):
    return f"Let me think.\nMove: {moves_in(prompt)[0]}"


def last(prompt):
    return f"Move: {moves_in(prompt)[-1]}"


def vague_at_first(prompt):
    return first(prompt) if "That was refused" in prompt else "Move: the safest one"


class Recorded:
    """It keeps its prompts, and raises `error` from a given call on."""

    def __init__(self, reply=first, fails_at=None, error=KeyboardInterrupt):
        self.prompts, self.reply, self.fails_at, self.error = [], reply, fails_at, error
        self.lock = threading.Lock()

    def __call__(self, prompt):
        with self.lock:
            self.prompts.append(prompt)
            if self.fails_at and len(self.prompts) >= self.fails_at:
                raise self.error
        return self.reply(prompt)
