import io
import json
import zlib
from html import escape
from pathlib import Path
from sqlite3 import connect
from urllib.parse import quote_plus

import pytest
from PIL import Image

import longtap
from longtap.journal.log import Journal
from tests.support.shop import FORM, cli, people

PASSWORD = 'Tr0ub4dor "&3/é'
ECHO = """<form action=/echo><label>Password <input name=pw type=password></label><button>Go</button></form>"""
ECHOED = (
    "<p id=p style='font-size:40px'></p>"
    "<script>document.title = p.innerText = 'You said ' + new URLSearchParams(location.search).get('pw')</script>"
)


def stored_bytes(home):
    found = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    for journal in home.rglob("journal.db"):
        found += [zlib.decompress(row[0]) for row in connect(journal).execute("SELECT screen FROM screens")]
    return b"".join(found)


def test_a_secret_that_a_page_echoes_is_in_nothing_sent_or_stored(shop, stand_in, run_steps, home):
    shop.pages |= {"/": ECHO, "/echo": ECHOED}
    model = stand_in(
        'do:\ntype "{PW[0:9]}" into "Password"',
        'do:\ntype "{PW}" into "Password"\ntap "Go"\nread screen -> page\ntap "Nothing {PW}"',
        'do:\ntap "{page[0:17]}"',
        "do:\ndone",
    )
    result = run_steps("log in with {PW}\nread screen -> page\nanswer {page}", model, secrets={"PW": PASSWORD})
    assert (result.status, result.answer) == ("done", "You said {PW}")
    assert shop.visits[-1] == f"/echo?pw={quote_plus(PASSWORD)}"
    assert "You said {PW}" in model.requests[-1].text
    assert not [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077]
    assert cli("report", "--output", home / "report.html").returncode == 0
    assert cli("data", "runs", "--output", home / "samples").returncode == 0
    assert any(b"{PW}" in path.read_bytes() for path in (home / "samples").rglob("*.jsonl"))
    everything = stored_bytes(home) + json.dumps([request.body for request in model.requests]).encode()
    assert b"ub4dor" not in everything + repr(result).encode()
    with Journal(Path(result.folder)) as journal:
        frame = journal.frame(journal.frame_count)
    box = frame.elements[0].box
    inside = (
        Image.open(io.BytesIO(frame.image))
        .convert("L")
        .crop((box.left + 8, box.top + 8, box.right - 8, box.bottom - 8))
    )
    assert inside.getextrema()[1] < 40


def test_a_secret_that_is_a_common_word_works_and_resumes(shop):
    shop.pages["/new"] = FORM
    program = """for each person in people:
    open "/new"
    type "{WORD} {person.name}" into "Name"
    tap button "Save"
    expect new "button {person.name}"
"""
    secrets, limit = {"WORD": "button"}, longtap.Settings(longtap.Limits(actions=1))
    given = {"device": shop.url, "data": {"people": people(2)}, "secrets": secrets, "settings": limit}
    assert longtap.run(longtap.parse(program), **given).status == "paused"
    assert longtap.resume(secrets=secrets, settings=longtap.Settings()).status == "done"
    assert [row["name"] for row in shop.saved] == ["button Customer 001", "button Customer 002"]


@pytest.mark.parametrize(
    "cover", ["cover.hidden = false", "alert('Done')"], ids=["a see-through overlay", "a native dialog"]
)
async def test_a_secret_is_blanked_behind_what_covers_it(jobs, shop, cover):
    shop.pages["/"] = f"""<body style="margin: 0"><p style="margin: 0; font-size: 40px">{escape(PASSWORD)}</p>
        <button onclick="{cover}">Go</button>
        <div id=cover hidden style="position: fixed; inset: 0; background: #0009" onclick="hidden = true">"""
    result = await jobs.run('tap "Go"', secrets={"PW": PASSWORD})
    with Journal(Path(result.folder)) as journal:
        frame = journal.frame(journal.frame_count)
    assert "{PW}" not in [element.label for element in frame.elements]
    assert Image.open(io.BytesIO(frame.image)).convert("L").crop((8, 8, 200, 36)).getextrema()[1] < 40


async def test_a_field_that_cuts_a_secret_short_gives_none_of_it_away(jobs, shop, home):
    shop.pages["/"] = "<label>Key <input maxlength=9></label>"
    result = await jobs.run('type "{PW}" into "Key"', secrets={"PW": PASSWORD})
    assert result.status == "failed" and b"ub4dor" not in stored_bytes(home) + repr(result).encode()


async def test_a_secret_that_is_part_of_an_address_or_of_longtaps_own_words_resumes(jobs, shop):
    shop.pages["/secret/"] = "<label>Password <input></label>"
    secrets, program = {"PASSWORD": "password", "USER": "secret"}, 'ask "Ready?"\ntype "{USER}" into "Password"'
    assert (await jobs.run(program, at="/secret/", secrets=secrets)).status == "paused"
    assert (await jobs.resume(secrets=secrets, answer="")).status == "done"
