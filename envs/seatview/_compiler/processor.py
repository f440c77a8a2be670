"""What this machine's processor can do."""

from llvmlite import binding as llvm


def has_cpu_feature(name: str) -> bool:
    """By LLVM's name for it. False if LLVM cannot tell on this system."""
    try:
        return bool(llvm.get_host_cpu_features().get(name))
    except RuntimeError:
        return False
