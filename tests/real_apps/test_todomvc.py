# There are no angle brackets, which the vanillajs flavour would take for markup.
FEW = {
    "Buy milk powder": "keep",
    "Buy milk": "delete",
    "Call Ann": "finish",
    "Call Anna": "keep",
    'Say "hi" & wave': "rename",
}
TWENTY = FEW | {f"Task {number}": ("keep", "delete", "finish", "rename", "keep")[number % 5] for number in range(1, 16)}


def test_adds_finishes_renames_deletes_and_reads_todos(todomvc, run_job):
    todos = TWENTY if todomvc.flavour == "react" else FEW

    result = run_job("todomvc.steps", todomvc, todos=[{"title": title, "then": then} for title, then in todos.items()])

    wanted = [
        {"title": f"{title} today" if then == "rename" else title, "completed": then == "finish"}
        for title, then in todos.items()
        if then != "delete"
    ]
    assert todomvc.todos() == wanted
    assert result["answer"] == [todo["title"] for todo in wanted]
