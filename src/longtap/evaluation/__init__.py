"""Benchmarks: recorded episodes scored offline, and tasks run live. docs/evaluation.md is the manual."""
