"""Pace and load benchmarks. docs/performance.md has the method; `python -m benchmarks` runs them."""
