"""ScreenSpot, ScreenSpot-v2 and ScreenSpot-Pro. Each record is an episode of one tap."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct, convert

from longtap.evaluation.datasets.place import Place
from longtap.evaluation.episode import Area, Episode, Move, RecordedStep, centre, size_of

_PLATFORMS = {"ios": "mobile", "android": "mobile", "windows": "desktop", "macos": "desktop"}


class _Record(Struct):
    bbox: tuple[float, float, float, float]
    instruction: str
    img_filename: str = ""
    image: str | dict[str, Any] = ""
    data_type: str = ""
    data_source: str = ""
    platform: str = ""
    ui_type: str = ""
    """Only ScreenSpot-Pro has this, and `group`."""
    group: str = ""


def episode_of(record: dict[str, Any], place: Place) -> Episode:
    return _episode(convert(record, _Record, strict=False), place, has_corners="ui_type" in record)


def pro_episode_of(record: dict[str, Any], place: Place) -> Episode:
    return _episode(convert(record, _Record, strict=False), place, has_corners="data_type" not in record)


def _episode(record: _Record, place: Place, has_corners: bool) -> Episode:
    name = record.img_filename or (record.image if isinstance(record.image, str) else "")
    image = partial(bytes, record.image["bytes"]) if isinstance(record.image, dict) else place.image(name)
    area = _area(record.bbox, has_corners, image)
    step = RecordedStep(Move("tap", centre(area)), image, targets=(area,))
    kind = record.data_type or record.ui_type
    platform = record.platform or _PLATFORMS.get(record.data_source, record.data_source and "web")
    cells = [f"{part}/{kind}" for part in (platform, record.group) if part and kind]
    return Episode(name, record.instruction, (step,), tuple(filter(None, [platform, kind, *cells])))


def _area(box: Area, has_corners: bool, image: Callable[[], bytes]) -> Area:
    if max(box) <= 1:
        # The Parquet copies give corners as fractions of the image.
        width, height = size_of(image())
        return box[0] * width, box[1] * height, box[2] * width, box[3] * height
    area = box if has_corners else (box[0], box[1], box[0] + box[2], box[1] + box[3])
    if area[2] < area[0] or area[3] < area[1]:
        raise ValueError(f"its bbox, {list(box)}, has a negative size")
    return area
