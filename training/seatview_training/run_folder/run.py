"""The course of a run: its budget, and when it is scored and saved."""

import copy
import json
import os
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import torch
from torch import nn

from seatview._support.files import FileInUse, user_path
from seatview._support.memory_limit import installed_memory
from seatview.engine.game import Game, stored_game
from seatview.errors import InvalidInput
from seatview_baselines.networks.policy import TrainedPolicy
from seatview_training.averaging import agent_weights
from seatview_training.config.settings import layered
from seatview_training.learner import Learner
from seatview_training.networks import checkpoint
from seatview_training.networks.policy import policy_of
from seatview_training.networks.tensors import Tensors, damaged, read_tensors, under, write_tensors
from seatview_training.processes import Processes
from seatview_training.rollout import Rollouts
from seatview_training.run_folder import folder
from seatview_training.run_folder.callbacks import Callbacks, OnUpdate, Update
from seatview_training.run_folder.curve import draw_curve
from seatview_training.run_folder.journal import SCORES, Journal, Tally, read_lines
from seatview_training.run_folder.kept import KeptCheckpoints
from seatview_training.run_folder.measures import EXPLOITABILITY, in_words, readings, usual_measure
from seatview_training.run_folder.scoring import Scorer

_SCORING_SHARE = 0.1  # of a budget in minutes, beyond which scores are skipped


class Run:
    """After each update it keeps a whole copy of the run in memory, so any interruption can save that."""

    def __init__(
        self,
        out: str | os.PathLike[str],
        game: Game,
        learner: Learner,
        games: Rollouts,
        processes: Processes,
        resume: bool,
        on_update: OnUpdate = None,
    ) -> None:
        self.folder, self.game, self.settings = user_path(out), game, learner.settings
        self._learner, self._games, self._processes, self._resume = learner, games, processes, resume
        self.stopped = False
        self._began: float | None = None
        self._callbacks = Callbacks(on_update)
        self._scorer = Scorer(game, self.settings)
        self._scorer.check(self._agent(learner.actor))
        self._steps_per_update = processes.count * self.settings.num_envs * self.settings.rollout
        self._tally = Tally({})
        self._progress: dict[str, Any] = {"updates": 0, "steps": 0, "episodes": 0, "seconds": 0.0}
        self._starts: list[dict[str, Any]] = []
        self._last_score, self._scoring_seconds = "", 0.0

    @property
    def updates(self) -> int:
        return self._progress["updates"]

    @property
    def spent(self) -> float:
        """The share of the budget that has been used. All processes agree on it."""
        return self._share(self._progress)

    @property
    def news(self) -> str:
        return "{steps:,} steps, {episodes:,} games".format(**self._progress) + self._last_score

    def __enter__(self) -> Self:
        with ExitStack() as self._exit:
            if stored := self._processes.from_leader(self._open):
                self._restore(*stored)
            start = {"steps": self._progress["steps"], "processes": self._processes.count}
            self._starts.append(start | {"device": self.settings.device} | folder.versions())
            self._keep()
            if self._processes.leads:
                self._begin_writing()
                self._exit.callback(self._finish_writing)
                if not self.updates and not read_lines(self.folder / SCORES):
                    self._score()
            self._exit = self._exit.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def record(self, metrics: Mapping[str, float]) -> None:
        """Note one more update."""
        before, count = self.spent, self._processes.count
        if self._began is None:  # the first update compiles, which must not use up the budget or a warm start
            self._began = time.monotonic() - self._progress["seconds"]
        episodes, seconds = self._games.batch.episodes, time.monotonic() - self._began
        if count > 1:
            own = torch.tensor([episodes, seconds], dtype=torch.float64)
            episodes, seconds = self._processes.mean(own).tolist()
        self._progress = {
            "updates": self.updates + 1,
            "steps": self._progress["steps"] + self._steps_per_update,
            "episodes": round(float(episodes) * count),
            "seconds": round(seconds, 3),
        }
        self.stopped = self._processes.from_leader(lambda: self._report(metrics, before))
        self._keep()  # after the score, so that a run which is stopped meanwhile does not go on without it
        self._callbacks.raise_failure()
        if self._processes.leads and (
            time.monotonic() - self._saved >= self.settings.save_every
            or self._copies.is_due(self._progress["steps"])
        ):
            with folder.writing(self.folder), suppress(FileInUse):  # the next save may find it free
                self._save()

    def _report(self, metrics: Mapping[str, float], spent_before: float) -> bool:
        """Score the agent if that is due, tell the callbacks and the journal, and say whether to stop."""
        settings, spent, seconds = self.settings, self.spent, self._progress["seconds"]
        is_due = int(spent * settings.scores) > int(spent_before * settings.scores)
        has_time = not settings.minutes or self._scoring_seconds <= _SCORING_SHARE * seconds
        scores = []
        if (is_due and has_time) or spent >= 1:
            began = time.monotonic()
            scores = self._score()
            self._scoring_seconds += time.monotonic() - began
        update = Update(self._progress, spent, metrics, scores, self._copy_agent)
        self._callbacks.call(update)
        stops = update.stopped or self._callbacks.failed
        self._tally.add({**metrics, **update.logged})
        if self._tally.is_due(self.updates) or scores or stops or spent >= 1:
            with folder.writing(self.folder):
                self._journal.add_update(self._progress, self._tally.take())
        if update.stopped and not scores and not self._callbacks.failed:
            self._score()
        return stops

    def _agent(self, network: nn.Module) -> TrainedPolicy:
        return policy_of(self.game, network, self.settings.greedy, str(self.folder))

    def _copy_agent(self) -> TrainedPolicy:
        return self._agent(copy.deepcopy(self._learner.agent).cpu())

    def _share(self, progress: Mapping[str, Any]) -> float:
        minutes, steps = self.settings.minutes, self.settings.steps
        by_time = progress["seconds"] / (60 * minutes) if minutes else 0.0
        return max(by_time, progress["steps"] / steps if steps else 0.0)

    def _open(self) -> tuple[Tensors, dict[str, Any]] | None:
        """Claim the folder, and read what is to be resumed."""
        self._exit.enter_context(folder.claim(self.folder, self._resume))
        if not self._resume:
            return None
        if not (self.folder / folder.RESUME).exists():
            if (self.folder / checkpoint.WEIGHTS).exists():
                raise InvalidInput(f"The run in {self.folder} cannot go on: it has no {folder.RESUME}.")
            return None  # it was killed before its first checkpoint
        tensors, note = read_tensors(self.folder / folder.RESUME, folder.FORMAT, installed_memory())
        if not note:
            raise damaged(self.folder, f"{folder.RESUME} does not describe a run")
        return tensors, json.loads(note)

    def _restore(self, tensors: Tensors, note: Mapping[str, Any]) -> None:
        trained_on, count = stored_game(note["game_id"], note["rules"]), note["starts"][-1]["processes"]
        if (trained_on.id, trained_on.rules) != (self.game.id, self.game.rules):
            raise InvalidInput(f"The run in {self.folder} is for {trained_on}, not for {self.game}.")
        if count != self._processes.count:
            raise InvalidInput(
                f"The run in {self.folder} has {count} processes, not {self._processes.count}."
            )
        then, now = layered(note["settings"]).to_dict(), self.settings.to_dict()
        for name in sorted((then.keys() | now.keys()) - set(folder.FREE)):
            if str(then.get(name)) != str(now.get(name)):  # as text, so the order of the opponents counts
                raise InvalidInput(
                    f"The run in {self.folder} has {name}={then.get(name)}, not {now.get(name)}. "
                    f"A resumed run can change only: {', '.join(folder.FREE)}."
                )
        try:
            self._learner.restore(tensors)
            self._games.restore(under(f"games.{self._processes.rank}.", tensors))
        except (KeyError, IndexError, ValueError, RuntimeError) as error:
            raise damaged(self.folder, f"{folder.RESUME} does not fit this network ({error})") from None
        self._progress, self._starts = note["progress"], note["starts"]
        self._tally = Tally(note.get("tally", {}))

    def _keep(self) -> None:
        games = self._processes.gather(self._games.stored())
        if self._processes.leads:
            self._kept = self._learner.stored(), games, self._progress, self._tally.stored

    def _begin_writing(self) -> None:
        steps = self._progress["steps"]
        self._copies = KeptCheckpoints(self.folder, self.settings, steps, self._steps_per_update)
        with folder.writing(self.folder):
            folder.write_settings(self.folder, self.settings)
            folder.write_versions(self.folder, self._starts)
            self._journal = Journal(self.folder, steps)
            self._save()

    def _finish_writing(self) -> None:
        with folder.writing(self.folder):
            self._save()
            draw_curve(self.folder, self.game)

    def _score(self) -> list[dict[str, Any]]:
        scores = self._scorer.score(self._agent(self._learner.agent))
        with folder.writing(self.folder):
            for score in scores:
                self._journal.add_score(self._progress, score)
        for reading in readings(self._progress | score for score in scores):
            if reading.measure in (usual_measure(self.game), EXPLOITABILITY):
                self._last_score = f", {in_words(self.game, reading)}"
        return scores

    def _save(self) -> None:
        (learner, games, progress, tally), game, settings = self._kept, self.game, self.settings.to_dict()
        tensors = {f"games.{rank}.{name}": own[name] for rank, own in enumerate(games) for name in own}
        note: dict[str, Any] = {"game_id": game.id, "rules": game.rules.to_dict(), "settings": settings}
        note |= {"progress": progress, "starts": self._starts, "tally": tally}
        training = {**progress, "finished": self._share(progress) >= 1, "torch": torch.__version__}

        def save_agent(place: Path) -> None:
            weights, greedy = agent_weights(learner), self.settings.greedy
            shape = self._learner.shape
            checkpoint.save(place, game, shape, weights, greedy, training | {"settings": settings})

        try:
            self._journal.flush()  # these two first, since a resumed run never returns to what they hold
            self._copies.write(progress["steps"], save_agent)
            write_tensors(self.folder / folder.RESUME, folder.FORMAT, tensors | learner, json.dumps(note))
            save_agent(self.folder)
        finally:
            self._saved = time.monotonic()
