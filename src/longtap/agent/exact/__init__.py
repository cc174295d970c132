"""Exact steps, carried out on any device with no model."""

from longtap.agent.exact.checks import expect_state, holds
from longtap.agent.exact.stage import Recorder, Stage
from longtap.agent.exact.steps import perform

__all__ = ["Recorder", "Stage", "expect_state", "holds", "perform"]
