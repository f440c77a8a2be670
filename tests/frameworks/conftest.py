"""These tests need the environment of `make test-frameworks`. None of them may start a Ray cluster."""

import os
import sys

import pytest

# Some of Ray's functions call `ray.init` unasked. Ray reads this when it is first imported.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"

OUTWARD = {
    "socket.connect",
    "socket.sendto",
    "socket.getaddrinfo",
    "socket.gethostbyname",
    "subprocess.Popen",
}
_watches = []


def refuse(what):
    _watches[-1].append(what)  # in case the caller swallows the error
    raise PermissionError(f"{what} reaches outside this process")


def audit(event, arguments):
    if _watches and event in OUTWARD:
        refuse(f"{event}{arguments}")


sys.addaudithook(audit)


@pytest.fixture
def in_process(monkeypatch):
    """Refuse `ray.init`, connections and new programs. It gives the attempts, which must end as none."""
    _watches.append(attempts := [])
    try:
        import ray

        monkeypatch.setattr(ray, "init", lambda *arguments, **settings: refuse("ray.init"))
        yield attempts
    finally:
        _watches.pop()
    assert attempts == []
    assert not ray.is_initialized()
