"""PAL-UI's compressed history: two summaries for each frame, as a view of the journal whose size is bounded."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from longtap.core.listing import clip
from longtap.core.model import estimate_tokens
from longtap.journal.events import Entry, ItemBegan, Saw, Summarized, Turned
from longtap.program import Item

BUDGET = 700
"""Tokens for the frames that are listed one by one."""
MOST_SPANS = 8
MOST_PAGES = 3
LONGEST_SUMMARY = 300


class Note(Struct):
    frame: int
    page: str
    action: str
    """The action that led to the frame."""
    result: str
    saw: str
    item: Item | None
    """The loop pass that it belongs to."""

    def line(self, summaries: bool, earlier_page: str) -> str:
        if not summaries:
            return f"{self.frame}: {self.action}" if self.action else ""
        did = " => ".join(filter(None, [self.action, clip(self.result, LONGEST_SUMMARY).removesuffix(".")]))
        saw = ": ".join(filter(None, [self.page if self.page != earlier_page else "", clip(self.saw, LONGEST_SUMMARY)]))
        return f"{self.frame}: {'. '.join(filter(None, [did, saw]))}"


class Span(Struct):
    """Frames that were folded together. Their numbers stay, so that they can be looked up."""

    first: int
    last: int
    pages: list[str]
    passes: tuple[Item, Item] | None

    def extend(self, later: Span) -> None:
        self.last = later.last
        self.pages = list(dict.fromkeys([*self.pages, *later.pages]))[: MOST_PAGES + 1]
        self.passes = (
            (self.passes[0], later.passes[1]) if self.passes and later.passes and self._same_loop(later) else None
        )

    def goes_with(self, later: Span) -> bool:
        return self._same_loop(later) or (self.passes is later.passes is None and self.pages == later.pages)

    def _same_loop(self, later: Span) -> bool:
        return bool(self.passes and later.passes and self.passes[0].step == later.passes[0].step)

    def line(self, summaries: bool) -> str:
        frames = f"{self.first}-{self.last}" if self.last > self.first else str(self.first)
        pages = "; ".join(self.pages[:MOST_PAGES]) + ("; and more" if len(self.pages) > MOST_PAGES else "")
        if self.passes:
            return f"{frames}: items {self.passes[0].index} to {self.passes[1].index} of a loop"
        return f"{frames}: {pages if summaries else 'earlier actions'}"


class History:
    def __init__(self, fold_passes: bool = True, window: int | None = None) -> None:
        """With `fold_passes`, a finished pass of a loop is folded at once, as it is pruned from the execution tree.

        With a `window`, exactly that many of the last transitions are listed, as in SE-GA's episodic memory.
        """
        self._fold_passes, self._window = fold_passes and not window, window
        self._entries: list[Note | Span] = []
        self._item: Item | None = None

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case ItemBegan(item=item):
                self._item = item if item.index and self._fold_passes else None
                if self._item:
                    # The last frame is where the new item starts. What came before the loop stays while it fits.
                    for note in [note for note in self._notes if note.item][:-1]:
                        self._fold(note)
                    self._fit()
            case Saw() as saw:
                self._entries.append(Note(saw.frame, saw.page, saw.action, saw.result, saw.shows, self._item))
                self._fit()
            case Turned(frame=frame, saw=saw, result=result) | Summarized(frame=frame, saw=saw, result=result):
                for note in [note for note in self._notes if note.frame == frame]:
                    note.saw, note.result = " ".join(saw.split()) or note.saw, " ".join(result.split()) or note.result
                    self._fit()

    def lines(self, summaries: bool) -> list[str]:
        """Without `summaries`, the actions alone."""
        return list(filter(None, self._lines(self._entries, summaries)))

    @property
    def _notes(self) -> list[Note]:
        return [entry for entry in self._entries if isinstance(entry, Note)]

    @staticmethod
    def _lines(entries: Sequence[Note | Span], summaries: bool) -> Iterator[str]:
        page = ""
        for entry in entries:
            yield entry.line(summaries, page) if isinstance(entry, Note) else entry.line(summaries)
            page = entry.page if isinstance(entry, Note) else ""

    def _fit(self) -> None:
        while len(self._notes) > 1 and self._is_too_long():
            self._fold(self._notes[0])
        while len(self._entries) - len(self._notes) > MOST_SPANS:
            pairs = [(a, b) for a, b in pairwise(self._entries) if isinstance(a, Span) and isinstance(b, Span)]
            if not pairs:
                self._fold(self._notes[0])
                continue
            earlier, later = min(pairs, key=lambda pair: pair[1].last - pair[0].first)
            earlier.extend(later)
            self._entries.remove(later)

    def _is_too_long(self) -> bool:
        if self._window:
            return sum(bool(note.action) for note in self._notes) > self._window
        return estimate_tokens("\n".join(self._lines(self._notes, True))) > BUDGET

    def _fold(self, note: Note) -> None:
        place = self._entries.index(note)
        span = Span(note.frame, note.frame, [note.page], (note.item, note.item) if note.item else None)
        if place and isinstance(earlier := self._entries[place - 1], Span) and earlier.goes_with(span):
            earlier.extend(span)
            del self._entries[place]
        else:
            self._entries[place] = span
