"""Few notes each, since the app animates every step for 0.4 s."""


def test_adds_notes(tiddlywiki, run_job):
    texts = {f"Note {number}": f"Water plant {number}, s'il vous plaît" for number in range(1, 4)}

    run_job("tiddlywiki-add.steps", tiddlywiki, notes=[{"title": title, "text": text} for title, text in texts.items()])

    assert tiddlywiki.tiddlers() == texts


def test_rewrites_and_deletes_the_chosen_notes_only(tiddlywiki, run_job):
    before = {f"Note {number}": "Old" for number in [1, 2, 3, 10, "1 copy"]}
    tiddlywiki.seed({"title": title, "text": text, "modified": "20240101"} for title, text in before.items())
    # A note with no new text is to be deleted.
    changes = {f"Note {number}": "" if number % 2 else f"New text {number}" for number in range(1, 4)}

    run_job("tiddlywiki-tidy.steps", tiddlywiki, notes=[{"title": key, "text": text} for key, text in changes.items()])

    assert tiddlywiki.tiddlers() == {title: text for title, text in (before | changes).items() if text}
