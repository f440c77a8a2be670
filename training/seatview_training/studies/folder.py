"""A study's folder: who may write in it, and what has been done there."""

import json
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from seatview._support.files import check_format, check_utf8, read_text, write_whole
from seatview.errors import InvalidInput
from seatview_baselines._folders import locked, visible_files
from seatview_training.config.settings import layered, read_settings
from seatview_training.networks.checkpoint import read_description
from seatview_training.run_folder.folder import SETTINGS, writing
from seatview_training.studies.design import Cell

FORMAT = 1
MARK = "study.json"
_FREE = "seed", "save_every", "device", "threads"  # settings in which the runs of a cell may differ


@contextmanager
def claim(folder: Path) -> Iterator[str]:
    """Hold the folder against other studies. It gives a token, which a worker that shares it finds there."""
    token = uuid.uuid4().hex
    with ExitStack() as held:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(locked(folder, f"Another process is running the study in {folder}."))
            write_whole(folder / MARK, f"{json.dumps({'format': FORMAT, 'token': token})}\n".encode())
        yield token


def check_usable(folder: Path, file: Path) -> None:
    """Refuse a folder that holds anything but a study, or the file that describes it."""
    check_utf8(folder)
    if (folder / MARK).exists():
        check_format(str(folder / MARK), _mark(folder).get("format"), FORMAT)
    elif folder.exists():
        with writing(folder):
            others = visible_files(folder)
        if any(each.resolve() != file.resolve() for each in others):
            raise InvalidInput(f"{folder} is not empty, and holds no study. Choose a new folder.")


def has_token(folder: Path, token: str) -> bool:
    return _mark(folder).get("token") == token


def _mark(folder: Path) -> dict[str, object]:
    with suppress(ValueError, RecursionError, InvalidInput):
        if isinstance(mark := json.loads(read_text(folder / MARK)), dict):
            return mark
    return {}


def run_place(cell: Cell, seed: int) -> Path:
    return cell.place / f"seed-{seed}"


def is_finished(run: Path) -> bool:
    with suppress(InvalidInput, KeyError, TypeError):
        return read_description(run)["training"]["finished"] is True
    return False


def check_unchanged(folder: Path, cell: Cell) -> None:
    """Runs that were made in different ways are never averaged."""
    game = cell.panel.game
    for file in sorted((folder / cell.place).glob(f"seed-*/{SETTINGS}")):
        then, now = layered(read_settings(file)).to_dict(), cell.settings.to_dict()
        with suppress(InvalidInput, KeyError):  # the run itself reports a damaged checkpoint
            stored = read_description(file.parent)
            then |= {"game": stored["game_id"], "rules": stored["rules"]}
            now |= {"game": game.id, "rules": json.loads(json.dumps(game.rules.to_dict()))}
        changed = [
            f"{name} was {then.get(name, 'not set')} and is now {now.get(name, 'not set')}"
            for name in sorted((then.keys() | now.keys()) - set(_FREE))
            if then.get(name) != now.get(name)
        ]
        if changed:
            raise InvalidInput(
                f"The variant {cell} has changed since its runs began: {'; '.join(changed)}. "
                f"Put that back, give the variant a new name, or delete {folder / cell.place}."
            )
