from tests.support.real_apps import ITEMS

# There are no angle brackets, which the vanillajs flavour would take for markup.
TODOS = {
    "Buy milk powder": "keep",
    "Buy milk": "delete",
    "Call Ann": "finish",
    "Call Anna": "keep",
    'Say "hi" & wave': "rename",
} | {f"Task {number}": ("keep", "delete", "finish", "rename")[number % 4] for number in range(ITEMS - 5)}


def test_adds_finishes_renames_deletes_and_reads_todos(todomvc, run_job):
    result = run_job("todomvc.steps", todomvc, todos=[{"title": title, "then": then} for title, then in TODOS.items()])

    wanted = [
        {"title": f"{title} today" if then == "rename" else title, "completed": then == "finish"}
        for title, then in TODOS.items()
        if then != "delete"
    ]
    assert todomvc.todos() == wanted
    assert result["answer"] == [todo["title"] for todo in wanted]
