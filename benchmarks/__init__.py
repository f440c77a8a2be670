"""Measurements for the docs. Run each from the repository root: `python -m benchmarks.performance`."""
