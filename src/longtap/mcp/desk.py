"""What the tools do. There is one device, so there is one run at a time."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from mcp.types import ContentBlock
from msgspec import structs

from longtap.agent.runner import item_name
from longtap.api.results import Result, stored_result
from longtap.api.resuming import aresume
from longtap.api.running import arun
from longtap.api.setup import last_begun
from longtap.core.errors import InputError
from longtap.core.listing import clip, page_name
from longtap.core.page_text import page_text
from longtap.core.screen import Screen
from longtap.core.secrets import without_marks
from longtap.core.values import Value
from longtap.journal.events import Given
from longtap.journal.log import Journal
from longtap.mcp import content
from longtap.mcp.access import Access
from longtap.mcp.errand import Errand, Report
from longtap.mcp.workbench import Workbench

GRACE = 20.0
# A client that has closed our input kills us about two seconds later.
GRACE_AT_EXIT = 1.0


class Desk:
    def __init__(self, access: Access) -> None:
        self._access, self._bench = access, Workbench(access)
        self._errand: Errand | None = None
        """Kept until its end has been reported."""

    async def look(self, screenshot: bool) -> list[ContentBlock]:
        if not await self._is_running():
            # The shield keeps a cancelled call from leaving a browser half started.
            screen = await asyncio.shield(self._bench.look())
        else:
            with Journal(self._bench.borrower) as journal:
                if (frame := _last_frame(journal)) is None:
                    raise InputError("The run is still opening the device. Look again in a moment.")
            screen = frame
        access = self._access
        files = access.folder and str(access.folder.resolve())
        heading = content.record(app=screen.app, location=screen.location, secrets=access.secrets.places, files=files)
        return [heading, *content.screen_blocks(screen, screenshot)]

    async def run(self, source: str, data: dict[str, Any], variables: dict[str, Any], keep_going: bool) -> None:
        await self._require_idle()
        program = self._access.program(source)
        tables = {name: self._access.file(rows) if isinstance(rows, str) else rows for name, rows in data.items()}
        self._start(lambda **shared: arun(program, data=tables, variables=variables, **shared), keep_going)

    async def resume(self, run: str | None, **choices: Any) -> None:
        errand = await self._current()
        is_meant = run in (None, self._bench.borrower.name) and not any(choices.values())
        if errand and is_meant and not errand.stop.is_set():
            errand.instructions_sent.clear()
            return
        await self._require_idle()
        folder = self._bench.find_run(run)
        stored = last_begun(folder.name)[1].settings
        self._start(lambda **shared: aresume(folder.name, **choices, **shared), stored.keep_going)

    async def reply(self, turn: int, text: str) -> None:
        if (errand := await self._current()) is None:
            raise InputError("No run is waiting for a reply.")
        errand.caller.answer(turn, text)

    async def stop(self) -> list[ContentBlock]:
        if (errand := self._errand) is None:
            raise InputError("No run is going.")
        errand.halt(GRACE)
        await errand.settle()
        return self._standing(errand)

    async def follow(self, seconds: float, report: Report) -> list[ContentBlock]:
        """Wait for the run that was just started, resumed or answered."""
        errand = self._errand
        assert errand is not None
        try:
            await errand.follow(seconds, report)
        except asyncio.CancelledError:
            errand.halt(GRACE)
            raise
        return self._standing(errand)

    def recall(self, words: str | None, frame: int | None, run: str | None, screenshot: bool) -> list[ContentBlock]:
        if (words is None) == (frame is None):
            raise InputError("Give either words to search for, or the number of a frame to read.")
        with Journal(self._bench.find_run(run)) as journal:
            if frame is None:
                return [content.record(run=journal.id, hits=journal.search(words or ""))]
            screen = journal.frame(frame, screenshot)
            said = clip(page_text(screen), content.LONGEST_FRAME)
            heading = content.record(run=journal.id, frame=frame, page=page_name(screen), text=said)
            return [heading, *content.picture_blocks(screen)]

    async def close(self) -> None:
        if self._errand:
            self._errand.halt(GRACE_AT_EXIT)
            await self._errand.settle()
        await self._bench.close()

    async def _current(self) -> Errand | None:
        if self._errand:
            await self._errand.settle()
        return self._errand

    async def _is_running(self) -> bool:
        errand = await self._current()
        return errand is not None and not errand.task.done()

    async def _require_idle(self) -> None:
        if await self._is_running():
            raise InputError("A run has the device. `resume` shows where it stands, and `stop` pauses it.")

    def _start(self, begin: Callable[..., Coroutine[Any, Any, Result]], keep_going: bool) -> None:
        access = self._access
        self._errand = Errand(
            lambda errand: begin(
                device=self._bench,
                model=access.model or errand.caller,
                base_url=access.base_url,
                secrets=access.secrets,
                allow=access.allowed,
                settings=structs.replace(access.settings, keep_going=keep_going, hide_reads=True),
                on_event=errand.absorb,
                stop=errand.stop,
            )
        )

    def _standing(self, errand: Errand) -> list[ContentBlock]:
        if errand.task.done():
            self._errand = None if self._errand is errand else self._errand
            result = stored_result(self._bench.borrower) if errand.task.cancelled() else errand.task.result()
            with Journal(Path(result.folder)) as journal:
                screen, given = _last_frame(journal), _given(journal)
            return [content.result_block(result, given), *(content.screen_blocks(screen) if screen else ())]
        place = {"run": self._bench.borrower.name, "at": item_name(errand.item) if errand.item else "the start"}
        if (turn := errand.caller.turn) is None:
            return [content.record(**place, status="running", next="Call `resume` to wait for it, or `stop`.")]
        is_new = turn.request.system not in errand.instructions_sent
        errand.instructions_sent.add(turn.request.system)
        advice = "You are the model. Call `reply` with this turn's number, and your answer to what follows."
        heading = content.record(**place, status="turn", turn=turn.number, next=advice)
        return [heading, *content.turn_blocks(turn, with_instructions=is_new)]


def _last_frame(journal: Journal) -> Screen | None:
    return journal.frame(journal.frame_count) if journal.frame_count else None


def _given(journal: Journal) -> dict[str, Value]:
    return next(without_marks(each.event.variables) for each in journal.entries(Given) if isinstance(each.event, Given))
