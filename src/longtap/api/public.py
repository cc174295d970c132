"""The names that `import longtap` offers."""

from longtap.agent.settings import Limits, Settings
from longtap.api.devices import *  # noqa: F403
from longtap.api.devices.spec import kinds
from longtap.api.exporting import Export, export
from longtap.api.previews import alook, aplan, look, plan
from longtap.api.results import ItemResult, Result, RunInfo, runs, search
from longtap.api.resuming import aresume, resume
from longtap.api.running import arun, run
from longtap.api.screen_files import look_at_file
from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.errors import DeviceError, InputError, LongtapError, ModelError, StepError
from longtap.core.model import Image, Model, Reply, Request, Usage
from longtap.core.screen import Box, Element, Screen
from longtap.journal import events
from longtap.memory.settings import MemorySettings
from longtap.program import ProgramError, parse
from longtap.report import write_report

__all__ = [
    "Action",
    "Box",
    "Device",
    "DeviceError",
    "Effect",
    "Element",
    "Export",
    "Image",
    "InputError",
    "ItemResult",
    "Limits",
    "LongtapError",
    "MemorySettings",
    "Model",
    "ModelError",
    "ProgramError",
    "Reply",
    "Request",
    "Result",
    "RunInfo",
    "Screen",
    "Settings",
    "StepError",
    "Usage",
    "alook",
    "aplan",
    "aresume",
    "arun",
    "events",
    "export",
    "look",
    "look_at_file",
    "parse",
    "plan",
    "resume",
    "run",
    "runs",
    "search",
    "write_report",
]
__all__ += kinds()
