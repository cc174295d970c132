"""Whole runs on the shop in the tests' shared browser. Each run and each resume gets a page of its own."""

import pytest

import longtap
from tests.support.shop import SMALL_WINDOW


class CrashError(BaseException):
    """Stands for a kill: nothing catches it, and the run records no end."""


def crash_at(kind, count=1, when=lambda event: True):
    """An `on_event` that crashes the run at the `count`th such event, which is not stored."""
    seen = []

    def on_event(entry):
        if isinstance(entry.event, kind) and when(entry.event):
            seen.append(entry)
            if len(seen) == count:
                raise CrashError

    return on_event


class Jobs:
    def __init__(self, context, shop):
        self.context, self.shop = context, shop

    async def _page(self, at):
        for old in self.context.pages:
            await old.close()
        page = await self.context.new_page()
        await page.goto(self.shop.url + at)
        return page

    async def run(self, source, model=None, at="/", limits=None, keep_going=False, in_words=False, **options):
        settings = longtap.Settings(
            longtap.Limits(**limits or {}), keep_going, patience=0.3, without=("memory", "skills")
        )
        options |= model.options if model else {}
        task = source if in_words else longtap.parse(source)
        return await longtap.arun(task, device=await self._page(at), settings=settings, **options)

    async def resume(self, **options):
        return await longtap.aresume(device=await self._page("/"), **options)


@pytest.fixture
async def jobs(browser, shop):
    async with await browser.new_context(viewport=SMALL_WINDOW) as context:
        yield Jobs(context, shop)
