"""The ends of the supported range, for `make test-versions`. It needs the standard library alone.

python tests/versions.py lowest-pins | oldest-python | newest-python
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


def lowest_pins(requirements=PROJECT["dependencies"]):
    """Exactly the declared floors, so that pip refuses a floor that cannot be installed beside the others."""
    floors = {each: re.match(r"([^<>=!~ ]+).*?>=\s*([\d.]+)", each) for each in requirements}
    if unbounded := [each for each, floor in floors.items() if not floor]:
        raise ValueError(f"No lowest version is declared for {', '.join(unbounded)}.")
    return " ".join(f"{floor[1]}=={floor[2]}" for floor in floors.values())


def oldest_python():
    return "python" + PROJECT["requires-python"].removeprefix(">=")


def newest_python():
    """The newest on PATH that starts: a version manager's shims are there even for versions that are off."""
    files = [file for folder in os.get_exec_path() for file in Path(folder).glob("python3.*")]
    versioned = [file for file in files if file.suffix[1:].isdigit() and os.access(file, os.X_OK)]
    for file in sorted(versioned, key=lambda file: -int(file.suffix[1:])):
        if subprocess.run([file, "--version"], capture_output=True).returncode == 0:
            return str(file)
    return sys.executable


if __name__ == "__main__":
    ANSWERS = {"lowest-pins": lowest_pins, "oldest-python": oldest_python, "newest-python": newest_python}
    print(ANSWERS[sys.argv[1]]())
