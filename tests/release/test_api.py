"""Every name, signature, command and flag of the release still works, wherever its code now lives."""

from dataclasses import dataclass

import pytest

from tests.release import api
from tests.release.samples import stored

MODULES, COMMANDS = stored("api"), stored("commands")


@pytest.mark.parametrize("path", MODULES)
def test_a_released_module_has_its_names_and_takes_their_calls(path):
    if path.startswith("seatview_training") or path.endswith("sb3"):
        pytest.importorskip("torch")
    assert list(api.module_losses(path, MODULES[path])) == []


@pytest.mark.parametrize("command", COMMANDS)
def test_a_released_command_has_its_flags(command, cli, monkeypatch):
    if command == "train":
        pytest.importorskip("torch")
    monkeypatch.setenv("COLUMNS", "500")
    status, out, _ = cli(command, "--help")
    assert (status, set(COMMANDS[command]) - set(api.flags_in(out))) == (0, set())


@pytest.mark.parametrize(
    ("now", "breaks"),
    [
        (lambda game, deals=1, *, seed=0, **options: 0, False),
        (lambda game, deals=1, seed=0, extra=0, *, match=False: 0, False),
        (lambda game, extra=0, deals=1, *, seed=0: 0, True),
        (lambda name, deals=1, *, seed=0, **options: 0, True),
        (lambda game, deals, *, seed=0: 0, True),
        (lambda game, *, deals=1, seed=0: 0, True),
        (lambda game, /, deals=1, *, seed=0: 0, True),
        (lambda game, deals=1: 0, True),
        (lambda game, deals=1, *, seed=0, extra: 0, True),
        (7, True),
    ],
)
def test_the_check_tells_a_break_from_an_addition(now, breaks):
    assert bool(list(api.losses("f", now, "(game, deals=, *, seed=, **options)"))) == breaks


def test_the_check_misses_no_part_of_a_class():
    @dataclass
    class Then(ValueError):
        field: int

        def method(self, one):
            self.attribute = one

    class Now:
        def method(self): ...

    assert list(api.losses("C", Then, api.describe(Then))) == []
    lost = [line.split()[0].partition("(")[0] for line in api.losses("C", Now, api.describe(Then))]
    assert lost == ["C", "C", "C.attribute", "C.field", "C.method"]
