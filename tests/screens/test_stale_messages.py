from longtap.core.novelty import fresh
from longtap.devices.android.hierarchy import read_hierarchy
from tests.screens.dumps import SIZE, button, dump, text, window


def test_a_message_that_another_view_has_only_displaced_is_not_new():
    delete, message = button("Delete", 10, 100), text("Expense deleted", 10, 700)
    before = read_hierarchy(dump(window(delete, message)), SIZE)
    now = read_hierarchy(dump(window(delete, text("No connection", 10, 300), message)), SIZE)
    assert not fresh([before], now, "Expense deleted", None, ["expense deleted"])
    assert fresh([before], now, "No connection", None)
