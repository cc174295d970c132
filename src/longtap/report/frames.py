"""The frames of a run, each with its text and its two summaries."""

from longtap.core.page_text import page_text
from longtap.core.screen import Screen
from longtap.journal.events import Entry, Saw, Summarized, Turned
from longtap.journal.log import Journal
from longtap.report.shapes import Frame
from longtap.report.texts import Texts


class Frames:
    def __init__(self, journal: Journal, texts: Texts) -> None:
        self._journal, self._texts = journal, texts
        self.all: list[Frame] = []
        self.screen: Screen | None = None
        """The latest one."""

    def absorb(self, entry: Entry) -> None:
        match entry.event:
            case Saw() as saw:
                self.screen = screen = self._journal.frame(saw.frame, with_image=False)
                image, text = self._journal.image_name(saw.frame), self._texts.number(page_text(screen))
                self.all.append(Frame(screen.size, image, text, saw.page, saw.location, saw.shows, saw.result))
            case Turned(frame=number, saw=shows, result=result) | Summarized(frame=number, saw=shows, result=result):
                if shows or result:
                    frame = self.all[number - 1]
                    frame.saw, frame.result, frame.by_model = shows or frame.saw, result or frame.result, True
