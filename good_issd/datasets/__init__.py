"""Benchmarks and users' own data, built into split graph stores. Nothing here imports GOOD."""
