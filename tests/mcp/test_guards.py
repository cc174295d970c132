"""The calling agent, or a page that steers it, gets no more than the user gave the server."""

import pytest

import longtap
from longtap.core.secrets import Secrets
from longtap.mcp.access import Access

UPLOAD = (
    "<label>File <input type=file onchange='this.files[0].text().then(text => document.body.append(text))'></label>"
)


@pytest.fixture
def shared(tmp_path):
    folder = tmp_path / "shared"
    folder.mkdir()
    (folder / "rows.csv").write_text("Code\n007\n")
    (folder / ".env").write_text("private")
    (tmp_path / "outside.csv").write_text("Code\nprivate\n")
    (folder / "link.csv").symlink_to(tmp_path / "outside.csv")
    return folder


@pytest.mark.parametrize("name", ["../outside.csv", "{outside}", "link.csv", ".env", "rows\0.csv"])
def test_only_the_visible_files_of_the_folder_may_be_used(shared, name):
    with pytest.raises(longtap.InputError, match=r"may (not )?be used"):
        Access(longtap.Sandbox(), folder=shared).file(name.format(outside=shared.parent / "outside.csv"))


async def test_without_a_folder_no_file_may_be_used(serve, shared):
    async with serve() as call:
        refused = await call("run", program="answer {rows}", data={"rows": str(shared / "rows.csv")})
    assert "--files" in refused["error"]


async def test_tables_and_uploads_come_from_the_folder(serve, shop, shared):
    shop.pages["/"], outside = UPLOAD, shared.parent / "outside.csv"
    async with serve(folder=shared) as call:
        assert (await call("run", program="answer {rows[0].code}", data={"rows": "rows.csv"}))["answer"] == "007"
        for program, variables in (
            (f'upload "{outside}" to "File"', {}),
            ('upload "{it}" to "File"', {"it": str(outside)}),
        ):
            refused = await call("run", program=program, variables=variables)
            assert refused["status"] == "turn"
            retried = await call("reply", turn=refused["turn"], text=f'do:\nupload "{outside}" to "File"')
            assert "private" not in retried.text + (await call("stop")).text
        assert (await call("run", program='upload "rows.csv" to "File"\nexpect "007"'))["status"] == "done"


async def test_a_secret_is_typed_and_never_comes_back(serve, shop):
    async with serve(secrets=Secrets({"PASSWORD": "hunter2222"})) as call:
        typed = await call("run", program='open "/new"\ntype "{PASSWORD}" into "Name"\ntap "Save"\nread screen -> page')
        looked = await call("look")
        recalled = await call("recall", words="Customers")
        cut = await call("run", program="answer {PASSWORD[:5]}")
    assert (shop.saved[0]["name"], looked["secrets"]) == ("hunter2222", ["PASSWORD"])
    assert "{PASSWORD}" in typed["variables"]["page"] and "is a secret" in cut["error"]
    assert "hunte" not in typed.text + looked.text + recalled.text + cut.text


async def test_the_users_other_runs_are_out_of_reach(serve, run_steps):
    other = run_steps('fail "private"')
    async with serve() as call:
        assert "through this server" in (await call("resume", run=other.run))["error"]
        assert "no runs yet" in (await call("recall", words="Customers"))["error"]
