"""Deals for the audit to examine, played by a mix of a bot's moves and random ones."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from seatview.api.aec import AECEnv
from seatview.core import Array
from seatview.core.base import WAIT
from seatview.core.contract import Played
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy, baseline_names, find_policy, policy_stream
from seatview.engine.tables import Tables
from seatview.errors import InvalidInput

DEALS_OF_A_MATCH = 4  # one of the first few is examined
STEPS_PER_EPISODE = 400  # enough to get well into a match's second deal
_FRESH_DEALS = 256
_FRESH_AMONG_PLAYED = 32
_RANDOM_SHARES = (0.0, 0.2, 1.0)  # a bot reaches the late phases of a game, and random play the odd corners


def house_bot(game: Game) -> Policy:
    """The game's heuristic, if it has one."""
    return find_policy("heuristic" if "heuristic" in baseline_names(game) else "random", game)


class Opening(NamedTuple):
    """The way to a deal: its episode's seed, and the actions of the deals before it."""

    seed: int
    actions: list[int]


class Pending(NamedTuple):
    """A move that is chosen while another seat, which is asked next, has a choice to make too."""

    step: int
    seat: int
    next_seat: int
    legal: list[int]


class Dealer:
    def __init__(self, env: AECEnv, bot: Policy, seed: int) -> None:
        self.env = env
        self.game = env.game
        self.seed = seed
        self._bot = bot

    def walk(self, number: int) -> Iterator[int | None]:
        """Play episode `number` in `env`. Before each step yield the action to come, and at the end None."""
        env, rng = self.env, policy_stream(self.seed, "dealer", number)
        env.reset(seed=derive(self.seed, "audit", number))
        while not env.terminations[env.agent_selection]:
            obs = env.observe(env.agent_selection)
            if rng.random() < _RANDOM_SHARES[number % len(_RANDOM_SHARES)]:
                action = int(rng.choice(np.flatnonzero(obs["action_mask"])))
            else:
                action = self._bot.act(obs, rng)
            yield action
            env.step(action)
        yield None

    @property
    def tables(self) -> Tables:
        """A copy of the true game as it stands."""
        return self.env.snapshot().tables

    def fresh_deals(self) -> Array:
        """Some true states in which nobody has moved."""
        tables = Tables(self.game, _FRESH_DEALS)
        tables.reset(derive(self.seed, "fresh"), None)
        return tables.states

    def states(self, least: int) -> Array:
        """The true state at each step of some episodes, at least so many, after a few fresh deals."""
        found: list[bytes] = []
        for number in count():
            if len(found) >= least and number >= len(_RANDOM_SHARES):
                break
            with suppress(InvalidInput):  # other checks report an episode that cannot be played
                for action in islice(self.walk(number), min(STEPS_PER_EPISODE, least // 2)):
                    if action is not None:
                        found.append(self.tables.states.tobytes())
            found.append(self.tables.states.tobytes())
        fresh = self.fresh_deals()[:_FRESH_AMONG_PLAYED]
        return np.frombuffer(bytearray().join([fresh.tobytes(), *found]), fresh.dtype)

    def record(self, number: int, deal: int) -> tuple[Opening, Played]:
        """A deal of episode `number`, or its last if it has fewer, less the move that brings its showdown."""
        env, game, seed = self.env, self.game, derive(self.seed, "audit", number)
        actions: list[int] = []
        moves: list[tuple[int, str]] = []
        current = -1
        for action in self.walk(number):
            state = self.tables.states[0]
            finished = int(state["deals"])
            if action is None or finished > deal:
                break
            if finished > current:
                position = game.spec.position(game.spec.State.read(state)) if game.spec.position else {}
                current, earlier, moves = finished, list(actions), []
            actions.append(action)
            moves.append((env.possible_agents.index(env.agent_selection), game.action_name(action)))
        return Opening(seed, earlier), Played(seed, position, moves[:-1], current)

    def twin(self, played: Played, seat: int, rng: np.random.Generator) -> Played:
        """The game's own twin of a recorded deal."""
        self.game.require("twins", "A twin")
        twin: Any = self.game.spec.twin
        return twin(self.game.rules_record, played, seat, rng)

    def set_up(self, opening: Opening, twin: Played | None) -> None:
        """Bring `env` to the start of a recorded deal, or of its twin."""
        if twin and not twin.deal:
            self.env.reset(seed=twin.seed, options=dict(twin.position))
            return
        self.env.reset(seed=opening.seed)
        for action in opening.actions:
            self.env.step(action)
        if not opening.actions:
            return
        world = self.env.snapshot()
        if twin:
            if twin.seed != opening.seed:
                world.tables.states["key"] = derive(twin.seed, "twin")
            world.tables.arrange(world.tables.rows, twin.position)
        self.env.restore(world)  # so the histories of a deal and of its twin both start here

    def pending_moves(self, opening: Opening, played: Played) -> list[Pending]:
        """The moves of a recorded deal that stay pending, less those that are forced."""
        env, found = self.env, []
        self.set_up(opening, None)
        for step, (seat, move) in enumerate(played.moves):
            masks = [env.observe(agent)["action_mask"] for agent in env.possible_agents]
            legal = np.flatnonzero(masks[seat]).tolist()
            env.step(self.game.action_id(move))
            following = env.possible_agents.index(env.agent_selection)
            if len(legal) > 1 and following > seat and not masks[following][WAIT]:
                found.append(Pending(step, seat, following, legal))
        return found
