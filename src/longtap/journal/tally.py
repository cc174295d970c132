"""The running totals of a run."""

from msgspec import Struct, field

from longtap.core.model import Usage
from longtap.journal.events import Acted, Begun, Called, Ended, Entry, ItemClosed


class Tally(Struct):
    actions: int = 0
    model_calls: int = 0
    usage: Usage = Usage()
    seconds: float = 0
    """Time spent running, without the time between a stop and its resume."""
    downloads: list[str] = field(default_factory=list)
    items: dict[str, ItemClosed] = field(default_factory=dict)
    """The latest outcome of each item, by its key."""
    ended: Ended | None = None
    last_time: float = 0

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case Begun():
                self.ended, self.last_time = None, entry.time
            case Acted(effect=effect) if effect is not None:
                self.actions += 1
                self.downloads += effect.downloads
            case Called(usage=usage):
                self.model_calls += 1
                self.usage += usage
            case ItemClosed(item=item) as closed:
                self.items[item.key] = closed
            case Ended() as ended:
                self.ended = ended
        self.seconds += entry.time - self.last_time
        self.last_time = entry.time
