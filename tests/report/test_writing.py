import re
import shutil
from pathlib import Path

import pytest

import longtap
from longtap.journal.log import Journal
from longtap.report import writing
from tests.support.shop import cli


async def test_the_command_writes_a_private_file_and_refuses_a_bad_place(run_on_shop, tmp_path):
    with pytest.raises(longtap.InputError, match="no runs yet"):
        longtap.write_report()
    result = await run_on_shop('answer "first"')
    await run_on_shop('answer "second"')
    out = tmp_path / "out"
    (out / "folder.html").mkdir(parents=True)
    (out / "my run.html").write_text("old")
    (out / "people.csv").write_text("name")

    assert cli("report", result.run, "--output", out / "my run.html").stdout == f"{out / 'my run.html'}\n"
    assert '"answer":"first"' in (out / "my run.html").read_text()
    assert (out / "my run.html").stat().st_mode & 0o777 == 0o600
    assert longtap.write_report(result.run) == Path(result.folder, "report.html")

    refused = cli("report", "--output", out / "people.csv")
    assert (refused.returncode, (out / "people.csv").read_text()) == (2, "name")
    assert "must end in .html" in refused.stderr
    for name, cause in [("folder.html", "Is a directory"), ("absent/run.html", "No such file")]:
        with pytest.raises(longtap.InputError, match=cause):
            longtap.write_report(output=out / name)
    assert sorted(path.name for path in out.iterdir()) == ["folder.html", "my run.html", "people.csv"]


async def test_screenshots_far_from_the_failure_go_first_and_text_stands_in(run_on_shop, stand_in, view, monkeypatch):
    result = await run_on_shop('open "/prices"\nopen "/new"\nsave it', stand_in('do:\ngive up "no"'))
    with Journal(Path(result.folder)) as journal:
        monkeypatch.setattr(writing, "MOST_IMAGE_BYTES", len(journal.frame(3).image))
        assert re.findall(r'<script id="(\w+\.jpg)"', longtap.write_report().read_text()) == [journal.image_name(3)]
    shutil.rmtree(Path(result.folder, "files"))
    assert "New customer" in await (await view()).inner_text("#screens .unshot")
