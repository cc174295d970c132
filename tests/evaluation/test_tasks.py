"""Each task's checker, on stored state alone, and its oracle through the GUI at a small size."""

import pytest
from msgspec import structs

import longtap
from longtap.evaluation.online.attempt import Conditions
from longtap.evaluation.online.trying import Order, Player, try_task
from longtap.evaluation.tasks import SUITES, TASKS
from longtap.sandbox.comparing import STORES

EACH_TASK = pytest.mark.parametrize("task", TASKS.values(), ids=list(TASKS))
# Tasks that differ in size alone share their set-up and their oracle.
DISTINCT = {task.trial().oracle: task for task in SUITES["aw-extend"]}.values()


def changes(trial):
    """Each record that the task adds, deletes or edits, as (store, before, after)."""
    for store in STORES:
        before, after = ({r.id: r for r in getattr(state, store)} for state in (trial.start, trial.wanted))
        for key in before | after:
            if before.get(key) != after.get(key):
                yield store, before.get(key), after.get(key)


def swapped(state, store, out=None, put=None):
    changed = state.copy()
    setattr(changed, store, [record for record in (*getattr(state, store), put) if record and record != out])
    return changed


def test_the_suites_have_their_tasks_at_their_sizes():
    assert (len(SUITES["aw-extend"]), len(SUITES["recall"]), len(TASKS)) == (19, 7, 30)
    for name, task in TASKS.items():
        if "Long" in name and "Merge" not in name:
            assert len(list(changes(task.trial()))) == (20 if "SuperLong" in name else 10)


@EACH_TASK
def test_the_seed_decides_the_trial(task):
    assert task.trial(1) == task.trial(1)
    assert task.trial(1).start != task.trial(2).start


@EACH_TASK
@pytest.mark.parametrize("seed", range(2))
def test_only_exactly_the_job_passes(task, seed):
    trial = task.trial(seed, task.sizes[-1] if seed else None)
    done = trial.wanted
    assert trial.check(done, trial.answer) == []
    assert trial.check(trial.start, trial.answer)
    for store, before, after in changes(trial):
        one_too_few = swapped(done, store, out=after, put=before)
        assert trial.check(one_too_few, trial.answer)
        if before is None:
            one_too_many = swapped(done, store, put=structs.replace(after, id=done.last_id + 1))
        else:
            one_too_many = swapped(done, store, out=getattr(done, store)[0])
        assert trial.check(one_too_many, trial.answer)


@pytest.mark.parametrize("store", STORES)
def test_a_collateral_change_in_any_app_fails(store):
    trial = TASKS["ExpenseAddMultipleLong"].trial()
    bystander = getattr(trial.wanted, store)[0]
    edited = structs.replace(bystander, **{bystander.__struct_fields__[1]: "555"})
    added_again = structs.replace(bystander, id=10_000)
    for put, fault in ((None, "was deleted"), (edited, "was changed"), (added_again, "was deleted")):
        assert trial.check(swapped(trial.wanted, store, out=bystander, put=put))[0].endswith(fault)


def test_a_phone_number_may_be_spaced_in_any_way():
    trial = TASKS["ContactsAddContactAndSms"].trial()
    new = trial.wanted.contacts[-1]
    tight = structs.replace(new, id=10_000, phone=new.phone.replace(" ", ""))
    assert trial.check(swapped(trial.wanted, "contacts", out=new, put=tight)) == []


@pytest.mark.parametrize("task", SUITES["recall"], ids=lambda task: task.name)
def test_a_recall_task_needs_its_fact_alone_and_gives_it_away_nowhere(task):
    trial = task.trial()
    assert trial.check(trial.wanted, f"It was {trial.answer}.") == []
    for answer in (None, f"{trial.answer}0", *(f"{trial.answer} or {wrong}" for wrong in trial.wrong_answers)):
        assert trial.check(trial.wanted, answer)
    still_stored = [getattr(trial.wanted, store) for store in STORES]
    assert trial.answer not in f"{trial.goal}{trial.data}{still_stored}"


def test_a_size_that_a_task_does_not_take_is_refused():
    with pytest.raises(longtap.InputError, match="from 5 to 100"):
        TASKS["RecallPicture"].trial(size=101)


@pytest.mark.parametrize("task", [*DISTINCT, *SUITES["recall"]], ids=lambda task: task.name)
async def test_the_oracle_passes_through_the_gui(task, tmp_path, no_launch):
    trial = task.trial(0, {"MarkorTodoList": 5}.get(task.name, max(2, task.sizes[0])))
    result = await longtap.arun(longtap.parse(trial.oracle), device=trial.device(tmp_path), variables=trial.data)
    assert (result.reason, trial.check_run(result)) == ("", [])


def test_an_oracle_weathers_every_fault_with_no_model(tmp_path):
    conditions = Conditions(7, 3, "crashes=0.5,popups=0.1,labels,layout,reorder", folder=tmp_path)
    settings = longtap.Settings(patience=0.3)
    outcome = try_task(
        Order("sandbox", "ExpenseDeleteMultipleLong2", "base", conditions, Player(oracle=True), settings)
    )
    struck = {each.kind for each in longtap.Sandbox.stored_state(outcome.folder).incidents}
    assert (outcome.status, outcome.faults) == ("done", ()) and struck >= {"crash before save", "crash after save"}
