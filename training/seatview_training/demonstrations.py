"""Cloning from a dataset: its rows take the place of a teacher's rollouts."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from seatview._support.memory_limit import installed_memory
from seatview.core import Array
from seatview.engine.drivers import encode_many, first_unmasked
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines.datasets.columns import MASK, Rows, joined
from seatview_baselines.datasets.dataset import Dataset, load_dataset, names_a_dataset
from seatview_training.experience import Experience
from seatview_training.learner import Learner
from seatview_training.rollout import Rollouts

_NEEDED, _USEFUL = ("observation", MASK, "action"), ("episode", "seat", "step", "reward")
_MEMORY_SHARE = 0.2  # of the machine's; reading takes twice that for a moment


class _Play(NamedTuple):
    """A trajectory is the decisions with a choice of one seat in one episode."""

    rows: Rows
    order: Array
    """Their rows, one trajectory after another."""
    starts: Array
    """Where each trajectory begins in `order`, and where the last ends."""
    returns: Array
    """By row, what its seat went on to earn."""


class Demonstrations:
    """A dataset to clone. Each sample is of whole trajectories, with about as many rows as a rollout."""

    def __init__(self, learner: Learner, games: Rollouts) -> None:
        self._learner, self._settings = learner, learner.settings
        self._game, self._reward_scale = games.batch.game, games.reward_scale

    @classmethod
    def of(cls, learner: Learner, games: Rollouts, check: bool = True) -> "Demonstrations | None":
        """None unless `clone` names a dataset. With `check` it is read now, and otherwise if it is needed."""
        if not names_a_dataset(learner.settings.clone):
            return None
        demonstrations = cls(learner, games)
        if check:
            _ = demonstrations._play
        return demonstrations

    @contextmanager
    def sample(self, rng: np.random.Generator) -> Iterator[Experience]:
        """Inside, the learner is ready to learn from what this gives."""
        play, game, settings = self._play, self._game, self._settings
        total, wanted = len(play.starts) - 1, settings.learner_envs * settings.rollout
        drawn = rng.integers(total, size=-(-wanted * total // len(play.order)))
        lengths = play.starts[drawn + 1] - play.starts[drawn]
        depths = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        rows = play.order[np.repeat(play.starts[drawn], lengths) + depths]

        observations = np.empty((len(rows), game.observation_size), np.float32)
        encode_many(play.rows["view"][rows].view(game.spec.View.dtype), game.layout.pieces, observations)
        masks = np.unpackbits(play.rows[MASK][rows], axis=1, count=game.num_actions).view(np.int8)
        # A row holds nothing of the other seats, so a critic sees the mover's observation alone.
        others = (game.num_seats - 1) * game.observation_size
        states = np.pad(observations, ((0, 0), (0, others))) if settings.critic else observations[:, :0]
        unused = np.zeros((2, len(rows)), np.float32)
        columns = observations, masks, states, play.rows["action"][rows], *unused, play.returns[rows]
        played = Experience._make(map(torch.from_numpy, (*columns, np.arange(len(rows)))))
        with self._learner.taught(played, torch.from_numpy(depths)):
            yield played

    @cached_property
    def _play(self) -> _Play:
        dataset = load_dataset(self._settings.clone, self._game)
        rows = _read(dataset, self._game)
        order, begins = _trajectories(rows)
        trajectory, returns = begins.cumsum() - 1, np.zeros(len(order), np.float32)
        if all(dataset.game.rules[name] == self._game.rules[name] for name in ("reward", "match")):
            earned = np.append(0.0, rows["reward"][order].cumsum(dtype=np.float64))
            ends = np.append(np.flatnonzero(begins)[1:], len(order))
            returns[order] = (earned[ends[trajectory]] - earned[:-1]) * self._reward_scale
        if not (has_choice := rows["has_choice"][order]).any():
            raise InvalidInput(f"{dataset.path} has nothing to clone: no row has two legal actions.")
        starts = np.unique(trajectory[has_choice], return_index=True)[1]
        return _Play(rows, order[has_choice], np.append(starts, has_choice.sum()), returns)


def _read(dataset: Dataset, game: Game) -> Rows:
    """The rows, checked, with each observation as the view that it shows, which takes less room."""
    parts, count = [], 0
    most = _MEMORY_SHARE * installed_memory() / (game.spec.View.dtype.itemsize + game.num_actions / 8 + 64)
    for batch in dataset.batches(columns=[*_NEEDED, *(name for name in _USEFUL if name in dataset.columns)]):
        if count > most:
            warnings.warn(f"Only the first {count:,} rows of {dataset.path} fit in memory.", stacklevel=1)
            break
        try:
            parts.append(_checked(batch, game, count))
        except InvalidInput as error:
            rows = f", counting from row {count:,}" if count else ""
            raise InvalidInput(f"In {dataset.path}{rows}: {error}") from None
        count += len(batch["action"])
    if not count:
        raise InvalidInput(f"{dataset.path} has nothing to clone: it has no rows.")
    return joined(parts)


def _checked(batch: Rows, game: Game, first: int) -> Rows:
    views, masks = game.read_views(batch.pop("observation")), game.check_masks(batch.pop(MASK), batched=True)
    for name, column in batch.items():
        if column.dtype.kind not in "iuf" or not np.isfinite(column).all():
            raise InvalidInput(f"The column {name} must hold finite numbers.")
    if ((actions := batch["action"].astype(np.int64)) != batch["action"]).any():
        raise InvalidInput("The column action must hold whole numbers.")
    if (row := first_unmasked(masks, actions)) < len(masks):
        raise InvalidInput(
            f"Row {row} {game.refusal(int(actions[row]), np.flatnonzero(masks[row]).tolist())}"
        )
    absent = dict.fromkeys(_USEFUL, np.zeros(len(masks), np.int8)) | {
        "episode": first + np.arange(len(masks))
    }
    packed = {"view": views.view(f"V{views.itemsize}"), MASK: np.packbits(masks, axis=1), "action": actions}
    return absent | batch | packed | {"has_choice": np.count_nonzero(masks, axis=1) > 1}


def _trajectories(rows: Rows) -> tuple[Array, Array]:
    """An order of the rows that has one seat of one episode after another, and which of them begin one.

    The rows may have been shuffled. Or they may be of several files end to end, whose episodes share numbers.
    """
    keys = np.stack([rows["step"], rows["seat"], rows["episode"]])
    order = np.lexsort(keys)
    if not np.diff(keys[:, order]).any(axis=0).all():
        order = np.lexsort(keys[1:])
    changes = np.diff(keys[:, order])
    return order, np.append(True, (changes[0] <= 0) | changes[1:].any(axis=0))
