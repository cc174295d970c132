from longtap.agent.briefing.history import History
from longtap.journal.events import Entry, Position, Saw


def test_the_episodic_window_lists_the_last_transitions_and_no_more():
    history = History(window=3)
    for frame in range(1, 12):
        action = f"tap {frame}" if frame != 10 else ""
        history.absorb(Entry(0, Position(), Saw(frame, "app", "", "page", action, "it worked", "x" * 290)))
    assert history.lines(summaries=False) == ["1-7: earlier actions", "8: tap 8", "9: tap 9", "11: tap 11"]
