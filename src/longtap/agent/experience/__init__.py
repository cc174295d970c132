"""Memory across tasks, as a run uses it: advice before a turn, and reflection at the end."""
