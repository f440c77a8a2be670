"""Helpers that let a test read like a position at the table. They use the public interface only."""

import numpy as np

import seatview
import seatview_baselines as baselines
from seatview.audit.contract.observations import damaged as damaged
from seatview.audit.contract.playing import legal_ids as legal_ids
from seatview.audit.contract.playing import same as same

QUICK = {"samples": 2, "simulations": 8}
# The games that must have a `learned` agent and features for networks.
WITH_AGENTS = (
    *("battleship", "contract_rummy", "dominoes", "duel"),
    *("gin_rummy", "goofspiel", "hokm", "liars_dice"),
)


def every_bot(game):
    for name in baselines.available(game):
        options = getattr(baselines.load(name, game), "options", {})
        yield baselines.load(
            name, game, **{option: value for option, value in QUICK.items() if option in options}
        )


def every_variant():
    games = [seatview.load(game_id) for game_id in seatview.registry.BUILT_IN]
    return [seatview.load(game, **options) for game in games for options in ({}, *game.spec.variants)]


def stacked(observations):
    return {key: np.stack([obs[key] for obs in observations]) for key in observations[0]}


def playing(env, seed, policy="random"):
    """Reset, then yield (agent, observation, action) before each move of one episode."""
    bot, rng = baselines.load(policy, env.game), np.random.default_rng(seed)
    env.reset(seed=seed)
    while not env.terminations[env.agent_selection]:
        obs = env.observe(env.agent_selection)
        action = bot.act(obs, rng)
        yield env.agent_selection, obs, action
        env.step(action)


def turns(game, count, policy="random"):
    """Observations of the seats to move, from as many episodes as it takes."""
    env, seen, seed = seatview.env(game), [], 0
    while len(seen) < count:
        seen += [obs for _, obs, _ in playing(env, seed, policy)]
        seed += 1
    return seen[:count]


class Table:
    def __init__(self, game, position, seed=0):
        self.env = seatview.env(game, render_mode="ansi")
        self.game = self.env.game
        self.env.reset(seed=seed, options=position)

    def play(self, *moves):
        for move in moves:
            self.env.step(self.game.action_id(move))
        return self

    def obs(self, seat=None):
        return self.env.observe(self.env.agent_selection if seat is None else f"player_{seat}")

    def view(self, seat=None):
        return self.game.decode(self.obs(seat))

    def choices(self, policy, times=20):
        """The set of moves that a policy makes here."""
        actions = baselines.load(policy, self.game).act_batch(
            stacked([self.obs()] * times), np.random.default_rng(0)
        )
        return {self.game.action_name(action) for action in actions}

    @property
    def legal(self):
        return {self.game.action_name(action) for action in legal_ids(self.obs())}

    @property
    def to_move(self):
        return self.env.possible_agents.index(self.env.agent_selection)

    @property
    def done(self):
        return all(self.env.terminations.values())

    @property
    def rewards(self):
        return tuple(self.env.rewards.values())

    @property
    def points(self):
        """Of the last finished deal, by side."""
        return tuple(self.view(0).points)


def deal(game, *hands, stock=None, first=0, seed=0):
    return Table(game, {"hands": list(hands), "stock": stock, "first": first}, seed)
