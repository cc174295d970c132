"""How a run behaves. The settings are stored with the run, so a resume keeps them."""

from msgspec import Struct


class Limits(Struct, frozen=True, omit_defaults=True):
    """Reaching one pauses the run. Each resume has the whole allowance again."""

    actions: int | None = None
    """Checked between items, so that no item is left half done."""


class Settings(Struct, frozen=True, omit_defaults=True):
    limits: Limits = Limits()
    vision: bool = True
    """Whether the model is sent screenshots."""
    patience: float = 5.0
    """How many seconds a step waits for its target or its expected text."""
