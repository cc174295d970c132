"""PAL-UI's captioner and validator, as calls to a model of their own that run beside the next step."""

import asyncio
from collections.abc import Awaitable, Callable

from longtap.agent import prompts
from longtap.agent.reply import UnreadableReplyError, answer_text
from longtap.core.listing import clip, list_screen
from longtap.core.model import Image, Reply, Request
from longtap.core.picture import picture_of
from longtap.core.screen import Screen
from longtap.journal.events import Summarized

type Ask = Callable[[str, Request], Awaitable[Reply]]

MOST_AT_ONCE = 4
REPLY_TOKENS = 160
SCREEN_BUDGET = 1000
LONGEST_TASK = 600


async def summarize_frame(
    ask: Ask, task: str, frame: int, action: str, before: Screen | None, now: Screen
) -> Summarized:
    """`action` led from `before` to `now`. A summary that cannot be read is left empty."""

    async def say(purpose: str, *parts: str | Image) -> str:
        reply = await ask(purpose, Request(prompts.render(purpose), parts, REPLY_TOKENS))
        try:
            # A summary that ran long is still a summary.
            return answer_text(Reply(reply.text))
        except UnreadableReplyError:
            return ""

    caption = say("caption", _shown(now), f"Task: {clip(task, LONGEST_TASK)}\nWhat does this screen show?")
    if before is None or not action:
        return Summarized(frame, await caption)
    verdict = say("validate", "Before:", _shown(before), "After:", _shown(now), f"Action: {action}\nDid it work?")
    return Summarized(frame, *await asyncio.gather(caption, verdict))


def _shown(screen: Screen) -> str | Image:
    return picture_of(screen) or list_screen(screen, SCREEN_BUDGET)


class Summarizer:
    def __init__(self, ask: Ask, task: str, record: Callable[[Summarized], None]) -> None:
        self._ask, self._task, self._record = ask, task, record
        self._working: list[asyncio.Task[None]] = []

    def begin(self, frame: int, action: str, before: Screen | None, now: Screen) -> None:
        async def work() -> None:
            self._record(await summarize_frame(self._ask, self._task, frame, action, before, now))

        self._working.append(asyncio.create_task(work()))

    async def catch_up(self, leave: int = MOST_AT_ONCE) -> None:
        """Wait for all but the newest `leave` frames. A model's failure is raised here."""
        while len(self._working) > leave:
            await self._working.pop(0)

    async def cancel(self) -> None:
        for work in self._working:
            work.cancel()
        await asyncio.gather(*self._working, return_exceptions=True)
