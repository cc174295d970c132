"""Tables in and out: the files of `--data` and `--output`."""

from longtap.tables.reading import read_data
from longtap.tables.writing import check_output_path, write_records

__all__ = ["check_output_path", "read_data", "write_records"]
