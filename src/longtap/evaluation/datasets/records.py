"""Streams the records of a data file: a JSON array, JSON Lines, Parquet or TFRecord, gzipped or not."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import ijson

from longtap.core.errors import InputError, MissingExtraError

# These are most of a Mind2Web file, and no reader uses them.
_UNUSED_COLUMNS = frozenset({"raw_html", "cleaned_html", "neg_candidates"})


def read_records(path: Path) -> Iterator[Any]:
    with opened(path) as file:
        head = file.peek(12)[:12]
        if head.startswith(b"PAR1"):
            yield from _parquet_rows(path)
        elif head[4:8] == bytes(4):
            # A TFRecord starts with a length in eight bytes, which no text does.
            from longtap.evaluation.datasets.tfrecord import read_examples

            yield from read_examples(file)
        elif head:
            yield from json_values(file)


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield cast(BufferedReader, gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
    except ijson.JSONError as error:
        cause, _, place = str(error).partition("\n")
        near = " ".join(place.partition("\n")[0].split())
        raise InputError(f"{path} is not valid JSON: {cause}{near and f' Near: {near}'}") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not valid JSON: it is not Unicode text. Save it as UTF-8.") from error
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def encoding_of(file: BufferedReader) -> str:
    return json.detect_encoding(file.peek(4)[:4])


def is_array(file: BufferedReader) -> bool:
    return file.peek(256)[:256].decode(encoding_of(file), errors="ignore").lstrip().startswith("[")


def json_values(file: BufferedReader) -> Iterator[Any]:
    prefix, text = "item" if is_array(file) else "", TextIOWrapper(file, encoding_of(file))
    utf8 = SimpleNamespace(read=lambda size: text.read(size).encode())
    return cast(Iterator[Any], ijson.items(utf8, prefix, multiple_values=True, use_float=True))


def _parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    try:
        from pyarrow import parquet
    except ImportError:
        raise MissingExtraError("Reading Parquet", "eval") from None
    with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as table:
        columns = [name for name in table.schema_arrow.names if name not in _UNUSED_COLUMNS]
        for batch in table.iter_batches(8, columns=columns):
            yield from batch.to_pylist()
