"""Runs a program: the runner, the planner, the turn loop and its context."""
