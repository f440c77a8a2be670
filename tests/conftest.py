import gc
import os
import signal
import subprocess
import sys
from unittest.mock import patch

# Every test runs with compiled code checking its bounds. Numba reads this when it is first imported.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# Compiling is most of the suite's time. One test plays the goldens on the machine code that users get.
os.environ.update(NUMBA_OPT="1", NUMBA_LOOP_VECTORIZE="0")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the test processes share the cores already

import pytest
from hypothesis import HealthCheck, settings

gc.set_threshold(100_000, 20, 100)  # the compiler makes millions of objects, most of which stay

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.table")

# A run in the background inherits an ignored SIGINT, and would hand that on to the processes that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_registry():
    """Naming a game as `module:attribute` registers it, and the next test must not find it there."""
    from seatview import registry

    with patch.dict(registry._games), patch.dict(registry._imported):
        yield


@pytest.fixture
def python(tmp_path):
    """Run Python in a fresh process, in an empty folder, and return what it printed."""

    def run(*arguments, **environment):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture
def cli(capsys):
    """Run the command line here, and return its status, standard output and standard error."""
    from seatview.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
