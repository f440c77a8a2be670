"""A study's TOML file, and the runs that it asks for."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from seatview._support.files import check_format
from seatview._support.naming import is_whole, merge_options, plain, shown, unknown
from seatview.core.options import check_whole, whole_if_exact
from seatview.core.rng import check_seed
from seatview.engine.game import Game, load_game
from seatview.engine.policy import policy_name
from seatview.errors import InvalidInput, SeatviewError
from seatview_baselines import load
from seatview_training.config.presets import suited_to
from seatview_training.config.settings import SELF, Settings, layered, read_toml
from seatview_training.run_folder import measures
from seatview_training.run_folder.folder import may_import
from seatview_training.run_folder.measures import EXPLOITABILITY, MEASURES, WIN_SHARE
from seatview_training.run_folder.scoring import opponents_of

FORMAT = 1
MAX_RUNS = 10_000
_LONGEST_NAME = 60
_KEYS = "format", "games", "seeds", "score", "against", "settings", "variants", "overrides"
_GAME_KEYS = "title", "score", "against", "variants"


@dataclass(frozen=True)
class Panel:
    """A game of the study, and the score by which its variants are compared."""

    source: str
    """The game as the file names it, which is how another process loads it."""
    game: Game
    title: str
    measure: str
    opponent: str

    @property
    def score(self) -> str:
        name = measures.measure_name(self.game, self.measure)
        return f"{name} {measures.company(self.game, self.opponent)}" if self.opponent else name


@dataclass(frozen=True)
class Cell:
    """One variant in one game. It has a run for each seed."""

    panel: Panel
    variant: str
    settings: Settings

    def __str__(self) -> str:
        return f"{self.variant} in {self.panel.game}"

    @property
    def place(self) -> Path:
        """Within the study's folder."""
        return Path("runs", _folder_name(str(self.panel.game)), _folder_name(self.variant))


@dataclass(frozen=True)
class Design:
    cells: list[Cell]
    seeds: list[int]


def read_design(path: Path, trust: bool = False, steps: int | None = None) -> Design:
    """The study in a file. `steps` replaces every budget."""
    budget = {} if steps is None else {"steps": check_whole("steps", steps, 1, 10**15)}
    document = read_toml(path)
    with blame(str(path)):
        document = merge_options(document.items())
        version = check_whole("format", whole_if_exact(document.get("format", FORMAT)), 1, 1000)
        check_format("The study", version, FORMAT)
        for key in (key for key in document if key not in _KEYS):
            if key != "seed" and hasattr(Settings, key):
                raise InvalidInput(f"{key} is a setting of the trainer, so it goes under [settings].")
            raise unknown("key", key, _KEYS)
        return _design(document, trust, budget)


@contextmanager
def blame(where: str) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except SeatviewError as error:
        cause = str(error)
        joined = f", {cause[3:]}" if cause.startswith("In ") else f": {cause}"
        raise InvalidInput(f"In {where}{joined}") from None


def _design(document: Mapping[str, Any], trust: bool, budget: Mapping[str, int]) -> Design:
    shared = _settings("[settings]", document.get("settings", {}))
    variants = _variants("variants", document.get("variants", {})) or {"preset": {}}
    seeds = _seeds(document.get("seeds"))
    sources = _sources(document.get("games"))
    _check_trust(trust, {"games": sources})
    games = list(map(load_game, sources))
    _check_distinct("games", list(map(str, games)))
    if (runs := len(games) * len(variants) * len(seeds)) > MAX_RUNS:
        raise InvalidInput(f"A study has at most {MAX_RUNS:,} runs, not {runs:,}.")
    overrides, cells = _overrides(document.get("overrides", {}), sources, games, trust), []
    for source, game in zip(sources, games, strict=True):
        own = overrides.get(game, {})
        with blame(f"the game {game}"):
            for_game = _settings("its overrides", {key: own[key] for key in own if key not in _GAME_KEYS})
            tuned = _tuned(own.get("variants", {}), list(variants))
            panel, against = _panel(source, game, {**document, **own}, trust)
        for name, changes in variants.items():
            with blame(f"the variant {name} in {game}"):
                layers = shared, for_game, changes, tuned.get(name, {}), budget
                for layer in layers:
                    _check_trust(trust, layer)
                cells.append(Cell(panel, name, _scored(layered(suited_to(game), *layers), panel, against)))
    return Design(cells, seeds)


def _check_trust(trust: bool, given: Mapping[str, Any]) -> None:
    for name in (name for name, value in given.items() if not trust and may_import(value)):
        raise InvalidInput(
            f"{name} may name code to run, and a file alone never chooses that. "
            "If you trust it, add --trust, or in Python trust=True."
        )


def _table(where: str, given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise InvalidInput(
            f"{where} must be a table, under a heading in single brackets, not {shown(given)}."
        )
    return given


def _settings(where: str, given: Any) -> dict[str, Any]:
    changes = merge_options(_table(where, given).items())
    with blame(where):
        for name, value in changes.items():
            if name == "seed":
                raise InvalidInput("seed is not a setting here. List the seeds at the top of the file.")
            if name in _KEYS:
                raise InvalidInput(f"{name} belongs at the top of the file, before the first heading.")
            if isinstance(value, dict) and not hasattr(Settings, name):
                raise InvalidInput(f'{name} is not a setting. Put a name with a dot in quotes: "lr=0.1".')
    return changes


def _variants(where: str, given: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(given, dict):
        raise InvalidInput(f"Give each variant a table of its own, as in [{where}.PPO], not {shown(given)}.")
    names = [_name("A variant's name", name) for name in given]
    _check_distinct("variants", names)
    return {
        name: _settings(f"[{where}.{name}]", own) for name, own in zip(names, given.values(), strict=True)
    }


def _tuned(given: Any, variants: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A game's changes to single variants, under the names that those have in the study."""
    known, tuned = {_folder_name(name): name for name in variants}, {}
    for name, changes in _variants("overrides.GAME.variants", given).items():
        if _folder_name(name) not in known:
            raise unknown("variant", name, variants)
        tuned[known[_folder_name(name)]] = changes
    return tuned


def _name(what: str, given: Any) -> str:
    name = " ".join(unicodedata.normalize("NFC", given).split()) if isinstance(given, str) else ""
    if not (name.isprintable() and re.search(r"[^\W_]", name) and len(name) <= _LONGEST_NAME):
        raise InvalidInput(f"{what} is a text of up to {_LONGEST_NAME} characters, not {shown(given)}.")
    return name


def _folder_name(name: str) -> str:
    """The same on every file system, and with nothing that a shell or a policy's name gives a meaning."""
    return re.sub(r"[^\w.=+-]+", "_", name.casefold()).strip("._")


def _check_distinct(what: str, names: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (folder := _folder_name(name)) in seen:
            raise InvalidInput(f"The {what} {seen[folder]} and {name} would share the folder {folder}.")
        seen[folder] = name


def _sources(given: Any) -> list[str]:
    sources = [given] if isinstance(given, str) else given
    if not (isinstance(sources, list) and sources and all(isinstance(each, str) for each in sources)):
        raise InvalidInput(
            f'The top of the file needs a list of games, as in games = ["leduc_poker"]{_instead(given)}.'
        )
    return sources


def _seeds(given: Any) -> list[int]:
    if is_whole(count := whole_if_exact(given)):
        return list(range(check_whole("The number of seeds", count, 1, MAX_RUNS)))
    if not (isinstance(given, list) and given):
        raise InvalidInput(
            f"The top of the file needs seeds, as in seeds = 3 or seeds = [0, 1, 2]{_instead(given)}."
        )
    seeds = sorted(check_seed(whole_if_exact(seed)) for seed in given)
    if len(set(seeds)) < len(seeds):
        raise InvalidInput("seeds has the same seed twice, and one run cannot count as two.")
    return seeds


def _instead(given: Any) -> str:
    return "" if given is None else f", not {shown(given)}"


def _overrides(
    given: Any, sources: Sequence[str], games: Sequence[Game], trust: bool
) -> dict[Game, dict[str, Any]]:
    """A key names one of the games. Failing that, a bare name stands for all that have it."""
    found: dict[Game, dict[str, Any]] = {}
    for key, own in _table("overrides", given).items():
        with blame(f"[overrides.{key}]"):
            table = merge_options(_table("It", own).items())
            _check_trust(trust, {"Its name": key})
            named = load_game(key)
            meant = [named] if named in games else [game for game in games if game.name == plain(key)]
            if not meant:
                raise InvalidInput(f"That is not among the games: {', '.join(sources)}.")
            for game in meant:
                if found.setdefault(game, table) is not table:
                    raise InvalidInput(f"{game} has two tables of overrides. Put them together.")
    return found


def _panel(source: str, game: Game, given: Mapping[str, Any], trust: bool) -> tuple[Panel, str | None]:
    """Also the opponent as the file names it, if the runs need to be told of it."""
    title = _name("title", given["title"]) if "title" in given else str(game)
    score = given.get("score", measures.usual_measure(game))
    if not isinstance(score, str) or (measure := plain(score)) not in MEASURES:
        raise unknown("score", score, MEASURES)
    if measure == EXPLOITABILITY:
        return Panel(source, game, title, measure, ""), None
    if measure == WIN_SHARE and game.traits.cooperative:
        raise InvalidInput('It is cooperative, so nobody wins. Use score = "points".')
    against = given.get("against", SELF if game.traits.cooperative else "heuristic")
    if not isinstance(against, str):
        raise InvalidInput(f'against is one policy, such as "heuristic", not {shown(against)}.')
    if game.traits.cooperative and plain(against) == SELF:
        return Panel(source, game, title, measure, SELF), None
    _check_trust(trust, {"against": against})
    return Panel(source, game, title, measure, policy_name(load(against, game))), against


def _scored(settings: Settings, panel: Panel, against: str | None) -> Settings:
    """With the study's score among the periodic ones."""
    if not settings.scores:
        raise InvalidInput("scores must be above 0, or there is nothing to compare.")
    if panel.measure == EXPLOITABILITY:
        return replace(settings, score_exploitability=True)
    others = opponents_of(panel.game, settings)
    if against is None or any(
        policy_name(load(other, panel.game)) == panel.opponent for other in others if other != SELF
    ):
        return settings
    return replace(settings, score_against=(*others, against))
