"""Puts a run together. The command line is a thin layer on this."""
