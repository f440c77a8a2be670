"""Memory wins in matches against a hidden mix of opponents: `python examples/hidden_opponents.py [STEPS]`.

A match is 30 throws of rock, paper, scissors. The opponent has a favourite, which it throws 55% of the time,
and which of the three it is stays hidden. A view holds the score and the opponent's last throw. That is
little to go on, and only an agent with memory can add up what it has seen.
"""

import sys
import tempfile
from collections.abc import Iterator
from typing import Annotated

import numpy as np

import seatview
import seatview_baselines as baselines
from seatview import core
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.policies import BatchPolicy
from seatview_training import preset, train

THROWS, LENGTH, FAVOUR = ("rock", "paper", "scissors"), 30, 0.55


class State(core.BaseState):
    rules: core.BaseRules
    first_throw: Annotated[core.Small, core.Hidden()]
    last_throws: Annotated[core.Array, core.array(np.int16, 2), core.Public()]


class View(core.BaseView):
    rules: core.BaseRules
    on_turn: Annotated[bool, core.Flag(doc="It is this seat's turn.")]
    last_throw: Annotated[
        int, core.Choice(core.Axis("throw", 3, THROWS), optional=True, doc="The opponent's.")
    ]


@core.kernel
def deal(state: State) -> None:
    state.to_move = 0


@core.kernel
def step(state: State, action: int) -> None:
    if state.to_move == 0:
        state.first_throw, state.to_move = action, 1
        return
    state.last_throws[0], state.last_throws[1] = state.first_throw, action
    if action == state.first_throw:
        core.award_deal(state, core.NONE, 0)
    else:
        core.award_deal(state, int((action - state.first_throw) % 3 == 1), 1)


@core.kernel
def view(state: State, seat: int, view: View) -> None:
    view.on_turn = state.to_move == seat
    view.last_throw = state.last_throws[1 - seat] - 1 if state.deals else core.NONE


@core.kernel
def legal(view: View, moves: core.Moves) -> None:
    for action in range(1, 4 if view.on_turn else 1):
        core.offer(moves, action)


@core.kernel
def match_winners(state: State) -> int:
    if state.deals < LENGTH:
        return 0
    return (state.scores[0] >= state.scores[1]) + 2 * (state.scores[1] >= state.scores[0])


SPEC = core.GameSpec(
    name="rock_paper_scissors",
    defaults={"match": True},
    State=State,
    View=View,
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=THROWS, points=(0, 1), scores=(0, LENGTH)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    match_winners=match_winners,
)


class Favouring(BatchPolicy):
    def __init__(self, game: Game, favourite: str) -> None:
        super().__init__(game, favourite)
        self.odds = [0, *(FAVOUR if throw == favourite else (1 - FAVOUR) / 2 for throw in THROWS)]

    def act_batch(self, obs: dict[str, core.Array], rng: np.random.Generator) -> core.Array:
        return rng.choice(len(self.odds), len(obs["action_mask"]), p=self.odds)


def win_shares(network: str, steps: int, seed: int, matches: int = 2000) -> Iterator[float]:
    """Train against the mix, and play each of its opponents."""
    game = seatview.load(SPEC)
    mix: list[Policy] = [Favouring(game, throw) for throw in THROWS]
    sizes = {"hidden": (32, 32), "num_envs": 256, "rollout": 32, "learning_rate": 0.01}
    settings = preset(game, network=network, opponents=mix, steps=steps, seed=seed, scores=0, **sizes)
    with tempfile.TemporaryDirectory() as out:
        agent = train(game, out, settings, progress=False)
    return (baselines.evaluate(game, agent, other, matches, seed=1000).win_share for other in mix)


def main(steps: str = "400000") -> None:
    print("The share of matches won against the mix, for training seeds 0, 1 and 2")
    for network in "mlp", "gru":
        shares = [np.mean(list(win_shares(network, int(steps), seed))) for seed in range(3)]
        print(f"{network}: {', '.join(f'{share:.1%}' for share in shares)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
