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
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from scipy import stats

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


@dataclass(frozen=True)
class Speedup:
    """The geometric mean of the rounds' ratios, and its 95% t interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, current: Sequence[float], release: Sequence[float]) -> "Speedup":
        """From the rates of two rounds or more."""
        logs = [math.log(new / old) for new, old in zip(current, release, strict=True)]
        mean = statistics.mean(logs)
        margin = stats.t.ppf(0.975, len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
        return cls(math.exp(mean), math.exp(mean - margin), math.exp(mean + margin))

    def __str__(self) -> str:
        return f"{self.mean:.2f} ({self.low:.2f} to {self.high:.2f})"


def _serve(replies: IO[str]) -> None:
    for request in sys.stdin:
        function, arguments = json.loads(request)
        print(json.dumps(pkgutil.resolve_name(function)(*arguments)), file=replies, flush=True)


if __name__ == "__main__":
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as private:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a function prints is no reply
        _serve(private)
