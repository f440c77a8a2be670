"""The learner and the games that suit a run's network and device."""

from seatview.engine.game import Game
from seatview_baselines.networks.shapes import FEED_FORWARD
from seatview_training.compiled.learner import CompiledLearner
from seatview_training.compiled.rollout import CompiledRollouts
from seatview_training.config.settings import Settings
from seatview_training.learner import Learner
from seatview_training.networks.network import has_bfloat16, memory_size, new_actor, shape_of
from seatview_training.processes import Processes
from seatview_training.recurrent import RecurrentLearner, RecurrentRollouts
from seatview_training.rollout import Rollouts


def is_compiled(game: Game, settings: Settings) -> bool:
    """Whether the run learns in compiled code. Otherwise torch does the arithmetic."""
    needs_torch = settings.critic or settings.device != "cpu" or (settings.bfloat16 and has_bfloat16("cpu"))
    return settings.compiled and not needs_torch and shape_of(game, settings)["kind"] in FEED_FORWARD


def assemble(game: Game, settings: Settings, processes: Processes) -> tuple[Learner, Rollouts]:
    actor = new_actor(game, settings)
    if is_compiled(game, settings):
        compiled = CompiledLearner(game, settings, processes.device, actor)
        return compiled, CompiledRollouts(game, compiled, processes.rank)
    if memory_size(actor):
        recurrent = RecurrentLearner(game, settings, processes.device, actor)
        return recurrent, RecurrentRollouts(game, recurrent, processes.rank)
    learner = Learner(game, settings, processes.device, actor)
    return learner, Rollouts(game, learner, processes.rank)
