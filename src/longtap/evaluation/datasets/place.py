"""Finds the screenshots and other files that a data file names."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from longtap.core.errors import InputError

_USUAL_FOLDERS = (
    "", "images", "screenshots", "screenshot", "screenspot_imgs", "screenspotv2_image", "mind2web_images",
    "element_anno",
)  # fmt: skip


class Place:
    """The surroundings of one data file."""

    def __init__(self, file: Path, images: Path | None) -> None:
        self.file, self._images = file, images

    @cached_property
    def _folders(self) -> list[Path]:
        near = [root / name for root in list(self.file.absolute().parents)[:2] for name in _USUAL_FOLDERS]
        return [folder for folder in [self._images, *near] if folder and folder.is_dir()]

    def find(self, name: str) -> Path | None:
        """Conversions keep paths of their makers' machines, so ever shorter ends of `name` are tried.

        A data file cannot name anything outside its own surroundings, since what it names is sent to a model.
        """
        parts = [part for part in name.replace("\\", "/").split("/") if part.strip(".") and ":" not in part][-3:]
        paths = (folder.joinpath(*parts[start:]) for start in range(len(parts)) for folder in self._folders)
        return next(filter(Path.is_file, paths), None)

    def image(self, name: str) -> Callable[[], bytes]:
        return partial(self._load, name)

    def _load(self, name: str) -> bytes:
        if not (path := self.find(name)):
            raise InputError(f"The screenshot {name} is not near {self.file}. Name its folder with --images.")
        return path.read_bytes()
