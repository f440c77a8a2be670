"""The periodic scores of a run."""

from contextlib import suppress
from typing import Any, NoReturn

from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy, has_memory
from seatview.errors import InvalidInput, Unsupported
from seatview_baselines import available, evaluate, exploitability, load
from seatview_baselines.bot import baselines_of
from seatview_baselines.exploit.behaviour import stated
from seatview_baselines.loading import is_checkpoint
from seatview_baselines.registry import LATER_NAMES
from seatview_baselines.solvers.plans import exploitability_of, plan_of
from seatview_baselines.solvers.tree import NoExactFigure, build_tree
from seatview_training.config.settings import SELF, Settings
from seatview_training.run_folder.measures import EXPLOITABILITY

_USUAL = "random", "heuristic", "expert"
_KEPT = "opponent", "deals", "win_share", "win_share_ci", "points", "points_ci"


class Scorer:
    """Its deals are the same each time. They are neither training deals nor those of a small `--seed`."""

    def __init__(self, game: Game, settings: Settings) -> None:
        self.game, self.settings = game, settings
        if settings.score_exploitability and not settings.scores:
            raise InvalidInput("score_exploitability has no effect unless scores is above 0.")
        names = opponents_of(game, settings) if settings.scores else []
        # In a cooperative game the agent's own score, with copies of itself, is the usual one.
        self._in_self_play = game.traits.cooperative and settings.scores > 0
        self._opponents = [load(name, game) for name in names if not (self._in_self_play and name == SELF)]
        self._exact = ExactScore(game) if settings.score_exploitability else None

    def check(self, agent: Policy) -> None:
        """Refuse an agent that cannot be scored."""
        if self._exact:
            self._exact.check(agent)

    def score(self, agent: Policy) -> list[dict[str, Any]]:
        """The rows for `scores.jsonl`."""
        rows = [self._played(agent, opponent) for opponent in self._opponents]
        if self._in_self_play:
            rows.append(self._played(agent, agent) | {"opponent": SELF})
        if self._exact:
            rows.append({EXPLOITABILITY: self._exact.of(agent)})
        return rows

    def _played(self, agent: Policy, opponent: Policy) -> dict[str, Any]:
        deals, seed = self.settings.score_deals, derive(self.settings.seed, "scores")
        result = evaluate(self.game, agent, opponent, deals, seed).to_dict()
        return {key: result[key] for key in _KEPT if key in result}


def opponents_of(game: Game, settings: Settings) -> list[Any]:
    """Those of the periodic scores, or in a cooperative game the partners."""
    if settings.score_against is None:
        # A user's folder called expert would be loaded in place of the baseline.
        hidden = {name for name in LATER_NAMES if is_checkpoint(name)}
        return [name for name in _USUAL if name in available(game) and name not in hidden]
    return list(settings.score_against)


class ExactScore:
    """The exploitability of one agent after another, on a tree that is built once."""

    def __init__(self, game: Game) -> None:
        self._game, self._tree = game, None
        try:
            if method := baselines_of(game.spec).exploitability:
                # A game's own method has no tree to keep. It refuses before it asks the policy anything.
                with suppress(_Asked):
                    method(game, _stop_when_asked, lambda share, note: None)
            else:
                self._tree = build_tree(game)
        except NoExactFigure as refusal:
            raise _no_exact_score(refusal.subject, refusal.reason) from None

    def check(self, agent: Policy) -> None:
        if has_memory(agent):
            raise _no_exact_score("this network", "its moves depend on a memory as well as the observation")

    def of(self, agent: Policy) -> float:
        if (tree := self._tree) is None:
            return exploitability(self._game, agent).exploitability
        return exploitability_of(tree, plan_of(tree, stated(self._game, tree, agent)))


class _Asked(Exception):
    pass


def _stop_when_asked(_: object) -> NoReturn:
    raise _Asked


def _no_exact_score(subject: str, reason: str) -> Unsupported:
    return Unsupported(f"Exact exploitability cannot be a score for {subject}: {reason}.")
