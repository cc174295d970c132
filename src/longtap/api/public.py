"""The names that `import longtap` offers."""

from longtap.agent.settings import Limits, Settings
from longtap.api.devices import Sandbox, Web
from longtap.api.previews import alook, aplan, look, plan
from longtap.api.results import ItemResult, Result, RunInfo, runs, search
from longtap.api.resuming import aresume, resume
from longtap.api.running import arun, run
from longtap.core.errors import InputError, LongtapError
from longtap.program import ProgramError, parse

__all__ = [
    "InputError",
    "ItemResult",
    "Limits",
    "LongtapError",
    "ProgramError",
    "Result",
    "RunInfo",
    "Sandbox",
    "Settings",
    "Web",
    "alook",
    "aplan",
    "aresume",
    "arun",
    "look",
    "parse",
    "plan",
    "resume",
    "run",
    "runs",
    "search",
]
