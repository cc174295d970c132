import csv
import errno
import os

import openpyxl
import pytest

from longtap.core.errors import InputError
from longtap.tables import check_output_path, read_data, write_records

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1+1", " =A1", "+1-555-0100", "＝1+1"]
HARMLESS = ["-5", "-1.5e-3", "+351", "+351 912 345 678", "+1 (555) 010-0100", "-", "a=b", "007"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".jsonl", ".XLSX"])
def test_records_come_back_as_written(tmp_path, suffix):
    records = [
        {"name": 'Zoë "Z", 你好', "code": "007", "note": "two\nlines\twith a tab"},
        {"name": "_x0041_ a\x1bb", "code": "-5", "note": "#N/A"},
        {"name": "Bob", "code": "12345678901234567890", "note": ""},
    ]
    write_records(tmp_path / f"out{suffix}", records)
    assert read_data(tmp_path / f"out{suffix}") == records
    assert [file.name for file in tmp_path.iterdir()] == [f"out{suffix}"]


def test_csv_defuses_formulas_and_nothing_else(tmp_path):
    write_records(tmp_path / "out.csv", [{"=head": text} for text in FORMULAS + HARMLESS])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [cell for [cell] in csv.reader(file)] == ["'=head", *(f"'{text}" for text in FORMULAS), *HARMLESS]


def test_xlsx_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    write_records(tmp_path / "out.xlsx", [*FORMULAS, 10**17 + 1, -5])
    cells = [(cell.value, cell.data_type) for [cell] in openpyxl.load_workbook(tmp_path / "out.xlsx").active]
    assert cells == [*((text, "s") for text in ["value", *FORMULAS, "100000000000000001"]), (-5, "n")]


def test_every_field_gets_a_column(tmp_path):
    write_records(tmp_path / "out.csv", [{"a": None, "b": [1, "x"]}, {"c": True}])
    assert (tmp_path / "out.csv").read_bytes() == b'a,b,c\r\n,"[1, ""x""]",\r\n,,true\r\n'


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(InputError, match="A2 is too long"):
        write_records(path, ["x" * 40_000])
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="no space left"):
        write_records(path, ["new"])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "cause"), [("out.pdf", "must end in"), ("gone/out.csv", "no folder"), ("folder.csv", "is a folder")]
)
def test_a_bad_path_is_refused_before_the_run(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=cause):
        check_output_path(tmp_path / name)
