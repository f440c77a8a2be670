"""Steps a second on one thread, beside a peer in the same run.

A step is one decision, with its observation, its mask and a random legal action.
"""

import random
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import open_spiel.python.games  # noqa: F401  (registers the games that are written in Python)
import pettingzoo
import pyspiel
from open_spiel.python.observation import make_observation

import seatview
from benchmarks.plan import Plan
from benchmarks.timing import Figure, Table, Work, median_rate, race, rate, ratios

GAMES = 1024
AEC_TARGET = 6
_COLUMNS = "Steps/s", "Peer's steps/s", "Ratio", "Target"
_WARM_UP = 200  # steps, after which the games of a batch are no longer all at their start


def batch_steps(game: str, games: int = GAMES, threads: int = 1, seed: int = 0) -> Work:
    batch = seatview.batch(game, num_envs=games, seed=seed, threads=threads)
    out = batch.reset()

    def step() -> int:
        return len(batch.step(batch.random_actions(), out=out).done)

    for _ in range(_WARM_UP):
        step()
    return step


def buffer_fills(game: str) -> Work:
    """The physical limit: NumPy writes a batch's observations and masks, and computes nothing."""
    out = seatview.batch(game, num_envs=GAMES, seed=0).reset()
    observations, masks = out.observation.view(np.uint8), out.action_mask  # as bytes, the quickest fill

    def fill() -> int:
        observations.fill(0)
        masks.fill(0)
        return GAMES

    return fill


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


def batch_table(games: Mapping[str, Plan]) -> Table:
    random.seed(0)
    rows: list[list[str | Figure]] = []
    for game, plan in games.items():
        peers = [(game, plan.peer.partition("(")[0], openspiel_episode(plan.peer))]
        if name := plan.pettingzoo_peer:
            peers.insert(0, (f"{game}, to PettingZoo", name, aec_episode(pettingzoo.make("aec", name))))
        ours, limit, *others = race(batch_steps(game), buffer_fills(game), *(work for _, _, work in peers))
        for place, ((label, peer, _), theirs) in enumerate(zip(peers, others, strict=True)):
            ratio = Figure(ratios(ours, theirs), "{:.1f}x", least=-np.inf if place else plan.speed_target)
            rates, target = map(median_rate, (ours, theirs)), "none" if place else ratio.target
            share = Figure(ratios(ours, limit), "{:.0%}")
            rows.append([label, f"`{peer}`", *rates, ratio, target, median_rate(limit), share])
    return Table(("Game", "Peer", *_COLUMNS, "Limit, steps/s", "Share of the limit"), rows)


def aec_table(games: Mapping[str, Plan]) -> Table:
    random.seed(0)
    tictactoe = aec_episode(pettingzoo.make("aec", "classic/tictactoe-v3"))
    rows: list[list[str | Figure]] = []
    for game in games:
        ours, theirs = race(aec_episode(seatview.env(game)), tictactoe)
        ratio = Figure(ratios(ours, theirs), "{:.1f}x", least=AEC_TARGET)
        rows.append([game, median_rate(ours), median_rate(theirs), ratio, ratio.target])
    return Table(("Game", *_COLUMNS), rows)
