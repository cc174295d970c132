"""Training data on disk. A line is one model turn, in the prompt and completion form that TRL reads."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, MsgspecError, Struct, convert, json, structs

from longtap.core.errors import InputError
from longtap.core.model import Image, Request
from longtap.core.screen import Screen
from longtap.evaluation.datasets.records import read_records
from longtap.evaluation.episode import Area
from longtap.evaluation.folder import write_whole
from longtap.models.parts import joined_parts, media_type
from longtap.training.reward import Label

FORMAT_VERSION = 1
TRAIN_FILE, TEST_FILE, FILES = "train.jsonl", "test.jsonl", "files"


class Content(Struct, frozen=True, omit_defaults=True):
    type: Literal["text", "image"]
    text: str | None = None

    def __post_init__(self) -> None:
        if self.type == "text" and self.text is None:
            raise ValueError("A text part must have its text")


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    content: tuple[Content, ...]

    @property
    def text(self) -> str:
        return "".join(part.text or "" for part in self.content)


class Row(Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(le=FORMAT_VERSION)] = FORMAT_VERSION
    episode: str = ""
    step: str = ""
    """The turns of one step share it. All but the last are look-backs."""
    source: str = ""
    distance: int = 0
    """How many frames back the step's value lies, if it is not in the prompt."""
    flags: str = ""
    """The options with which `longtap run` builds such a prompt."""
    prompt: Annotated[tuple[Message, ...], Meta(min_length=1, max_length=2)]
    completion: tuple[Message]
    images: tuple[str, ...] = ()
    screen: str = ""
    boxes: tuple[Area, ...] = ()
    frames: tuple[int, ...] = ()
    variables: str = "{}"
    """As JSON, since a column must have one type."""

    def __post_init__(self) -> None:
        if [message.role for message in (*self.prompt, *self.completion)][-2:] != ["user", "assistant"]:
            raise ValueError("The prompt must end with the user's message, and the completion be the assistant's")
        if sum(part.type == "image" for part in self.prompt[-1].content) != len(self.images):
            raise ValueError("The prompt must have a place for each image")


class Example(Struct, frozen=True):
    """A row, with the folder that its files are in."""

    row: Row
    folder: Path

    @property
    def reply(self) -> str:
        return self.row.completion[0].text

    def request(self) -> Request:
        *system, user = self.row.prompt
        images = (Image((self.folder / name).read_bytes()) for name in self.row.images)
        parts = [next(images) if part.type == "image" else part.text or "" for part in user.content]
        return Request("".join(message.text for message in system), tuple(parts))

    def label(self) -> Label:
        row = self.row
        try:
            screen = json.decode((self.folder / row.screen).read_bytes(), type=Screen)
            return Label(self.reply, screen, row.boxes, row.frames, json.decode(row.variables, type=dict[str, Any]))
        except (OSError, MsgspecError) as error:
            raise InputError(f"The step {row.step!r} in {self.folder} has no screen to score against.") from error


def row_of(request: Request, label: Label, folder: Path, **about: Any) -> Row:
    """Stores the row's images and screen under `folder`."""
    parts = joined_parts(request)
    content = tuple(Content("text", part) if isinstance(part, str) else Content("image") for part in parts)
    system = [Message("system", (Content("text", request.system),))] if request.system else []
    images = [part for part in parts if isinstance(part, Image)]
    screen = json.encode(structs.replace(label.screen, image=None, location=""), order="deterministic")
    return Row(
        prompt=(*system, Message("user", content)),
        completion=(Message("assistant", (Content("text", label.reply),)),),
        images=tuple(_store(image.data, media_type(image).removeprefix("image/"), folder) for image in images),
        screen=_store(screen, "json", folder),
        boxes=label.boxes,
        frames=label.frames,
        variables=json.encode(label.variables).decode(),
        **about,
    )


def _store(data: bytes, suffix: str, folder: Path) -> str:
    name = f"{FILES}/{hashlib.sha256(data).hexdigest()[:24]}.{suffix}"
    if not (file := folder / name).exists():
        file.parent.mkdir(exist_ok=True)
        write_whole(file, data)
    return name


def read_examples(paths: Sequence[Path], split: str = TRAIN_FILE) -> list[Example]:
    """From files, or from the file `split` of folders that `longtap data` wrote."""
    files = [path / split if path.is_dir() else path for path in paths]
    if not (examples := [example for file in files for example in _read(file)]):
        raise InputError(f"There are no samples in {', '.join(map(str, files))}.")
    return examples


def _read(file: Path) -> Iterator[Example]:
    folder = file.absolute().parent
    for number, record in enumerate(read_records(file), 1):
        try:
            row = convert(record, Row)
        except MsgspecError as error:
            raise InputError(f"Record {number} of {file} is not a sample as `longtap data` writes: {error}.") from error
        for name in filter(None, (*row.images, row.screen)):
            # What a row names is sent to a model, so it cannot lie elsewhere.
            if not ((path := (folder / name).resolve()).is_relative_to(folder.resolve()) and path.is_file()):
                raise InputError(f"Record {number} of {file} names {name}, which is not a file in {folder}.")
        yield Example(row, folder)
