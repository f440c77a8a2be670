"""The one table of moved and renamed things, by which every path of an earlier release still imports."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# The old path of a module, and the module that it now is. None is a package with nothing left of its own.
MODULES: dict[str, str | None] = {
    "seatview.catalog": "seatview.cli.catalogue",
    "seatview.console": "seatview._support.console",
    "seatview.core.actions": "seatview.engine.actions",
    "seatview.core.atomics": "seatview._compiler.atomics",
    "seatview.core.cache": "seatview._compiler.cache",
    "seatview.core.codec": "seatview.engine.codec",
    "seatview.core.drivers": "seatview.engine.drivers",
    "seatview.core.engine": "seatview.engine.kernels",
    "seatview.core.files": "seatview._support.files",
    "seatview.core.game": "seatview.engine.game",
    "seatview.core.history": "seatview.replays.history",
    "seatview.core.jit": "seatview._compiler.jit",
    "seatview.core.lanes": "seatview._compiler.simd",
    "seatview.core.log": "seatview.replays.log",
    "seatview.core.memory": "seatview._compiler.memory",
    "seatview.core.naming": "seatview._support.naming",
    "seatview.core.picture": "seatview.engine.picture",
    "seatview.core.policy": "seatview.engine.policy",
    "seatview.core.prefetch": "seatview._compiler.prefetch",
    "seatview.core.record": "seatview._compiler.record",
    "seatview.core.replay": "seatview.replays.replay",
    "seatview.core.replay_reader": "seatview.replays.reader",
    "seatview.core.rewards": "seatview.engine.rewards",
    "seatview.core.runs": "seatview.core.move_lists",
    "seatview.core.seat_view": "seatview.engine.seat_view",
    "seatview.core.stopping": "seatview._support.interrupts",
    "seatview.core.table": "seatview.core.base",
    "seatview.core.tables": "seatview.engine.tables",
    "seatview.core.team": "seatview._compiler.thread_pool",
    "seatview.core.world": "seatview.engine.world",
    "seatview.terminal": "seatview.cli.terminal",
    "seatview.terminal.gif": "seatview.cli.terminal.gif",
    "seatview.terminal.play": "seatview.cli.terminal.play",
    "seatview.terminal.screen": "seatview.cli.terminal.screen",
    "seatview.terminal.sitting": "seatview.cli.terminal.session",
    "seatview.terminal.typed": "seatview.cli.terminal.typed",
    "seatview.terminal.watch": "seatview.cli.terminal.watch",
    "seatview.terminal.wording": "seatview.cli.terminal.wording",
    "seatview_baselines.arena.parcels": "seatview_baselines.arena.pickling",
    "seatview_baselines.chances": "seatview_baselines.probabilities",
    "seatview_baselines.exploit.plans": "seatview_baselines.solvers.plans",
    "seatview_baselines.exploit.tree": "seatview_baselines.solvers.tree",
    "seatview_baselines.learned": "seatview_baselines.networks.learned",
    "seatview_baselines.logits": "seatview_baselines.networks.logits",
    "seatview_baselines.tournaments": "seatview_baselines.arena.tournaments",
    "seatview_baselines.tournaments.command": "seatview_baselines.arena.tournaments.command",
    "seatview_baselines.tournaments.cycles": "seatview_baselines.arena.tournaments.cycles",
    "seatview_baselines.tournaments.entrants": "seatview_baselines.arena.tournaments.entrants",
    "seatview_baselines.tournaments.folder": "seatview_baselines.arena.tournaments.folder",
    "seatview_baselines.tournaments.graphs": "seatview_baselines.arena.tournaments.graphs",
    "seatview_baselines.tournaments.page": "seatview_baselines.arena.tournaments.page",
    "seatview_baselines.tournaments.pairings": "seatview_baselines.arena.tournaments.pairings",
    "seatview_baselines.tournaments.ratings": "seatview_baselines.arena.tournaments.ratings",
    "seatview_baselines.tournaments.round_robin": "seatview_baselines.arena.tournaments.round_robin",
    "seatview_baselines.tournaments.sheets": "seatview_baselines.arena.tournaments.sheets",
    "seatview_baselines.tournaments.standings": "seatview_baselines.arena.tournaments.standings",
    "seatview_baselines.tournaments.tally": "seatview_baselines.arena.tournaments.tally",
    "seatview_training.checkpoint": "seatview_training.networks.checkpoint",
    "seatview_training.curve": "seatview_training.run_folder.curve",
    "seatview_training.features": "seatview_baselines.networks.features",
    "seatview_training.folder": "seatview_training.run_folder.folder",
    "seatview_training.games.battleship": "seatview_baselines.bots.battleship.features",
    "seatview_training.games.contract_rummy": "seatview_baselines.bots.contract_rummy.features",
    "seatview_training.games.dominoes": "seatview_baselines.bots.dominoes.features",
    "seatview_training.games.duel": "seatview_baselines.bots.duel.features",
    "seatview_training.games.gin_rummy": "seatview_baselines.bots.gin_rummy.features",
    "seatview_training.games.goofspiel": "seatview_baselines.bots.goofspiel.features",
    "seatview_training.games.hokm": "seatview_baselines.bots.hokm.features",
    "seatview_training.games.liars_dice": "seatview_baselines.bots.liars_dice.features",
    "seatview_training.journal": "seatview_training.run_folder.journal",
    "seatview_training.network": "seatview_training.networks.network",
    "seatview_training.policy": "seatview_training.networks.policy",
    "seatview_training.presets": "seatview_training.config.presets",
    "seatview_training.run": "seatview_training.run_folder.run",
    "seatview_training.scoring": "seatview_training.run_folder.scoring",
    "seatview_training.settings": "seatview_training.config.settings",
    "seatview_training.sizes": "seatview_training.networks.sizes",
    "seatview_training.tensors": "seatview_training.networks.tensors",
    "seatview_training.games": None,
}

# By a module's present path: the names that it has lost, and where each is now.
NAMES = {
    "seatview._compiler.thread_pool": {"Team": "seatview._compiler.thread_pool:ThreadPool"},
    "seatview.cli.terminal.session": {"Sitting": "seatview.cli.terminal.session:Session"},
    "seatview.core.bits": {"F": "seatview._compiler.jit:F"},
    "seatview.games.liars_dice.bids": {"tidy": "seatview.games.liars_dice:SPEC.tidy"},
    "seatview.engine.codec": {"ranked": "seatview.core.series:ranked"},
    "seatview.engine.actions": {"agent_name": "seatview.core.text:agent_name"},
    "seatview_baselines.arena.tournaments.standings": {
        "Tournament": "seatview_baselines.arena.tournaments.result:Tournament"
    },
    "seatview_baselines.probabilities": {
        "stated_chances": "seatview_baselines.probabilities:stated_probabilities"
    },
    "seatview_baselines.solvers.tree": {"MAX_STARTS": "seatview_baselines.solvers.deals:MAX_STARTS"},
    "seatview_training.networks.network": {
        "masked_log_chances": "seatview_training.networks.network:masked_log_probs"
    },
    "seatview_training.config.presets": {"MIXED": "seatview_baselines.networks.presets:MIXED"},
}

# A module that has become a package, and the module in it that has what it held.
GROWN = {
    "seatview.cli": "seatview.cli.command",
    "seatview_baselines.bots.battleship": "seatview_baselines.bots.battleship.levels",
    "seatview_baselines.bots.dominoes": "seatview_baselines.bots.dominoes.players",
    "seatview_baselines.bots.duel": "seatview_baselines.bots.duel.players",
    "seatview_baselines.bots.goofspiel": "seatview_baselines.bots.goofspiel.players",
    "seatview_baselines.bots.liars_dice": "seatview_baselines.bots.liars_dice.levels",
}


def _is_submodule(path: str, name: str) -> bool:
    folders = [] if name.startswith("_") else vars(sys.modules[path]).get("__path__", [])
    return any(module.name == name for module in pkgutil.iter_modules(folders))


def keep_old_names(path: str) -> None:
    """Let this module answer to the names that it has lost, those of moved modules included.

    A package also answers to those of its modules, and imports each on first use.
    """

    def old_name(name: str) -> Any:
        if f"{path}.{name}" in MODULES or _is_submodule(path, name):
            return importlib.import_module(f"{path}.{name}")
        if name in NAMES.get(path, ()):
            return pkgutil.resolve_name(NAMES[path][name])
        if path in GROWN and not name.startswith("_"):
            return getattr(importlib.import_module(GROWN[path]), name)
        raise AttributeError(f"module {path!r} has no attribute {name!r}")

    vars(sys.modules[path]).setdefault("__getattr__", old_name)


class _OldPaths(MetaPathFinder, Loader):
    """An old path gives the very module of the new one, so that classes and patches are shared."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in MODULES:
            return None
        return ModuleSpec(fullname, self, is_package=MODULES[fullname] is None)

    def exec_module(self, module: ModuleType) -> None:
        if new_path := MODULES[module.__name__]:
            sys.modules[module.__name__] = importlib.import_module(new_path)
        keep_old_names(new_path or module.__name__)


sys.meta_path.insert(0, _OldPaths())
