import pytest
from typer.testing import CliRunner

import longtap
from longtap.cli import app
from longtap.journal.home import find_run, holding_run


def runs(*flags):
    CliRunner().invoke(app, ["runs", *flags], catch_exceptions=False)
    return [info.status for info in longtap.runs()]


async def test_pruning_keeps_what_is_recent_or_unfinished_and_deleting_does_not(jobs, home):
    await jobs.run("answer {1}")
    failed = await jobs.run('fail "not yet"')
    assert (runs("--prune", "1"), runs("--prune", "0")) == (["failed", "done"], ["failed"])
    with holding_run(find_run(None)), pytest.raises(longtap.InputError, match="Another process"):
        runs("--delete", failed.run)
    assert (runs("--delete", failed.run), list((home / "runs").iterdir())) == ([], [])
