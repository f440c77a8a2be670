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
from seatview.cli.terminal.typed import read_move

Model = Callable[[str], str]
TRIES = 3


def prompt_for(env: AECEnv, agent: str) -> str:
    """All of it comes from this seat's views, so it can tell the model nothing hidden."""
    view = env.view(agent)
    return "\n\n".join(
        [
            f"You are playing {env.game}. {env.game.spec.summary}",
            "What has happened:\n" + "\n".join(env.history(agent)),
            f"What you see now:\n{view}",
            "Legal moves:\n" + "\n".join(f"- {env.game.action_name(a)}" for a in view.legal_actions()),
            'Think it over, and end with a line "Move: <one of the legal moves>".',
        ]
    )


def ask(model: Model, env: AECEnv, agent: str) -> int:
    """The model's move. A reply that names no legal move goes back to it, with the reason."""
    prompt, legal = prompt_for(env, agent), env.view(agent).legal_actions()
    for _ in range(TRIES):
        reply = model(prompt)
        try:
            return read_move(env.game, re.split(r"(?i)move:", reply)[-1].strip(), legal)
        except seatview.InvalidInput as error:
            prompt += f"\n\nYou replied: {reply}\nThat was refused: {error} Try again."
    raise seatview.PolicyError(f"The model named no legal move in {TRIES} tries.")


def scripted_model(prompt: str) -> str:
    """It reads only the prompt. Its first reply is too vague, as a model's can be."""
    if "That was refused" not in prompt:
        return "Move: the safest one"
    move = re.findall(r"^- (.*)", prompt, re.MULTILINE)[0]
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
