"""A language model in one seat: `python examples/language_model_agent.py [GAME] [SEED]`.

A model is any function from a prompt to a reply. `scripted_model` stands in for one, so this runs offline.
"""

import re
import sys
from collections.abc import Callable

import numpy as np

import seatview
import seatview_baselines as baselines
from seatview.api.aec import AECEnv
from seatview.language import InvalidReply, Prompter, read_reply, refusal_text

Model = Callable[[str], str]
TRIES = 3


def ask(model: Model, env: AECEnv, agent: str) -> int:
    """The model's move. A reply that names no legal move goes back to it, with the reason."""
    view = env.view(agent)
    prompt = Prompter(env.game)(view, env.history(agent))  # it can tell the model nothing hidden
    for _ in range(TRIES):
        reply = model(prompt)
        try:
            return read_reply(env.game, reply, view.legal_actions())
        except InvalidReply as error:
            prompt += refusal_text(reply, error)
    raise seatview.PolicyError(f"The model named no legal move in {TRIES} tries.")


def scripted_model(prompt: str) -> str:
    """It reads only the prompt. Its first reply is too vague, as a model's can be."""
    if "That was refused" not in prompt:
        return "Move: the safest one"
    move = re.findall(r"^- (.*)", prompt.partition("Legal moves:")[2], re.MULTILINE)[0]
    return f"The first on the list will do.\nMove: {move.upper()}."


def play(model: Model, game: str, seed: int) -> AECEnv:
    """One episode with the model as player_0, and random play in the other seats."""
    env, rng = seatview.env(game), np.random.default_rng(seed)
    bot = baselines.load("random", env.game)
    env.reset(seed=seed)
    while not env.terminations[agent := env.agent_selection]:
        env.step(ask(model, env, agent) if agent == "player_0" else bot.act(env.observe(agent), rng))
    return env


def main(game: str = "liars_dice", seed: str = "0") -> None:
    print(*play(scripted_model, game, int(seed)).history("player_0"), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
