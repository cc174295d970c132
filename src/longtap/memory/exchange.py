"""Memory as one JSON file, to move or share. It holds no vectors, so any encoder can index it."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import DecodeError, Raw, Struct, json

from longtap.core.errors import InputError
from longtap.memory import learned, store
from longtap.memory.catalog import Kept, Record
from longtap.memory.entries import Experience, Memory
from longtap.memory.thumbnails import is_thumbnail
from longtap.program import ProgramError, parse, parse_step
from longtap.tables import decode_text
from longtap.tables.limits import check_limit

MOST_BYTES = 1_000_000_000


class _File(Struct, frozen=True):
    longtap_memory: int
    longtap_learned: int
    """The format versions of the two stores."""
    entries: list[Raw]


def export(entries: Iterable[Kept]) -> bytes:
    """`entries` has the newest first. They are written oldest first, so that an import keeps their order."""
    records = [Raw(json.encode(kept.record, order="deterministic")) for kept in entries][::-1]
    return json.format(json.encode(_File(store.FORMAT_VERSION, learned.FORMAT_VERSION, records)), indent=1)


def import_file(path: Path) -> list[Record]:
    """Adds all of the file's entries, or none. Those that are there already are merged."""
    try:
        check_limit(path.stat().st_size, MOST_BYTES, "bytes")
        records = _read(decode_text(path.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from error
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}.") from error
    with learned.LearnedStore() as steps, store.MemoryStore() as memories, steps.changing(), memories.changing():
        for record in records:
            if isinstance(record, Memory):
                memories.add(record)
            else:
                steps.add(record)
    return records


def _read(text: str) -> list[Record]:
    try:
        file = json.decode(text, type=_File)
    except (DecodeError, RecursionError) as error:
        raise InputError(f"it is not a file from `longtap memory export` ({error})") from error
    if file.longtap_memory > store.FORMAT_VERSION or file.longtap_learned > learned.FORMAT_VERSION:
        raise InputError("it was written by a newer longtap. Upgrade to import it")
    return [_record(number, raw) for number, raw in enumerate(file.entries, 1)]


def _record(number: int, raw: Raw) -> Record:
    try:
        record: Record = json.decode(raw, type=Record)
        _parse_steps(record)
    except (DecodeError, ProgramError) as error:
        raise InputError(f"entry {number} is not valid ({error})") from error
    if isinstance(record, Experience) and record.screen and not is_thumbnail(record.screen):
        raise InputError(f"the screen of entry {number} is damaged")
    return record


def _parse_steps(record: Record) -> None:
    """A line that does not parse would otherwise stop some later run in its middle."""
    match record:
        case learned.Skill(moves=moves):
            for move in moves:
                list(map(parse_step, move.readings))
        case learned.Plan(source=source):
            parse(source)
