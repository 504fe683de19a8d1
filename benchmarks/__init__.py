"""The benchmarks are run by hand. docs/benchmarks.md gives their methods and their figures."""
