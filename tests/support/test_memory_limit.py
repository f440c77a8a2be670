import pytest

from seatview._support import memory_limit


@pytest.mark.parametrize(
    ("own", "limits"),
    [
        ("0::/", {"memory.max": 5000}),
        ("0::/job/step", {"job/memory.max": 5000, "job/step/memory.max": "max"}),
        ("4:memory:/docker/outside", {"memory/memory.limit_in_bytes": 5000}),
        (
            "5:cpu:/other\n4:memory:/slurm/job\n0::/",
            {"memory/memory.limit_in_bytes": 2**63 - 4096, "memory/slurm/job/memory.limit_in_bytes": 5000},
        ),
    ],
)
def test_the_memory_is_that_of_the_tightest_control_group(own, limits, tmp_path, monkeypatch):
    for name, text in {"own": own, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(memory_limit, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory_limit, "_CGROUPS", tmp_path)
    assert memory_limit.installed_memory() == 5000
