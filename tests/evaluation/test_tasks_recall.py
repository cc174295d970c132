"""Whether each kind of fact gets back into the prompt, with a scripted stand-in as the model."""

import pytest

from longtap.evaluation.tasks import SUITES, TASKS
from tests.support.recalling import run_recall

pytestmark = pytest.mark.usefixtures("no_launch")


@pytest.mark.parametrize("task", SUITES["recall"], ids=lambda task: task.name)
async def test_the_default_history_reaches_the_fact(task, tmp_path):
    outcome = await run_recall(task.trial(size=5), "full", tmp_path)
    assert outcome.reached


async def test_without_screenshots_a_picture_is_out_of_reach(tmp_path):
    assert not (await run_recall(TASKS["RecallPicture"].trial(size=5), "text", tmp_path)).reached
