"""`seatview play`, with piped input and on a terminal."""

import io
import os
import re
import select
import signal
import subprocess
import sys
import time

import pytest

import seatview
from seatview.cli.terminal import screen
from seatview.cli.terminal.typed import read_move
from tests.replays.test_replay import SAMPLE

QUICK = "--opponent", "random", "--hints", "random", "--pace", "0", "--seed", "3"


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    """Play with these lines typed, and return the output and the replay."""

    def run(game, *flags, typed=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        status, out, _ = cli("play", game, *QUICK, "--save", tmp_path / "game.json", *flags)
        assert status == 0
        return out, seatview.load_replay(tmp_path / "game.json")

    return run


def test_a_cooperative_game_ends_with_a_score_and_no_winner(play, cli, tmp_path):
    out, replay = play("hanabi", "--humans", "0")
    for text in out, cli("replay", tmp_path / "game.json", "--pace", "0")[1]:
        assert f"The team scored {replay.to_dict()['result']['scores'][0]}." in text
        assert not re.search(r"\b(won|draw|went to|opponent)\b", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("game", "legal", "text", "meant"),
    [
        ("holdem", ["call", "raise"], "check", 0),
        ("holdem(betting=no_limit)", ["call", "raise 50%", "all in"], "Bet 50 %", 1),
        ("dominoes", ["play 3-5 on 5", "play 2-5 on 5"], "5|3", 0),
        ("dominoes", ["play 3-5 on 5", "play 3-5 on 3"], "5 3 on 3", 1),
        ("dominoes", ["pass"], "", 0),
        ("liars_dice", ["liar", "bid 2x5", "bid 5x2"], "2 5", 1),
        ("liars_dice", ["liar", "bid 2x5"], "L", 0),
        ("battleship", ["place B3 across", "place B3 down"], "b3 d", 1),
        ("battleship", ["fire A1", "fire A10"], "a1", 0),
        ("gin_rummy", ["discard TH", "knock TH"], "k 10\u2665", 1),
        ("hokm", ["trump S", "trump H"], "hearts", 1),
        ("contract_rummy", ["discard 7S", "lay 7S 7H 7D"], "7d, 7h, 7s", 1),
        ("goofspiel", ["bid 1", "bid 11"], '"1"', 0),
        ("duel", ["strike", "ambush", "switch 2"], "st", 0),
    ],
)
def test_a_move_is_read_as_people_type_it(game, legal, text, meant):
    game = seatview.load(game)
    actions = list(map(game.action_id, legal))
    assert read_move(game, text, actions) == actions[meant]


@pytest.mark.parametrize(
    ("game", "legal", "text", "complaint"),
    [
        ("gin_rummy", ["discard TH", "knock TH"], "th", "more than one move: discard TH; knock TH"),
        ("gin_rummy", ["discard TH"], "knock th", "not legal now"),
        ("gin_rummy", ["discard TH"], "dicsard th", 'Did you mean "discard TH"'),
        ("dominoes", ["play 3-5 on 3"], "3-3", "no legal move"),
        ("duel", ["strike", "switch 2"], "s", "more than one"),
        ("duel", ["strike"], ",", "no legal move"),
        ("duel", ["strike", "ambush"], "", "Type a move"),
    ],
)
def test_a_doubtful_move_is_not_played(game, legal, text, complaint):
    game = seatview.load(game)
    with pytest.raises(seatview.InvalidInput, match=complaint):
        read_move(game, text, list(map(game.action_id, legal)))


@pytest.mark.parametrize("game", seatview.registry.BUILT_IN)
def test_a_person_plays_every_game_to_its_end_and_reads_the_whole_history(game, play):
    _, watched = play(game, "--humans", 0)
    moves = [name for seat, name in watched.to_dict()["moves"] if seat == 1]
    out, played = play(game, "--seat", 1, typed=["nonsense", "hint", "moves", "view", "?", *moves])
    assert played.actions == watched.actions  # so neither the hint nor the mistake moved a bot
    assert ("Hint from random: " in out, played.players[1]) == (True, "human")
    lines = iter(out.splitlines())
    assert all(event in lines for event in played.history(1))


@pytest.mark.parametrize(("typed", "finished"), [([], False), (["QUIT", "leave"], False), (["leave"], True)])
def test_the_ways_to_stop(typed, finished, play):
    out, replay = play("dominoes", typed=typed)
    assert replay.to_dict()["result"]["finished"] == finished == ("random takes over" in out)
    assert "The seed was 3." in out


def test_bots_move_at_the_pace_and_unseen_moves_take_no_time(cli, monkeypatch):
    naps = []
    monkeypatch.setattr(time, "sleep", naps.append)
    cli("play", "goofspiel(cards=4)", "--opponent", "random", "--humans", 0, "--pace", 0.25)
    assert [nap for nap in naps if nap] == [0.25] * 4


def test_people_who_share_the_screen_never_have_two_hands_on_it(play):
    out, replay = play(
        "hokm", "--seat", 0, "--seat", 2, "--humans", 2, typed=["", "trump h", "", "leave"] * 2
    )
    assert replay.players == ("human, then random", "random") * 2
    dealt = [next(line for line in replay.history(seat) if "dealt" in line) for seat in (0, 2)]
    screens = out.split(screen.ERASE)
    assert {(dealt[0] in shown, dealt[1] in shown) for shown in screens} == {(0, 0), (1, 0), (0, 1)}
    covers = [shown for shown in screens if "Pass the keyboard" in shown]
    assert [cover.count("\n") for cover in covers] == [1, 1]


@pytest.mark.parametrize(
    "flags",
    [
        ("--humans", 3),
        ("--seat", 2),
        ("--seat", 1, "--seat", 1),
        ("--pace", "nan"),
        ("--seed", -1),
        ("--opponent", "pmic"),
        ("--hints", "pmic"),
        ("--save", "no/such/folder.json"),
    ],
)
def test_a_mistake_is_one_line_before_the_game_begins(flags, cli):
    status, out, err = cli("play", "dominoes", *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)


class Terminal:
    """The command line on a pseudo-terminal."""

    def __init__(self, *arguments):
        self.keys, theirs = pytest.importorskip("pty").openpty()
        command = [sys.executable, "-m", "seatview", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        self.shown = ""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self.keys)

    def type(self, keys, until):
        start = len(self.shown)
        os.write(self.keys, keys.encode())
        while until not in self.shown[start:]:
            assert select.select([self.keys], [], [], 120)[0], self.shown
            self.shown += os.read(self.keys, 4096).decode()
        return self.shown[start:]


@pytest.mark.parametrize("status", [0, 130], ids=["Ctrl-D", "Ctrl-C"])
def test_on_a_terminal_the_cover_holds_and_no_hand_stays_behind(status, tmp_path):
    with Terminal("play", "dominoes", *QUICK, "--humans", 2, "--save", tmp_path / "game.json") as terminal:
        terminal.type("", until="player_0, who presses Enter")
        assert "1-2 1-3 1-6" in terminal.type("\n", until="player_0> ")
        terminal.type("6 1\n\n", until="player_1, who presses Enter")  # one Enter too many
        assert not select.select([terminal.keys], [], [], 0.3)[0]
        terminal.type("\n", until="player_1> ")
        assert "1-2" not in terminal.shown.rpartition(screen.ERASE)[2]
        if status:
            terminal.process.send_signal(signal.SIGINT)
        terminal.type("" if status else "\x04", until="Saved as")
        assert terminal.process.wait(30) == status
    before, _, rest = terminal.shown.partition(screen.ENTER_ALTERNATE)
    within, _, after = rest.partition(screen.ERASE + screen.LEAVE_ALTERNATE)
    assert ("Your hand" in within, "Your hand" in before + after, "Traceback" in after) == (
        True,
        False,
        False,
    )
    assert seatview.load_replay(tmp_path / "game.json").to_dict()["moves"] == [[0, "open 1-6"]]


def test_on_a_terminal_a_replay_waits_and_goes_back():
    with Terminal("replay", SAMPLE) as terminal:
        for keys, shown in (("", "Step 0"), ("\n", "Step 1"), ("7\n", "Step 7"), ("b\n", "Step 6")):
            assert shown in terminal.type(keys, until="quit> ")
        assert "0 to 9" in terminal.type("99\n", until="quit> ")
        os.write(terminal.keys, b"q\n")
        assert terminal.process.wait(30) == 0
