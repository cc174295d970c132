"""From files and folders to a stream of episodes."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec import MsgspecError, structs

from longtap.core.errors import InputError
from longtap.evaluation.datasets.place import Place
from longtap.evaluation.datasets.records import read_records
from longtap.evaluation.episode import Episode

type Reader = Callable[[dict[str, Any], Place], Episode]
"""Reads one record, as an episode or as some steps of one."""

MISREADINGS = (LookupError, TypeError, ValueError, AttributeError, MsgspecError)
_DATA_FILE = re.compile(r".*\.(jsonl?|ndjson|parquet|tfrecords?)(\.gz)?|.*-\d{5}-of-\d{5}", re.IGNORECASE)
_NOT_DATA = re.compile(r"\..*|__MACOSX|element_anno|splits|.*splits\.json|dataset_infos?\.json")
_GAPS = "Some episodes lack steps or are out of order in these files, so their history is incomplete."


def data_files(paths: Iterable[Path]) -> list[Path]:
    """Folders are searched through, in the order of the names."""
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        found = [path] if not path.is_dir() else sorted(each for each in path.rglob("*") if _is_data(each, path))
        if not found:
            raise InputError(f"{path} holds no JSON, JSON Lines, Parquet or TFRecord file.")
        files += found
    return files


def read_episodes(name: str, reader: Reader, files: Iterable[Path], images: Path | None = None) -> Iterator[Episode]:
    """Steps keep the order of the files. One that does not follow the step before it starts an episode."""
    held: Episode | None = None
    for piece in _pieces(name, reader, files, images):
        if held and held.id == piece.id and held.steps[-1].number < piece.steps[0].number:
            held = structs.replace(held, steps=held.steps + piece.steps, notes=held.notes or piece.notes)
            continue
        if held:
            yield _with_gaps_noted(held)
        held = piece
    if held is None:
        raise InputError(f"The files hold no record of {name}.")
    yield _with_gaps_noted(held)


def split_ids(split: str) -> frozenset[str]:
    """`FILE:KEY` names a list of episodes in a JSON object, as the data sets' own split files hold them."""
    file, _, key = split.rpartition(":")
    if not file:
        raise InputError(f'--split takes FILE:KEY, such as splits.json:test, not "{split}".')
    lists = next(read_records(Path(file)), None)
    if not isinstance(lists, dict) or not isinstance(lists.get(key), list):
        known = f" It has: {', '.join(list(lists)[:10])}." if isinstance(lists, dict) else ""
        raise InputError(f'{file} has no list of episodes under "{key}".{known}')
    return frozenset(str(each).removesuffix(".json") for each in lists[key])


def _is_data(file: Path, root: Path) -> bool:
    parts = file.relative_to(root).parts
    return bool(_DATA_FILE.fullmatch(file.name)) and not any(map(_NOT_DATA.fullmatch, parts)) and file.is_file()


def _pieces(name: str, reader: Reader, files: Iterable[Path], images: Path | None) -> Iterator[Episode]:
    for file in files:
        place = Place(file, images)
        for number, record in enumerate(read_records(file), 1):
            try:
                piece = reader(record, place)
            except MISREADINGS as error:
                cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
                raise InputError(f"Record {number} of {file} is not one of {name}: {cause}.") from error
            if piece.steps:
                yield piece


def _with_gaps_noted(episode: Episode) -> Episode:
    is_whole = episode.steps[-1].number == len(episode.steps) - 1
    return episode if is_whole else structs.replace(episode, notes=(*episode.notes, _GAPS))
