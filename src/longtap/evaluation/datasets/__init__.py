"""The offline benchmarks. A new one is a file with a `Reader`, and a line in `DATASETS`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from msgspec import Struct

from longtap.evaluation.datasets.reading import data_files, read_episodes
from longtap.evaluation.episode import Episode


class Dataset(Struct, frozen=True):
    reader: str
    """`module:function`, for a `Reader` in this folder."""
    rules: tuple[str, ...]
    """The rule sets that can score it. The first is the default. One of its own is `module:name`, as its reader is."""
    low_level: bool = False
    """Whether a model is shown each step's own instruction."""
    grounding: bool = False
    """Whether a record asks for a point alone."""


_PHONE_RULES = ("os-atlas", "gui-r1", "agentcpm", "uground", "aitw")
_ODYSSEY_RULES = ("gui-odyssey", "os-atlas-odyssey", "gui-r1")

DATASETS = {
    "androidcontrol-high": Dataset("android_control:episode_of", _PHONE_RULES),
    "androidcontrol-low": Dataset("android_control:episode_of", _PHONE_RULES, low_level=True),
    "gui-odyssey": Dataset("gui_odyssey:episode_of", _ODYSSEY_RULES),
    "gui-odyssey-low": Dataset("gui_odyssey:episode_of", _ODYSSEY_RULES, low_level=True),
    "mind2web": Dataset("mind2web:episode_of", ("mind2web", "seeclick")),
    "screenspot": Dataset("screenspot:episode_of", ("screenspot",), grounding=True),
    "screenspot-v2": Dataset("screenspot:episode_of", ("screenspot",), grounding=True),
    "screenspot-pro": Dataset("screenspot:pro_episode_of", ("screenspot",), grounding=True),
    "aitw": Dataset("aitw:episode_of", ("aitw", "os-atlas", "gui-r1")),
    "amex": Dataset("amex:episode_of", ("aitw", "os-atlas", "gui-r1")),
}


def named(reference: str) -> Any:
    """What `module:name` stands for, in this folder."""
    return resolve_name(f"{__name__}.{reference}")


def episodes(name: str, paths: Iterable[Path], images: Path | None = None) -> Iterator[Episode]:
    """Stream the episodes of the data set `name` from files and folders."""
    return read_episodes(name, named(DATASETS[name].reader), data_files(paths), images)
