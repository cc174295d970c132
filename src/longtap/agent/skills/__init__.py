"""Learns a step from the model's first success, and replays it with no model. docs/skills.md has the rules."""
