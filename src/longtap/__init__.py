"""longtap: a GUI agent for long, repetitive jobs on Android and the web."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from longtap.api.devices import *  # noqa: F403
    from longtap.api.public import *  # noqa: F403
else:
    # Loaded on first use, so that `longtap --help` answers at once.
    def __getattr__(name: str) -> object:
        if name != "__all__" and (name.startswith("_") or find_spec(f"longtap.{name}")):
            raise AttributeError(name)
        return getattr(import_module("longtap.api.public"), name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
