"""Measurements, run by hand. docs/benchmarks.md has the method and the figures."""
