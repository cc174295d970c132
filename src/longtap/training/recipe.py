"""The settings of a training, and the presets."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct, ValidationError, convert

from longtap.core.errors import InputError
from longtap.training.reward import IOU_THRESHOLD

Method = Literal["sft", "grpo"]
_Count = Annotated[int, Meta(ge=1, le=10**9)]
_Positive = Annotated[float, Meta(gt=0, le=10**6)]
_Share = Annotated[float, Meta(ge=0, le=1)]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    lr: _Positive = 1e-4
    batch: _Count = 16
    """Samples in a step, over all processes. In GRPO each is a prompt, and gets a group of replies."""
    epochs: _Positive = 1
    steps: _Count | None = None
    """In place of `epochs`."""
    warmup: _Share = 0.05
    lora: Annotated[int, Meta(ge=0, le=4096)] = 32
    """The rank. 0 trains the whole language model."""
    precision: Literal["bfloat16", "float32"] = "bfloat16"
    recompute: bool = True
    """Gradient checkpointing: less memory, for about a third more time."""
    split_images: bool | None = None
    max_pixels: _Count | None = None
    seed: Annotated[int, Meta(ge=0, le=10**9)] = 0
    save_every: _Count = 50

    group: Annotated[int, Meta(ge=2, le=1024)] = 16
    passes: _Count = 2
    """Updates on each batch of replies. In the first the ratio is 1, so the clip acts only from the second."""
    temperature: _Positive = 1
    max_reply: _Count = 256
    clip_low: _Share = 0.2
    clip_start: _Share = 0.3
    clip_end: _Share = 0.2
    beta: Annotated[float, Meta(ge=0, le=10**6)] = 0.001
    iou_threshold: Annotated[float, Meta(gt=0, le=1)] = IOU_THRESHOLD


_SMALL = {"lora": 16, "recompute": False, "split_images": False, "save_every": 10}
PRESETS: dict[Method, dict[str, dict[str, object]]] = {
    "sft": {
        "lora": {},
        "pal-ui": {"lora": 0, "lr": 1e-5, "batch": 8},
        "se-ga": {"lora": 0, "lr": 2e-6, "batch": 16, "epochs": 3},
        "small": _SMALL | {"lr": 1e-3, "batch": 4},
    },
    "grpo": {
        "lora": {"lr": 2e-5},
        "se-ga": {"lr": 2e-5, "batch": 16, "group": 16, "epochs": 3, "max_reply": 1024},
        "small": _SMALL | {"lr": 5e-5, "batch": 4, "max_reply": 48},
    },
}


def recipe_of(method: Method, preset: str = "lora", changes: Mapping[str, object] | None = None) -> Recipe:
    """The values of `changes` may be text."""
    if preset not in PRESETS[method]:
        raise InputError(f'"{preset}" is not a preset of {method}. Choose from: {", ".join(PRESETS[method])}.')
    try:
        return convert({**PRESETS[method][preset], **(changes or {})}, Recipe, strict=False)
    except ValidationError as error:
        raise InputError(f"Bad setting: {error}. The settings are {', '.join(Recipe.__struct_fields__)}.") from error
