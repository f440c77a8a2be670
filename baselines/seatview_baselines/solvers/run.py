"""One run of an algorithm on one tree: its iterations, its checks, and the solution so far."""

import hashlib
import math
import time
from bisect import bisect_right

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview_baselines.solvers.budget import CHECK_POINTS, MAX_ITERATIONS, Budget
from seatview_baselines.solvers.cfr import ALGORITHMS, best_payoff, iterate, new_learner
from seatview_baselines.solvers.histories import list_histories
from seatview_baselines.solvers.plans import exploitability_of, plan_of
from seatview_baselines.solvers.players import pair_up
from seatview_baselines.solvers.solution import LEARNED, Solution
from seatview_baselines.solvers.table_policy import TablePolicy, in_proportion, reading_order
from seatview_baselines.solvers.tree import Tree

_ALMOST = 0.99
_WORK_PER_CALL = 10_000_000  # sequences and payoffs: some hundredths of a second, so that Ctrl-C is prompt


class Run:
    """Nothing but `seconds` depends on where it is stopped and resumed."""

    def __init__(self, game: Game, tree: Tree, algorithm: str) -> None:
        self.game, self.tree, self.algorithm = game, tree, algorithm
        self.pairing = pair_up(tree)
        first, second = self.pairing.players
        self.learners = new_learner(first), new_learner(second)
        self._histories = list_histories(game, tree, self.pairing, wanted=algorithm == "cfr+")
        self.iterations, self.seconds = 0, 0.0
        self.checks: list[float] = []
        work = sum(len(player.sequences) + len(player.payoffs) for player in (first, second))
        self._iterations_per_call = math.ceil(_WORK_PER_CALL / work)
        self._iterate(until=0)  # compiling is no part of `seconds`
        self._measure()

    def digest(self) -> Array:
        """It changes with the game's rules or view."""
        digest = hashlib.sha256(self.tree.obs["observation"].tobytes())
        for player in self.pairing.players:
            for array in player:
                digest.update(array.tobytes())
        return np.frombuffer(digest.digest(), np.uint8)

    def fits(self, stored: Solution) -> bool:
        """Whether the stored arrays have the sizes that `resume` needs."""
        due = bisect_right(CHECK_POINTS, stored.iterations)
        sequences = sum(len(learner.regrets) for learner in self.learners)
        return (len(stored.progress["checks"]), len(stored.progress["regrets"])) == (due, sequences)

    def resume(self, stored: Solution) -> None:
        for name in LEARNED:
            parts = np.split(stored.progress[name], [len(self.learners[0].regrets)])
            for learner, part in zip(self.learners, parts, strict=True):
                getattr(learner, name)[:] = part
        self.iterations, self.seconds = stored.iterations, stored.seconds
        self.checks = stored.progress["checks"].tolist()
        self._measure()

    def share_done(self, budget: Budget) -> float:
        """At least 1 when the run is to stop."""
        if not self.checks:
            return 0.0
        gained = budget.share_gained(self.checks[0], self.exploitability - self.floor)
        if self.iterations != CHECK_POINTS[len(self.checks) - 1]:  # only a check can find the target reached
            gained = min(gained, _ALMOST)
        return max(budget.share_spent(self.iterations, self.seconds), gained)

    def advance(self, budget: Budget) -> None:
        """Iterate for a moment, and not beyond the next check."""
        began, check = time.perf_counter(), CHECK_POINTS[len(self.checks)]
        moment = self.iterations + self._iterations_per_call
        self._iterate(min(check, moment, budget.iterations or MAX_ITERATIONS))
        if self.iterations == check:
            self._measure()
            self.checks.append(self.exploitability)
        self.seconds += time.perf_counter() - began

    def _iterate(self, until: int) -> None:
        algorithm = ALGORITHMS.index(self.algorithm)
        iterate(self.pairing.players, self.learners, self._histories, algorithm, self.iterations, until)
        self.iterations = until

    def _measure(self) -> None:
        policy, responder = self.pairing.response_game
        self.exploitability = max(0.0, best_payoff(responder, policy, self._weights()[policy.sequences]))
        self.floor = self._floor() if self.pairing.confuses_seats else 0.0

    def _floor(self) -> float:
        """No policy loses less to a best response than the best policy loses to the responder's average."""
        return max(0.0, -best_payoff(*self.pairing.response_game, self.learners[1].average))

    def _weights(self) -> Array:
        """The average plan, by the tree's sequences. Players that share a state are equals, and pool it."""
        weights = np.zeros(1 + self.tree.obs["action_mask"].size)
        for side in range(1 if self.pairing.confuses_seats else 2):
            weights[self.pairing.players[side].sequences] += self.learners[side].average
        return weights

    def solution(self, budget: Budget) -> Solution:
        """Its figures come from what the policy says, by the steps that `exploitability` takes."""
        tree, masks = self.tree, self.tree.obs["action_mask"]
        chances = in_proportion(self._weights()[1:].reshape(masks.shape), masks)
        order = reading_order(tree.obs["observation"], tree.depths())
        obs = {key: rows[order] for key, rows in tree.obs.items()}
        policy = TablePolicy(self.game, f"{self.algorithm} solution", obs, chances[order])

        stated = policy.probabilities(tree.obs)
        stated /= stated.sum(axis=1, keepdims=True)
        plan = plan_of(tree, lambda states, _: stated[states])
        first_movers = np.where(tree.openers == 1, -tree.payoffs, tree.payoffs)
        learned = {name: np.concatenate([getattr(each, name) for each in self.learners]) for name in LEARNED}
        return Solution(
            game=self.game,
            algorithm=self.algorithm,
            policy=policy,
            exploitability=exploitability_of(tree, plan),
            value=float((first_movers * plan[tree.endings].prod(axis=0)).sum()),
            iterations=self.iterations,
            seconds=self.seconds,
            information_states=tree.information_states,
            floor=self._floor() if self.pairing.confuses_seats else None,
            budget=budget,
            progress={**learned, "checks": np.array(self.checks, float), "tree": self.digest()},
        )
