"""The same work under release 0.1.0 and under this checkout, in turns, for a ratio with an interval.

Each version runs in a process of its own. A function is given as `module:name`, and is imported from this
checkout's `benchmarks` under either, so it may use only what the release has. Values travel as JSON.
"""

import io
import json
import math
import os
import pkgutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from scipy import stats

from benchmarks.timing import Figure, ratios

RELEASE = "8283cac"
CHECKOUT = Path(__file__).parents[1]
_SOURCES = "envs", "baselines", "training"


@contextmanager
def unpacked(commit: str = RELEASE) -> Iterator[Path]:
    """A temporary folder with the source of this commit."""
    archive = subprocess.run(["git", "archive", commit, *_SOURCES], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        reason = archive.stderr.decode(errors="replace").strip()
        raise SystemExit(f"This benchmark needs a git clone whose history holds {commit}: {reason}")
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder)


def environment(root: Path) -> dict[str, str]:
    """The variables under which Python imports the source in this folder, whatever is installed."""
    folders = [*(root / source for source in _SOURCES), CHECKOUT]
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}


class Version:
    """One version of the source. Its process stays alive between calls, so it loads compiled code once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        command, pipe = [sys.executable, "-m", "benchmarks.release"], subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment(root))

    def call(self, function: str, *arguments: Any) -> Any:
        """What `module:name` returns under this version."""
        print(json.dumps([function, arguments]), file=self._process.stdin, flush=True)
        if not (reply := cast(IO[str], self._process.stdout).readline()):
            raise RuntimeError(f"{function} failed under the source in {self.root}. Its error is above.")
        return json.loads(reply)

    def run(self, *arguments: str) -> str:
        """What `python *arguments` prints under this version, in a fresh process."""
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=environment(self.root), text=True)

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.terminate()


class Versions(NamedTuple):
    current: Version
    release: Version

    def alternate(self, function: str, *arguments: Any, rounds: int) -> tuple[list[Any], list[Any]]:
        """The results of each round, the checkout's and then the release's. Each goes first in turn."""
        results: tuple[list[Any], list[Any]] = [], []
        for number in range(rounds):
            for side in number % 2, 1 - number % 2:
                results[side].append(self[side].call(function, *arguments))
        return results


@contextmanager
def versions() -> Iterator[Versions]:
    """This checkout and the release."""
    with unpacked() as release, ExitStack() as stack:
        both = Versions(Version(CHECKOUT), Version(release))
        for version in both:
            stack.callback(version.close)
        yield both


class Speedup(Figure):
    """Ratios of rates in two rounds or more, as their geometric mean and its 95% t interval."""

    @classmethod
    def of(cls, current: Sequence[float], release: Sequence[float], least: float = -math.inf) -> "Speedup":
        return cls(ratios(current, release), "{:.2f}x", least)

    @property
    def centre(self) -> float:
        return statistics.geometric_mean(self.rounds)

    @property
    def span(self) -> tuple[float, float]:
        logs = list(map(math.log, self.rounds))
        margin = stats.t.ppf(0.975, len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
        return self.centre * math.exp(-margin), self.centre * math.exp(margin)


def _serve(replies: IO[str]) -> None:
    for request in sys.stdin:
        function, arguments = json.loads(request)
        print(json.dumps(pkgutil.resolve_name(function)(*arguments)), file=replies, flush=True)


if __name__ == "__main__":
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as private:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a function prints is no reply
        _serve(private)
