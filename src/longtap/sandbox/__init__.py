"""A practice phone, served from Python and shown in a browser. Its state is seeded, and a checker can read it."""

from longtap.sandbox.demo import DEMO_DATA, DEMO_PROGRAM, check_demo
from longtap.sandbox.sandbox import VIEWPORT, Sandbox
from longtap.sandbox.state import PhoneState
from longtap.sandbox.storage import load_state, save_state

__all__ = ["DEMO_DATA", "DEMO_PROGRAM", "VIEWPORT", "PhoneState", "Sandbox", "check_demo", "load_state", "save_state"]
