import sys

import pytest

from tests import versions


def test_every_dependency_has_a_floor_to_test():
    assert versions.lowest_pins(["a>=1.2,<2", "b[c]<3,>=0.4"]) == "a==1.2 b[c]==0.4"
    assert len(versions.lowest_pins().split()) == len(versions.PROJECT["dependencies"])
    with pytest.raises(ValueError, match="declared for b"):
        versions.lowest_pins(["a>=1", "b"])


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-ins are shell scripts.")
def test_the_newest_python_is_the_newest_that_starts(tmp_path, monkeypatch):
    for name, status in {"python3.9": 0, "python3.14": 0, "python3.15": 127, "python3.16-config": 0}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\nexit {status}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert versions.newest_python() == str(tmp_path / "python3.14")
