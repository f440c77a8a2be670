"""Data-parallel training under torchrun, with two processes that meet on 127.0.0.1."""

import socket

import pytest

from seatview.errors import InvalidInput
from seatview_training import preset, train
from tests.training.runs import EVERYTHING, description, lines, same_weights, weights

# Each process trains twice: straight through, and with a stop. It leaves the weights that it ends with.
SCRIPT = """
import contextlib, os, pytest, safetensors.torch, torch.distributed
from seatview_training import preset, train
from seatview_training.processes import join
from tests.training.runs import EVERYTHING, interrupt_after, trained

with join("cpu"):
    agent = trained("dominoes", "whole", **EVERYTHING)
    safetensors.torch.save_file(agent.network.state_dict(), f"rank_{os.environ['RANK']}")
    interrupt_after(2, pytest.MonkeyPatch())
    with pytest.raises(KeyboardInterrupt):
        trained("dominoes", "parts", **EVERYTHING)
    torch.distributed.barrier()
    train("dominoes", "parts", resume=True)

    # Only the first process calls back, and its wish to stop, or its failure, ends both.
    settings = preset("dominoes", **EVERYTHING)
    train("dominoes", "stopped", settings, on_update=lambda update: update.updates == 2 and update.stop())
    with pytest.raises(ZeroDivisionError) if os.environ["RANK"] == "0" else contextlib.nullcontext():
        train("dominoes", "stopped", resume=True, on_update=lambda update: 1 / (update.updates - 4))
    train("dominoes", "stopped", resume=True, on_update=lambda update: update.log(last=1))
"""


@pytest.fixture
def torchrun(python, tmp_path, pytestconfig, monkeypatch):
    """The launchers meet in a file, since torchrun's own store would listen on every interface."""
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=":")
    loopback = socket.if_indextoname(1)
    meeting = f"--rdzv-backend=c10d --rdzv-endpoint={tmp_path / 'meeting'} --rdzv-conf=store_type=file"
    command = f"-m torch.distributed.run --nproc-per-node=2 --local-addr=127.0.0.1 {meeting}".split()
    private = {"TORCH_DISABLE_SHARE_RDZV_TCP_STORE": "1", "GLOO_SOCKET_IFNAME": loopback}
    return lambda *arguments: python(*command, *arguments, **private)


def test_two_processes_play_apart_share_one_network_and_resume_exactly(torchrun, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    torchrun("script.py")
    first, second = weights(tmp_path, "rank_0"), weights(tmp_path, "rank_1")
    assert all(first[name].equal(second[name]) for name in first)
    stored = weights(tmp_path / "whole", "resume.safetensors")
    assert not stored["games.0.history"].equal(stored["games.1.history"])
    assert same_weights(tmp_path / "whole", tmp_path / "parts", "resume.safetensors")
    assert same_weights(tmp_path / "whole", tmp_path / "stopped", "resume.safetensors")
    assert [row.get("last") for row in lines(tmp_path / "stopped" / "metrics.jsonl")] == [None] * 4 + [1]
    with pytest.raises(InvalidInput, match="has 2 processes, not 1"):
        train("dominoes", tmp_path / "whole", resume=True)


def test_the_command_runs_under_torchrun_and_reports_once(torchrun, tmp_path):
    (tmp_path / "mine.toml").write_text(preset("dominoes", **EVERYTHING).to_toml())
    printed = torchrun("-m", "seatview", "train", "dominoes", "--config", "mine.toml", "--out", "run")
    assert printed.count("Trained for 1,280 steps") == 1
    assert description(tmp_path / "run")["training"]["updates"] == 5
