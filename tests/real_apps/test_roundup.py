from tests.support.real_apps import ITEMS

TITLES = ["Crash on save", 'Say "hi" & <wave>', *(f"Printer {number}" for number in range(1, ITEMS - 1))]
LOOK_ALIKES = ["Crash on save as", "No crash on save", "Printer", "Printer 1 (old)", "Printer 100"]


def test_files_issues(roundup, run_job):
    issues = [
        {"title": title, "priority": ("urgent", "bug", "wish")[number % 3], "note": f"Seen {number} times.\nStill là."}
        for number, title in enumerate(TITLES)
    ]

    run_job("roundup-add.steps", roundup, issues=issues)

    # A browser sends a form's line breaks as CRLF.
    notes = [issue.pop("note").replace("\n", "\r\n") for issue in issues]
    assert roundup.issues() == [
        {**issue, "status": "unread", "notes": [note]} for issue, note in zip(issues, notes, strict=True)
    ]


def test_resolves_the_chosen_issues_and_reads_the_rest(roundup, run_job):
    roundup.seed({"title": title} for title in LOOK_ALIKES + TITLES)

    result = run_job("roundup-resolve.steps", roundup, fixed=[{"title": title} for title in TITLES])

    statuses = {issue["title"]: issue["status"] for issue in roundup.issues()}
    assert statuses == dict.fromkeys(LOOK_ALIKES, "unread") | dict.fromkeys(TITLES, "resolved")
    assert sorted(result["answer"]) == sorted(LOOK_ALIKES)
