"""How much memory this process may have."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def installed_memory() -> float:
    """In bytes, or a container's or a job's share. It is infinite where the system does not tell."""
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for file in _cgroup_limit_files():
        with suppress(ValueError, OSError):  # such as "max"
            limits.append(int(file.read_text()))
    return min(limit for limit in limits if limit > 0)


def _cgroup_limit_files() -> Iterator[Path]:
    """Those of this process's group and of every group above it, in cgroup v2 and v1."""
    groups: dict[str, str] = {}
    with suppress(ValueError, OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            groups |= dict.fromkeys(controllers.split(","), group.lstrip("/"))
    for controller, name in ("", "memory.max"), ("memory", "memory.limit_in_bytes"):
        own = Path(groups.get(controller, ""))
        yield from (_CGROUPS / controller / level / name for level in (own, *own.parents))
