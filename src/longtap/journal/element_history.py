"""The values that one field or label has had."""

from msgspec import Struct, structs

from longtap.core.command import Target
from longtap.core.labelled import readings
from longtap.core.listing import page_name
from longtap.core.values import Value
from longtap.journal.log import Journal

MOST_SPANS = 150


class Held(Struct, frozen=True):
    value: Value
    frame: int
    last_frame: int
    page: str
    latest: bool = False
    """The last value seen on its page. It may have changed since."""


def element_history(journal: Journal, target: Target[str]) -> list[Held]:
    """Oldest first. In a long run, only the latest `MOST_SPANS` showings are covered."""
    assert target.label is not None
    history: list[Held] = []
    last_seen: dict[str, dict[str, int]] = {}
    for frame in journal.frames_saying((target.near or target.label).text, MOST_SPANS):
        screen = journal.frame(frame, with_image=False)
        page, values = page_name(screen), {repr(value): value for value in readings(screen, target).values()}
        if not values:
            continue
        earlier = last_seen.get(page, {})
        last_seen[page] = {}
        for key, value in values.items():
            if key in earlier:
                history[earlier[key]] = structs.replace(history[earlier[key]], last_frame=frame)
            else:
                history.append(Held(value, frame, frame, page))
            last_seen[page][key] = earlier.get(key, len(history) - 1)
    latest = {index for indexes in last_seen.values() for index in indexes.values()}
    return [structs.replace(held, latest=index in latest) for index, held in enumerate(history)]
