"""Tables in and out: the files of `--data` and `--output`."""

from longtap.tables.reading import decode_text, read_data
from longtap.tables.writing import check_output_path, write_records

__all__ = ["check_output_path", "decode_text", "read_data", "write_records"]
