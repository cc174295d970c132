import csv
import json

import openpyxl
import pytest

import longtap
from longtap.journal.events import Acted
from tests.support.jobs import CrashError, crash_at
from tests.support.shop import FORM, people

# Each item begins on the list, so one that fails on the form leaves the wrong page behind.
PROGRAM = """\
set count to {0}
for each person in people:
    append {person.name} to added
    tap "Add"
    type "{person.name}" into "Name"
    type "{person.city}" into "City"
    tap "Save"
    expect new "{person.name}"
    set count to {count + 1}
set summary to "{count} of {len(added)}"
answer {summary}
"""
ROWS = [people(1)[0], {"name": "=1+1", "city": "A town with a very long name"}, people(3)[2]]


def outcomes(result):
    return [item.outcome for item in result.items if item.index]


async def test_a_failed_item_is_set_aside_and_tried_again_alone(jobs, shop, tmp_path):
    shop.pages["/new"] = FORM.replace("name=city", "name=city maxlength=9")
    files = {"output": tmp_path / "added.json", "outcomes": tmp_path / "outcomes.csv"}
    partly = await jobs.run(PROGRAM, data={"people": ROWS}, keep_going=True, **files)
    assert (partly.status, partly.answer, shop.saved) == ("partly_done", "2 of 2", [ROWS[0], ROWS[2]])
    assert json.loads(files["output"].read_text()) == ["Customer 001", "Customer 003"]
    _, failed, _ = csv.DictReader(files["outcomes"].read_text().splitlines())
    assert (failed["item"], failed["name"], failed["outcome"]) == ("2", "'=1+1", "failed")
    assert '"A town wi"' in failed["reason"] and int(failed["frame"]) > 1
    assert (await jobs.resume()).actions == partly.actions

    del shop.pages["/new"]
    done = await jobs.resume(failed=True)
    assert (done.status, done.answer, shop.saved) == ("done", "3 of 3", [ROWS[0], ROWS[2], ROWS[1]])
    assert json.loads(files["output"].read_text()) == ["Customer 001", "Customer 003", "=1+1"]


async def test_a_dialog_that_a_failed_item_leaves_is_cleared_away(jobs, shop):
    shop.pages["/"] = "<button onclick='confirm(1) && fetch(`/gone`)'>a</button><button>b</button><input title=Note>"
    shop.pages["/"] += "<script>onbeforeunload = () => true</script>"
    program = 'for each name in {["a", "b"]}:\n    tap "{name}"\n    type "x" into "Note"'
    assert outcomes(await jobs.run(program, keep_going=True)) == ["failed", "done"]
    assert "/gone" not in shop.visits


async def test_failed_items_that_were_submitted_wait_for_a_person(jobs, shop):
    shop.on_save = lambda record: record != people(1)[0] and shop.saved.pop()
    assert outcomes(await jobs.run(PROGRAM, data={"people": people(3)}, keep_going=True)) == ["done", *["failed"] * 2]
    shop.on_save = lambda record: None
    for again in ({"failed": True}, {}):
        asked = await jobs.resume(**again)
        assert (asked.status, shop.saved) == ("paused", people(1))
        assert "Customer 002" in asked.reason and "Customer 003" in asked.reason
    asked = await jobs.resume(skip=True, items=[3])
    assert asked.status == "paused" and "Customer 003" not in asked.reason
    done = await jobs.resume(redo=True)
    assert (done.status, outcomes(done), shop.saved) == ("done", ["done", "done", "skipped"], people(2))


async def test_a_crash_during_another_try_repeats_nothing(jobs, shop):
    shop.pages["/new"] = FORM.replace("name=city", "name=city maxlength=9")
    await jobs.run(PROGRAM, data={"people": ROWS[1:]}, keep_going=True)
    del shop.pages["/new"]
    with pytest.raises(CrashError):
        await jobs.resume(failed=True, on_event=crash_at(Acted, when=lambda _: len(shop.saved) == 2))
    assert (await jobs.resume()).status == "paused"
    assert ((await jobs.resume(skip=True)).status, shop.saved) == ("done", ROWS[:0:-1])


async def test_what_was_gathered_is_written_after_a_failure(jobs, tmp_path):
    program = """for each name in {["Apple", "Bread", "Figs"]}:
    open "/price/{name}"
    read "Price" -> price
    append {{"name": "=" + name, "price": price}} to prices
answer {prices}"""
    assert (await jobs.run(program, output=tmp_path / "prices.xlsx")).status == "failed"
    sheet = openpyxl.load_workbook(tmp_path / "prices.xlsx").active
    assert list(sheet.values) == [("name", "price"), ("=Apple", "3"), ("=Bread", "5")]
    assert sheet["A2"].data_type == "s"


async def test_the_output_never_replaces_the_input(jobs, tmp_path):
    (table := tmp_path / "people.csv").write_text("name,city\nAna,Porto\n")
    with pytest.raises(longtap.InputError, match="already reads"):
        await jobs.run(PROGRAM, data={"people": table}, output=table)
