"""What a command prints and writes, on full disks, in narrow encodings, and on Windows as simulated."""

import ctypes
import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from seatview._support import files
from seatview._support.naming import command_line
from seatview.cli import catalogue as catalog
from seatview.cli import main
from seatview.cli.terminal import screen
from seatview.errors import InvalidInput

NOISY = """
import atexit, ctypes, os, subprocess, sys
subprocess.run([sys.executable, "-S", "-c", "print('child')"])
os.write(1, b"descriptor")
sys.__stdout__.write("original")
ctypes.CDLL(None).puts(b"library")
atexit.register(print, "goodbye")
act = lambda obs, rng: obs["action_mask"].argmax()
"""
NAMED = """
class Bot:
    name = "\\u738b\\u5c0f\\u660e"
    def act(self, obs, rng):
        return obs["action_mask"].argmax()
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, libc or any bytes in a name")


@on_linux
def test_nothing_that_a_policy_prints_reaches_the_json(python, tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    command = "eval", "dominoes", "noisy:act", "random", "--deals", 2, "--json"
    assert json.loads(python("-m", "seatview", *command, PYTHONUNBUFFERED=""))["deals"] == 2


@on_linux
def test_a_full_disk_is_one_line_and_nothing_more_at_exit():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "seatview", "--version"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "seatview: Cannot write the output: No space left on device.\n",
    )


@on_linux
@pytest.mark.parametrize(
    "line", ["show dominoes", "show dominoes --json", "eval dominoes random random --deals 1"]
)
def test_a_report_that_finds_no_room_is_an_error(line, cli, monkeypatch):
    with open("/dev/full", "w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        status, _, err = cli(*line.split())
    assert (status, err.endswith("No space left on device.\n")) == (2, True)


@pytest.mark.parametrize(
    "line",
    [
        "eval dominoes named:Bot random --deals 1",
        "audit dominoes --policy named:Bot --deals 20",
        "play dominoes --opponent named:Bot --humans 0 --pace 0",
    ],
)
def test_a_name_beyond_the_encoding_is_spelt_out(line, tmp_path, monkeypatch):
    (tmp_path / "named.py").write_text(NAMED)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "cp1252"))
    assert main(line.split()) == 0
    assert rb"\u738b\u5c0f\u660e" in printed.getvalue()


@on_linux
def test_replays_and_tournaments_take_paths_that_are_not_utf8(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "utf-8"))
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    for line in (
        "play dominoes --humans 0 --pace 0 --seed 0 --save \udce9.json",
        "eval dominoes random random --deals 1 --replays \udce9-games",
        "replay \udce9.json --gif \udce9.gif",
        "tournament dominoes random heaviest --deals 10 --out \udce9 --csv \udce9.csv --html \udce9.html",
    ):
        assert main(line.split()) == 0
    assert {name[1:] for name in os.listdir()} == {"", "-games", ".json", ".gif", ".csv", ".html"}


def test_no_command_ends_well_without_its_report(cli, monkeypatch):
    monkeypatch.setattr(catalog, "overview", lambda game: sys.exit(0))
    status, out, err = cli("show", "dominoes")
    assert (status, out, "test_output.py, line" in err, "called exit(0)" in err) == (2, "", True, True)


@pytest.mark.parametrize("line", ["evl", "evl dominoes", "evl --help", "-h evl", "--json", "--jsno list"])
def test_a_mistyped_command_needs_no_extra(line, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "seatview_training.command", None)
    status, _, err = cli(*line.split())
    assert (status, err.count("\n"), "Did you mean eval?" in err) == (2, 1, "evl" in line)


@pytest.mark.parametrize("refusals", [3, 100])
def test_a_file_that_is_open_elsewhere_is_waited_for_and_never_lost(refusals, tmp_path, monkeypatch):
    replace, pauses = os.replace, []

    def as_on_windows(draft, path):
        if len(pauses) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", as_on_windows)
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=pauses.append))
    (file := tmp_path / "game.json").write_bytes(b"old")
    if refusals == 3:
        files.save_file(file, b"new")
    else:
        with pytest.raises(InvalidInput, match="open in another program"):
            files.save_file(file, b"new")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"new" if refusals == 3 else b"old", [file])


def test_a_hint_is_quoted_for_the_systems_shell(monkeypatch):
    words = ["seatview", "dominoes(seats=4)", r"runs\a", "my runs\\", 'a(b="c")']
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(words) == r"""seatview "dominoes(seats=4)" runs\a "my runs\\" "a(b=""c"")" """.strip()
    monkeypatch.setattr(sys, "platform", "linux")
    assert command_line(words[:2]) == "seatview 'dominoes(seats=4)'"


@pytest.mark.parametrize("is_modern", [True, False])
def test_a_windows_console_is_told_to_obey_the_cover_or_people_are_warned(is_modern, monkeypatch, capsys):
    modes = [3]

    def get_mode(console, mode):
        mode.contents.value = modes[-1]
        return 1

    def set_mode(console, mode):
        modes.append(mode)
        return is_modern

    kernel32 = SimpleNamespace(
        GetStdHandle=lambda number: 7, GetConsoleMode=get_mode, SetConsoleMode=set_mode
    )
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: kernel32, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    with screen.private_screen():
        assert modes == [3, 7]
    assert (modes[-1], "hands will stay in sight" in capsys.readouterr().err) == (3, not is_modern)
