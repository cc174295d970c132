"""The same task in words reuses its program, and `export` writes the learned steps out."""

import json

import pytest

import longtap
from tests.skills.support import ADD, retyping
from tests.support.shop import cli, people

TASK = "Add everyone in people as a customer"
PLAN = f'```\n{ADD}    expect "{{person.name}}"\n```'


def test_the_same_task_with_new_data_needs_no_model_and_exports_as_exact_steps(shop, stand_in, tmp_path):
    everyone = people(6)
    longtap.run(TASK, device=shop.url, data={"people": everyone[:2]}, **stand_in(PLAN, retyping).options)
    again = longtap.run(TASK, device=shop.url, data={"people": everyone[2:4]})
    assert (again.status, again.model_calls) == ("done", 0)

    (program := tmp_path / "add.steps").write_text(cli("export").stdout)
    (table := tmp_path / "people.json").write_text(json.dumps(everyone[4:]))
    elsewhere = {"LONGTAP_HOME": str(tmp_path / "another home")}
    assert cli("run", program, "--web", shop.url, "--data", f"people={table}", env=elsewhere).returncode == 0
    assert shop.saved == everyone
    with pytest.raises(longtap.InputError, match="needs a model"):
        longtap.run(TASK, device=shop.url, data={"people": [{"surname": "Lee"}]})


@pytest.mark.parametrize("plan", ['answer "Cheese"', 'tap "Cheese"\nread "Price" -> price\nanswer {price}'])
def test_a_plan_that_copied_from_the_first_screen_is_not_reused(shop, stand_in, plan):
    task, prices = "What costs the most?", shop.url + "/prices"
    assert longtap.run(task, device=prices, **stand_in(f"```\n{plan}\n```").options).status == "done"
    with pytest.raises(longtap.InputError, match="needs a model"):
        longtap.run(task, device=prices)
