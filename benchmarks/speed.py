"""Steps a second on one thread, beside a peer in the same run: `python -m benchmarks.speed [GAME...]`.

A step is one decision, with its observation, its mask and a random legal action. The two sides take turns
for several rounds, and the ratio is taken within each round, so that a noisy machine slows both alike.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import open_spiel.python.games  # noqa: F401  (registers the games that are written in Python)
import pettingzoo
import pyspiel
from open_spiel.python.observation import make_observation

import seatview
from benchmarks.plan import machine, plans, print_table

ROUNDS = 7
SECONDS = 0.6

Work = Callable[[], int]
"""Takes some steps, and says how many."""


def rate(work: Work, seconds: float = SECONDS) -> float:
    steps, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        steps += work()
    return steps / elapsed


def race(ours: Work, theirs: Work) -> list[str]:
    ours(), theirs()
    rounds = [(rate(ours), rate(theirs)) for _ in range(ROUNDS)]
    ratios = [own / other for own, other in rounds]
    medians = [f"{statistics.median(rates):,.0f}" for rates in zip(*rounds, strict=True)]
    return [*medians, f"{statistics.median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})"]


def batch_steps(game: str) -> Work:
    batch = seatview.batch(game, num_envs=1024, seed=0)
    out = batch.reset()
    return lambda: len(batch.step(batch.random_actions(), out=out).done)


def aec_episode(env: Any) -> Work:
    env.reset(seed=0)

    def episode() -> int:
        steps = 0
        env.reset()
        for _ in env.agent_iter():
            obs, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else random.choice(np.flatnonzero(obs["action_mask"])))
            steps += not over
        return steps

    return episode


def openspiel_episode(name: str) -> Work:
    """The peer in the fastest of its ways to observe: into reused arrays, or as lists."""
    game = pyspiel.load_game(name)
    has_tensor = game.get_type().provides_observation_tensor
    observer = make_observation(game, None if has_tensor else pyspiel.IIGObservationType(perfect_recall=True))
    mask = np.zeros(game.num_distinct_actions(), np.int8)

    def into_arrays(state: Any, seat: int) -> int:
        observer.set_from(state, seat)
        legal = state.legal_actions(seat)
        mask.fill(0)
        mask[legal] = 1
        return random.choice(legal)

    def with_a_list_mask(state: Any, seat: int) -> int:
        observer.set_from(state, seat)
        state.legal_actions_mask(seat)
        return random.choice(state.legal_actions(seat))

    def as_lists(state: Any, seat: int) -> int:
        state.observation_tensor(seat) if has_tensor else state.information_state_tensor(seat)
        state.legal_actions_mask(seat)
        return random.choice(state.legal_actions(seat))

    def playing(decide: Callable[[Any, int], int]) -> Work:
        def episode() -> int:
            state, steps = game.new_initial_state(), 0
            while (seat := state.current_player()) != terminal:
                if seat >= 0:
                    state.apply_action(decide(state, seat))
                    steps += 1
                elif seat == chance:
                    state.apply_action(random.choice(state.legal_actions()))
                else:
                    state.apply_actions([decide(state, each) for each in range(game.num_players())])
                    steps += game.num_players()
            return steps

        terminal, chance = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)
        return episode

    return max(map(playing, (into_arrays, with_a_list_mask, as_lists)), key=rate)


def main(games: list[str]) -> None:
    random.seed(0)
    chosen = plans(games)
    print(f"{machine()}. Medians of {ROUNDS} rounds, with the range of the ratio.")
    print_table(
        ("Batch of 1,024", "Peer", "Steps/s", "Peer's steps/s", "Ratio"),
        (
            [game, f"`{plan.peer.partition('(')[0]}`", *race(batch_steps(game), openspiel_episode(plan.peer))]
            for game, plan in chosen.items()
        ),
    )
    tictactoe = aec_episode(pettingzoo.make("aec", "classic/tictactoe-v3"))
    print_table(
        ("AEC loop", "Peer", "Steps/s", "Peer's steps/s", "Ratio"),
        ([game, "`tictactoe_v3`", *race(aec_episode(seatview.env(game)), tictactoe)] for game in chosen),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
