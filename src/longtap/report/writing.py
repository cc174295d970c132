"""Writes the page, its data and its screenshots as one file."""

import hashlib
import os
from base64 import b64encode
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from msgspec import json

from longtap.core.errors import InputError
from longtap.core.secrets import without_marks
from longtap.files import replacing
from longtap.journal.events import StoredImage
from longtap.journal.home import find_run
from longtap.journal.log import Journal
from longtap.report.reading import read_report, walk
from longtap.report.shapes import Report

MOST_IMAGE_BYTES = 300_000_000
_SCRIPTS = ("run", "dom", "images", "header", "charts", "program", "tree", "search", "screens", "details", "main")


def write_report(run: str | None = None, output: str | Path | None = None) -> Path:
    """Write the report of a run, by default the latest, and return its path: by default in the run's own folder."""
    folder = find_run(run)
    target = _target(output or folder / "report.html")
    with Journal(folder) as journal:
        report = read_report(journal)
        try:
            with replacing(target) as file:
                file.writelines(map(str.encode, _page(report, _images(report, journal))))
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    return target


def _target(output: str | Path) -> Path:
    target = Path(os.path.realpath(Path(output).expanduser()))
    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {output}: the name must end in .html.")
    return target


def _page(report: Report, images: Iterator[tuple[str, str]]) -> Iterator[str]:
    def source(name: str) -> str:
        return files("longtap.report").joinpath("page", name).read_text("utf-8")

    script = '"use strict";\n' + "\n".join(source(f"{name}.js") for name in _SCRIPTS)
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(source("report.html"))
    return template.generate(
        style=source("report.css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" in it, nothing that a screen said can end the element that holds the data.
        data=without_marks(json.encode(report).decode()).replace("<", "\\u003c"),
        images=images,
    )


def _images(report: Report, journal: Journal) -> Iterator[tuple[str, str]]:
    room = MOST_IMAGE_BYTES
    for name in _images_by_need(report):
        # The page shows a frame's text in place of a screenshot that has been deleted.
        with suppress(FileNotFoundError):
            data = journal.file(name)
            if (room := room - len(data)) < 0:
                return
            yield name, b64encode(data).decode()


def _images_by_need(report: Report) -> list[str]:
    """Nearest first to where the page opens or something failed, so that it is of use before all of it has loaded."""
    rows = dict(walk(report.rows))
    anchors = sorted(row.after or row.frame for path, row in rows.items() if path == report.opening or row.error)

    def distance(frame: int) -> int:
        at = bisect(anchors, frame)
        return min((abs(frame - anchor) for anchor in anchors[max(0, at - 1) : at + 1]), default=0)

    uses = [(distance(number), frame.image) for number, frame in enumerate(report.frames, 1) if frame.image]
    for row in rows.values():
        parts = row.call.parts if row.call else ()
        uses += [(distance(row.frame), part.name) for part in parts if isinstance(part, StoredImage)]
    uses.sort(key=lambda use: use[0])
    return list(dict.fromkeys(name for _, name in uses))
