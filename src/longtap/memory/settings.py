"""How memory across tasks is searched."""

from collections.abc import Mapping
from typing import Annotated, Self

from msgspec import Meta, Struct, ValidationError, convert, field

from longtap.core.errors import InputError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_Share = Annotated[float, Meta(ge=0, le=1)]


class MemorySettings(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    window: Annotated[int, Meta(ge=1)] | None = None
    """SE-GA's H: how many of the last transitions a turn is shown. None is as many as the history's budget holds."""
    top: Annotated[int, Meta(ge=1, le=20)] = 3
    """K: the most rules, and the most experiences, that one prompt is offered."""
    intent_weight: _Share = field(default=0.8, name="lambda")
    """The share of an experience's score that comes from its task. The rest comes from its screen."""
    floor: _Share = 0.5
    """The least similarity between two tasks at which one is offered as help with the other."""
    rule_floor: _Share = 0.25
    """The same for a rule, which never reads as much like a task as another task does."""
    encoder: str = DEFAULT_ENCODER
    """A Hugging Face repository or a folder, with `tokenizer.json` and `onnx/model.onnx`."""

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        """From names and values, which may be text."""
        try:
            return convert(given, cls, strict=False)
        except ValidationError as error:
            names = ", ".join(cls.__struct_encode_fields__)
            raise InputError(f"Bad memory setting: {error}. The settings are {names}.") from error
