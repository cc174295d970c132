"""Scores predictions of the next action against recorded episodes."""
