"""What holds in every episode: its masks and rewards, and that it can be repeated, copied and retold."""

import copy
import pickle
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from seatview.api.aec import AECEnv
from seatview.api.parallel import ParallelEnv
from seatview.audit.contract.playing import (
    both_ways,
    close,
    everything,
    finish,
    in_mid_game,
    legal_ids,
    moves,
    playing,
    random_move,
    require,
)
from seatview.audit.histories import check_histories as audit_histories
from seatview.audit.records import Dealer, house_bot
from seatview.core import WAIT
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview.engine.seat_view import SeatView
from seatview.errors import Unsupported
from seatview.registry import is_registered, locator
from seatview.replays.reader import read_replay
from seatview.replays.replay import Replay


def check_masks(game: Game, seed: int) -> None:
    """The seat to move has a move. Any other may only wait, unless the seats choose at once."""
    env = AECEnv(game)
    for step, (mover, _, _) in enumerate(islice(playing(env, seed), 200)):
        for agent in env.agents:
            obs, where = env.observe(agent), f"After {step} moves, {agent}"
            legal, listed = legal_ids(obs), env.view(agent).legal_actions()
            require(env.observation_space(agent).contains(obs), f"{where} sees values outside its space.")
            require((WAIT in legal) == (legal == [WAIT]), f"{where} is offered wait beside other actions.")
            require(listed == legal, f"{where} is offered {listed}, but its mask has {legal}.")
            require(
                agent == mover or legal == [WAIT] or game.traits.simultaneous,
                f"{where} has legal actions off turn. If seats choose at once, set simultaneous=True.",
            )


def check_rewards(game: Game, seed: int) -> None:
    """Rewards sum to zero, or on one side are equal, and add up to what the last view shows."""
    for reward in ("win", "points") if game.traits.zero_sum else ("points",):
        env, rng = AECEnv(game, reward=reward), np.random.default_rng(seed)
        for bot in both_ways(game):
            for episode in range(3):
                env.reset(seed=seed + episode)
                _check_payments(env, bot, rng)


def _check_payments(env: AECEnv, bot: Policy | None, rng: np.random.Generator) -> None:
    game, agents = env.game, env.possible_agents
    from_last, from_rewards = np.zeros((2, game.num_seats))
    for _, agent in zip(moves(), env.agent_iter(), strict=False):
        obs: Any
        obs, earned, done, _truncated, _info = env.last()
        from_last[agents.index(agent)] += earned
        env.step(None if done else bot.act(obs, rng) if bot else random_move(obs, rng))
        if any(paid := [env.rewards.get(other, 0.0) for other in agents]):
            from_rewards += paid
            balanced = abs(sum(paid)) < 1e-9 * max(paid) if game.traits.zero_sum else len(set(paid)) == 1
            require(balanced, f"A step pays {paid}, which is neither zero-sum nor equal for partners.")
    require(close(from_last, from_rewards), f"last() paid {from_last} in all, and rewards {from_rewards}.")
    for agent, total in zip(agents, from_last, strict=True):
        due = _due(game, game.decode(env.observe(agent)))
        require(close(total, due), f"{agent} was paid {total:g} in all, but its last view makes it {due:g}.")
        require(legal_ids(env.observe(agent)) == [WAIT], f"{agent} has legal actions after the end.")


def _due(game: Game, view: SeatView) -> float:
    if game.rules.reward == "points":
        own, *others = view.scores
        return float(own if game.rules_record.net_points else own - sum(others) / max(len(others), 1))
    losers = game.num_sides - len(view.winners)
    return 0 if not losers else 1 / len(view.winners) if 0 in view.winners else -1 / losers


def check_seeds(game: Game, seed: int) -> None:
    """A seed repeats its episode and the unseeded ones after it, whatever was played before."""
    seeds_differ(game, seed)


def seeds_differ(game: Game, seed: int) -> bool:
    """The same check. Return whether the next seed gives other episodes."""

    def episodes(env: AECEnv, first: int) -> list[Any]:
        played = []
        for each in first, None, None:
            env.reset(seed=each)
            played.append(finish(env))
        return played

    used = AECEnv(game)
    other, again = episodes(used, seed + 1), episodes(used, seed)
    require(again == episodes(AECEnv(game), seed), "One seed gave different episodes.")
    require(used.game == game, "Playing changed the environment's game.")
    return again != other


def check_copies(game: Game, seed: int, duplicate: Callable[[AECEnv], AECEnv] = copy.deepcopy) -> None:
    """A copy in mid-game goes on alike, and shares nothing."""
    env = in_mid_game(game, seed)
    before, other = everything(env), duplicate(env)
    ending = finish(other)
    require(env.agents and everything(env) == before, "Playing in a copy changed the original.")
    require(finish(env) == ending, "A copy went on differently from the original.")
    env.reset()
    other.reset()
    require(everything(env) == everything(other), "A copy's next episode differs from the original's.")


def check_pickles(game: Game, seed: int) -> None:
    if locator(game.spec) is game.spec:
        raise Unsupported(f"A pickle names its game, and {game} is not registered (seatview.register).")
    check_copies(game, seed, lambda env: pickle.loads(pickle.dumps(env)))


def check_histories(game: Game, seed: int) -> None:
    """A seat's history follows from its observations alone."""
    in_mid_game(game, seed)  # this fails an episode that never ends, where the audit's check would not return
    finding = audit_histories(Dealer(AECEnv(game), house_bot(game), seed), game.num_seats)
    require(finding.passed, finding.detail)


def check_replays(game: Game, seed: int, store: Callable[[Replay], Replay] = lambda replay: replay) -> None:
    """A replay of a Parallel episode that no seed names ends in its state, and AEC tells the same story."""
    parallel, rng = ParallelEnv(game), np.random.default_rng(seed)
    parallel.reset(seed=seed)
    seen, _ = parallel.reset()
    for _step in range(150):
        if parallel.agents:
            seen = parallel.step({agent: rng.choice(legal_ids(obs)) for agent, obs in seen.items()})[0]
    replay = store(parallel.replay())
    require((replay, replay.position) == (parallel.replay(), None), "A replay does not hold its episode.")
    *_, last = replay.worlds()
    ends_alike = last.tables.states.tobytes() == parallel.snapshot().tables.states.tobytes()
    require(ends_alike, "A replay ends in another state than its episode.")

    env = AECEnv(game)
    env.reset(seed=seed)
    env.reset()
    for action in replay.actions:
        env.step(action)
    for seat, agent in enumerate(env.possible_agents):
        told_alike = env.history(agent) == parallel.history(agent) == replay.history(seat)
        require(told_alike, f"AEC, Parallel and a replay tell {agent} different histories.")


def check_replay_files(game: Game, seed: int) -> None:
    if not is_registered(game.spec):
        raise Unsupported(
            f"A replay's file names its game, and {game} is not registered (seatview.register)."
        )

    def store(replay: Replay) -> Replay:
        with TemporaryDirectory() as folder:
            replay.save(path := Path(folder, "game.json"))
            return read_replay(path)

    check_replays(game, seed, store)


def check_positions(game: Game, seed: int) -> None:
    """`arrange` sets up what `position` describes, under any seed."""
    game.require("positions", "A fixed position")
    env = AECEnv(game)
    describe: Any = game.spec.position
    for each in range(seed, seed + 5):
        env.reset(seed=each)
        position = describe(game.spec.State.read(env.snapshot().tables.states[0]))
        shown = [env.view(agent) for agent in env.agents]
        env.reset(seed=each + 1, options=position)
        again = [env.view(agent) for agent in env.agents]
        require(again == shown, f"The position {position} gives other views than the deal that it describes.")
