"""The rows of an ablation grid. A row's name says how it differs from the base settings."""

from typing import Any, get_args

from msgspec import structs

from longtap.agent.settings import HistoryMode, Part, Settings
from longtap.core.errors import InputError

BASE = "base"
GRID = (
    BASE,
    *(f"history={mode}" for mode in get_args(HistoryMode) if mode != "full"),
    *(f"without={part}" for part in get_args(Part)),
)


def vary(settings: Settings, variant: str) -> Settings:
    """From `base`, `history=none`, `without=tree` or `counter-call`, or several of them with commas."""
    for change in variant.split(","):
        fields: dict[str, Any]
        match change.strip().split("="):
            case ["base"]:
                fields = {}
            case ["history", mode]:
                fields = {"history": mode}
            case ["without", part]:
                fields = {"without": (*settings.without, part)}
            case ["counter-call"]:
                fields = {"counter_call": True}
            case _:
                raise InputError(
                    f'"{change}" is not a variant. Write base, history=MODE, without=PART or counter-call.'
                )
        settings = Settings(**structs.asdict(settings) | fields)
    return settings
