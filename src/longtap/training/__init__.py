"""Trains a policy on runs and recordings: the data, SFT, GRPO and the evolve loop. See docs/training.md."""
