"""Simulated families, rooms and devices, which the tests and the benchmarks both play with."""
