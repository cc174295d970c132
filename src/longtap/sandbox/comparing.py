"""How a phone's stored state differs from what a job should have left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from longtap.sandbox.forms import digits
from longtap.sandbox.state import PhoneState

STORES = ("contacts", "messages", "notes", "events", "expenses", "recipes")
_PHONE_NUMBERS = ("phone", "number")
_LONGEST_VALUE = 60


def differences(start: PhoneState, wanted: PhoneState, stored: PhoneState) -> list[str]:
    """Empty if `stored` is as `wanted`. New records may come in any order; old ones must keep their identity."""
    found = [f'The pop-up "{title}" was accepted' for title in stored.accepted]
    for store in STORES:
        found += _compare(*(getattr(state, store) for state in (start, wanted, stored)))
    return found


def _compare(start: Sequence[Any], wanted: Sequence[Any], stored: Sequence[Any]) -> Iterator[str]:
    to_be, now = ({record.id: record for record in records} for records in (wanted, stored))
    for old in start:
        should, does = to_be.pop(old.id, None), now.pop(old.id, None)
        if should is None or does is None:
            if should is not does:
                yield f"{_describe(old)} was {'deleted' if should else 'not deleted'}"
        elif _content(should) != _content(does):
            yield f"{_describe(old)} was {'changed' if should == old else 'not changed as asked'}"
    asked, added = (Counter(map(_content, records.values())) for records in (to_be, now))
    shown = {_content(record): _describe(record) for record in (*to_be.values(), *now.values())}
    yield from (f"{shown[content]} is missing" for content in (asked - added).elements())
    yield from (f"{shown[content]} should not have been added" for content in (added - asked).elements())


def _content(record: Any) -> tuple[object, ...]:
    """A phone number is the same however it is spaced."""
    fields = structs.asdict(record)
    return tuple(digits(value) if name in _PHONE_NUMBERS else value for name, value in fields.items() if name != "id")


def _describe(record: Any) -> str:
    values = (" ".join(value.split()) for value in structs.astuple(record) if value and isinstance(value, str))
    return f"{type(record).__name__} ({', '.join(value[:_LONGEST_VALUE] for value in values)})"
