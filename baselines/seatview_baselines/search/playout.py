"""Play a guessed world to the end of its deal, and say what that end is worth."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from seatview.core import kernel, local
from seatview.core.base import BaseRules, BaseState, Moves, deal_winners
from seatview.core.bits import count, has
from seatview.core.contract import GameSpec
from seatview.core.options import OneOf, Settings
from seatview.core.rng import Rng
from seatview.engine.game import Game
from seatview.engine.kernels import kernels
from seatview.engine.rewards import points_reward
from seatview_baselines.bot import Baselines, Bot, BotSpec, choose_at_random

AUTO, WIN, POINTS = range(3)
OBJECTIVE = OneOf(("auto", "win", "points"), "What it plays for. Auto is points in a match, else the win.")

AT_RANDOM = BotSpec("Every legal action alike.", choose_at_random)


@kernel
def plays_for_points(rules: BaseRules, objective: int) -> bool:
    return objective == POINTS or (objective == AUTO and (rules.match or rules.sides == 1))


@kernel
def outcome(world: BaseState, side: int, by_points: bool) -> float:
    """A finished deal's worth to a side: its points against the others', or its share of the win."""
    if by_points:
        return points_reward(world, side)
    winners = deal_winners(world)
    return 1.0 / count(winners) if has(winners, side) else 0.0


def searcher(game: Game, name: str, spec: BotSpec, options: Mapping[str, Any]) -> Bot:
    """A bot with an `objective`. Where nobody wins, a search for the win would value all moves alike."""
    bot = Bot(game, name, spec, options)
    if bot.options["objective"] == "win":
        game.require("zero_sum", f"{name} with objective=win")
    return bot


def player_of_worlds(own: Baselines) -> BotSpec:
    """The bot that plays out a game's guessed worlds."""
    return own.playout_bot or own.bots.get("heuristic", AT_RANDOM)


@cache
def playout(game: GameSpec, bot: BotSpec) -> Callable[[Any, Rng], bool]:
    """A kernel, (world, rng), in which the bot plays every seat from that seat's own view.

    It returns False at a dead end, which only a world from a made-up observation can have.
    """
    view_record, step, choose = game.View, game.step, bot.choose
    look, list_moves = kernels(game).look, kernels(game).list_moves
    params = Settings(bot.Params, "", {}, bot.defaults).compiled()

    @kernel
    def play_out(world: BaseState, rng: Rng) -> bool:
        view, moves = local(view_record), local(Moves)
        while not world.deal_over:
            look(world, world.to_move, view)
            list_moves(view, moves)
            action = choose(view, moves, params[0], rng) if moves.count > 1 else moves.actions[0]
            if moves.count == 0 or action < 0:
                return False
            step(world, action)
        return True

    return play_out
