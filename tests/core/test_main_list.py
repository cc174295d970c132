from longtap.core.command import Label
from longtap.core.layout import layout_of
from longtap.core.main_list import main_list
from tests.core.sketch import box, cell, header_cell, row, sketch, table


def test_a_header_names_its_own_table_and_not_the_pager_within_it():
    pager = row(header_cell(table(row(header_cell("1..1 out of 1"))), span=2))
    screen = sketch(table(box(row(header_cell("ID"), header_cell("Title")), row(cell("1"), cell("Crash")), pager)))
    assert main_list(layout_of(screen), Label("Title"), table=True) == [0]
