import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from longtap.core.errors import InputError
from longtap.tables import read_data

AS_SHOWN = [
    (7, "General", "7"),
    (0.1 + 0.2, "General", "0.3"),
    (351912345678.0, "General", "351912345678"),
    ("007", "General", "007"),
    (True, "General", "TRUE"),
    (7, "@", "7"),
    (7, "000", "007"),
    (12345678, "000\\-00\\-0000", "012-34-5678"),
    (351912345678, "\\+0", "+351912345678"),
    (5550100123, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(555) 010-0123"),
    (0.07, "0%", "7%"),
    (0.125, "0.0%", "12.5%"),
    (2.675, "0.00", "2.68"),
    (-1234.5, "#,##0.00", "-1,234.50"),
    (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$(5.00)"),
    (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
    (1_250_000, '0.0,,"M"', "1.3M"),
    (12345, "0.00E+00", "1.23E+04"),
    (1.5, "# ?/?", "1 1/2"),
    (date(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
    (date(2024, 3, 5), "dd/mm/yyyy", "05/03/2024"),
    (date(2024, 3, 5), "[$-409]ddd, mmmm d, yyyy;@", "Tue, March 5, 2024"),
    (date(2024, 3, 5), 'yyyy"年"m"月"d"日"', "2024年3月5日"),
    (datetime(2024, 3, 5, 14, 7, 9), "yyyy-mm-dd h:mm:ss", "2024-03-05 14:07:09"),
    (time(0, 30), "h:mm AM/PM", "12:30 AM"),
    (timedelta(hours=36, minutes=5), "[h]:mm", "36:05"),
]
TABLE = [["Name", "City"], ["Ann", "Oslo"], ["Bob"]]
PEOPLE = [{"name": "Ann", "city": "Oslo"}, {"name": "Bob", "city": ""}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def save(path, active=0, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.active = active
    book.save(path)
    return path


def edit_sheet(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in parts.items():
            archive.writestr(name, change(data) if name.endswith("sheet1.xml") else data)
    return path


@pytest.mark.parametrize("epoch", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_cells_read_as_shown(path, epoch):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active["A1"] = "Cell"
    for row, (value, code, _) in enumerate(AS_SHOWN, 2):
        book.active.cell(row, 1, value).number_format = code
    book.save(path)
    assert [record["cell"] for record in read_data(path)] == [text for _, _, text in AS_SHOWN]


def test_a_table_under_a_title_and_away_from_the_corner(path):
    assert read_data(save(path, Data=[["Staff"], [], *([None, *row] for row in TABLE)])) == PEOPLE


def test_a_sheet_that_understates_its_size_loses_no_row(path):
    assert read_data(edit_sheet(save(path, Data=TABLE), lambda xml: xml.replace(b"A1:B3", b"A1:A1"))) == PEOPLE


def test_the_sheet_is_chosen_only_when_it_is_clear(path):
    other = [["Name", "Pet"], ["Cy", "cat"]]
    assert read_data(save(path, Notes=[["Hello"], ["See the next sheet"]], Data=TABLE)) == PEOPLE
    assert read_data(save(path, Data=TABLE, Pets=other)) == PEOPLE
    with pytest.raises(InputError, match='any of the sheets "Pets", "Data"'):
        read_data(save(path, active=1, Pets=other, Data=TABLE))
    assert read_data(f"{path}#data") == PEOPLE
    with pytest.raises(InputError, match='no sheet "May", only "Pets", "Data"'):
        read_data(f"{path}#May")


def test_a_formula_gives_its_stored_result_and_is_refused_without_one(path):
    save(path, Data=[["Name", "Sum"], ["Ann", "=1+1"]])
    with pytest.raises(InputError, match="cell B2 has a formula with no stored result"):
        read_data(path)
    edit_sheet(path, lambda xml: xml.replace(b"</f><v />", b"</f><v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert read_data(path) == [{"name": "Ann", "sum": "2"}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda xml: xml + b" " * 100_000_000, "100,000,000 bytes when unpacked"),
        (lambda xml: xml.replace(b"</row>", b"</row>" + b"<row><c><v>1</v></c></row>" * 40_000), "100,000 rows"),
        (lambda xml: xml.replace(b'<row r="3"', b'<row r="999999999"'), "counting empty ones"),
        (lambda xml: xml[:-40], "damaged"),
    ],
)
def test_a_swollen_or_damaged_workbook_is_refused(path, change, cause):
    with pytest.raises(InputError, match=cause):
        read_data(edit_sheet(save(path, Data=TABLE), change))
