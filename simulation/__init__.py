"""This package simulates families, rooms and devices, for both the tests and the benchmarks."""
