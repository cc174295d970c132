"""The calling agent, or a page that steers it, gets no more than the user gave the server."""

import pytest

import longtap
from longtap.core.secrets import Secrets
from longtap.core.sites import Sites
from longtap.mcp.access import Access, Confined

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


async def test_a_secret_is_typed_on_its_site_alone_and_never_comes_back(serve, shop, site):
    shop.pages["/short"] = "<label>Code <input maxlength=5></label>"
    site.pages["/"] = "<label>Name <input></label>"
    async with serve(secrets=Secrets({"PASSWORD": "hunter2222"}), allow=(site.url,)) as call:
        program = 'open "/new"\ntype "{PASSWORD}" into "Name"\nread "Name" -> it\ntap "Save"\nanswer {it[:5]}'
        told = [await call("run", program=program), await call("look"), await call("recall", words="Customers")]
        assert (shop.saved[0]["name"], list(told[1]["secrets"])) == ("hunter2222", ["PASSWORD"])
        assert "{PASSWORD}" in told[1].text and list(told[0]["variables"]) == ["it"]
        assert "is a secret" in (await call("run", program="answer {PASSWORD[:5]}"))["error"]

        told += [await call("run", program='open "/short"\ntype "{PASSWORD}" into "Code"')]
        told += [await call("stop"), await call("look")] if told[-1]["status"] == "turn" else [await call("look")]
        assert "hunte" not in "".join(each.text for each in told)

        assert (await call("run", program=f'open "{site.url}"'))["status"] == "done"
        assert "was not given for" in (await call("run", program='type "{PASSWORD}" into "Name"')).text


def test_on_a_phone_a_secret_needs_its_place():
    with pytest.raises(longtap.InputError, match="PIN@PLACE"):
        Access(longtap.Sandbox(), Secrets({"PIN": "hunter2222"}))


async def test_no_program_data_turn_or_link_adds_a_site(serve, shop, site):
    shop.pages["/"] = f"<a href={site.url}>Offer</a>"
    attempts = [f'open "{site.url}"', 'open "{it}"', f'open "{site.url.removeprefix("http://")}"', 'tap "Offer"']
    async with serve() as call:
        for program in attempts:
            refused = await call("run", program=program, variables={"it": site.url})
            assert "not one of this run's sites" in refused.text
            # What the browser's own fence stopped ends the run, with no turn to mend it.
            if "turn" in refused:
                await call("reply", turn=refused["turn"], text=f"do:\n{program}")
                await call("stop")
    assert site.received == []


async def test_a_device_with_no_fence_is_kept_to_the_sites_too(site):
    with pytest.raises(longtap.StepError, match="not one of"):
        await Confined(None, Access(longtap.Sandbox()), Sites()).act(longtap.Action("open", text=site.url))


async def test_the_users_other_runs_are_out_of_reach(serve, jobs):
    other = await jobs.run('fail "private"')
    async with serve() as call:
        assert "through this server" in (await call("resume", run=other.run))["error"]
        assert "no runs yet" in (await call("recall", words="Customers"))["error"]
