"""AW-Extend's iterative tasks. "Long" has 10 items and "SuperLong" 20."""

from datetime import date, timedelta
from functools import partial
from random import Random

from msgspec.structs import replace

from longtap.evaluation.tasks.material import remove, rows_of, table_of, take_out, with_look_alikes
from longtap.evaluation.tasks.task import Task, Trial, oracle
from longtap.sandbox import PhoneState
from longtap.sandbox.app import TODAY
from longtap.sandbox.apps.calendar import fill_day
from longtap.sandbox.apps.notes import Note, write_lines

_LINES_OF_A_LONG_NOTE = 12


def _delete_events(start: PhoneState, random: Random, size: int) -> Trial:
    day = TODAY + timedelta(random.randint(-20, 45))
    wanted = _without_day(start, random, size, day)
    goal = f"In Calendar, delete all the events on {day}."
    return Trial(goal, start, wanted, oracle("delete_events"), {"day": str(day)})


def _delete_events_on_weekday(start: PhoneState, random: Random, size: int) -> Trial:
    # Still to come in this week, so that "this Friday" has one meaning.
    day = TODAY + timedelta(random.randint(1, 6 - TODAY.weekday()))
    wanted = _without_day(start, random, size, day)
    goal = f"In Calendar, delete all events scheduled for this {day:%A}."
    return Trial(goal, start, wanted, oracle("find_weekday", "delete_events"), {"day_of_week": f"{day:%A}"})


def _without_day(start: PhoneState, random: Random, size: int, day: date) -> PhoneState:
    """Fills the day, and copies its events to the days that could be taken for it."""
    start.events = [event for event in start.events if event.date != str(day)]
    fill_day(start, random, day, size)
    doomed = start.events[-size:]
    for event in doomed:
        other = day + timedelta(random.choice((-7, -1, 1, 7)))
        start.events.append(replace(event, id=start.new_id(), date=str(other)))
    wanted = start.copy()
    remove(wanted.events, doomed)
    return wanted


def _add_expenses(start: PhoneState, random: Random, size: int) -> Trial:
    columns = ("name", "amount", "category", "note")
    new = [replace(expense, date=str(TODAY)) for expense in take_out(start.expenses, random, size)]
    wanted = start.copy()
    wanted.expenses += new
    goal = f"Add the following expenses in Expenses, dated today:{table_of(new, *columns)}"
    return Trial(goal, start, wanted, oracle("add_expenses"), {"expenses": rows_of(new, *columns)})


def _delete_expenses(start: PhoneState, random: Random, size: int, *, namesakes: bool) -> Trial:
    """With `namesakes`, each has a twin that differs in its amount alone."""
    doomed = with_look_alikes(start.expenses, random, size)
    twins = [
        replace(expense, id=start.new_id(), amount=f"{float(expense.amount) + random.choice((-1, 0.1, 1, 10)):.2f}")
        for expense in (doomed if namesakes else ())
    ]
    start.expenses += twins
    if namesakes:
        doomed = [random.choice(pair) for pair in zip(doomed, twins, strict=True)]
    wanted = start.copy()
    remove(wanted.expenses, doomed)
    goal = f"Delete the following expenses from Expenses:{table_of(doomed, 'name', 'amount')}"
    return Trial(goal, start, wanted, oracle("delete_expenses"), {"expenses": rows_of(doomed, "name", "amount")})


def _add_recipes(start: PhoneState, random: Random, size: int) -> Trial:
    columns = ("title", "description", "servings", "time", "ingredients", "directions")
    wanted = start.copy()
    new = take_out(start.recipes, random, size)
    goal = f"Add the following recipes in Recipes:{table_of(new, *columns)}"
    return Trial(goal, start, wanted, oracle("add_recipes"), {"recipes": rows_of(new, *columns)})


def _delete_recipes(start: PhoneState, random: Random, size: int) -> Trial:
    wanted = start.copy()
    titles = [recipe.title for recipe in take_out(wanted.recipes, random, size)]
    goal = f"Delete the following recipes from Recipes: {'; '.join(titles)}."
    return Trial(goal, start, wanted, oracle("delete_recipes"), {"titles": list(titles)})


def _merge_notes(start: PhoneState, random: Random, size: int) -> Trial:
    short = with_look_alikes(start.notes, random, size)
    parts = [replace(note, text=write_lines(random, _LINES_OF_A_LONG_NOTE)) for note in short]
    remove(start.notes, short)
    start.notes += parts
    wanted = start.copy()
    title = f"merged_{random.randrange(100, 1000)}.md"
    wanted.notes.append(Note(wanted.new_id(), title, "\n\n".join(note.text for note in parts)))
    goal = (
        f"In Notes, merge the contents of {', '.join(note.title for note in parts)}, in that order, into a new note "
        f"named {title}. Leave one empty line between each."
    )
    return Trial(goal, start, wanted, oracle("merge_notes"), {"names": [n.title for n in parts], "new_name": title})


TASKS = (
    Task("SimpleCalendarDeleteEventsLong", _delete_events, 10),
    Task("SimpleCalendarDeleteEventsSuperLong", _delete_events, 20),
    Task("SimpleCalendarDeleteEventsOnRelativeDayLong", _delete_events_on_weekday, 10),
    Task("SimpleCalendarDeleteEventsOnRelativeDaySuperLong", _delete_events_on_weekday, 20),
    Task("ExpenseAddMultipleLong", _add_expenses, 10),
    Task("ExpenseAddMultipleSuperLong", _add_expenses, 20),
    Task("ExpenseDeleteMultipleSuperLong", partial(_delete_expenses, namesakes=False), 20),
    Task("ExpenseDeleteMultipleLong2", partial(_delete_expenses, namesakes=True), 10),
    Task("ExpenseDeleteMultipleSuperLong2", partial(_delete_expenses, namesakes=True), 20),
    Task("RecipeAddMultipleRecipesLong", _add_recipes, 10),
    Task("RecipeAddMultipleRecipesSuperLong", _add_recipes, 20),
    Task("RecipeDeleteMultipleRecipesLong", _delete_recipes, 10),
    Task("RecipeDeleteMultipleRecipesSuperLong", _delete_recipes, 20),
    Task("MarkorMergeNotesLong", _merge_notes, 3),
)
