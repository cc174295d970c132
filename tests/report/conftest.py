import pytest

import longtap


@pytest.fixture
def run_on_shop(shop, open_web):
    """Runs a program's text on the shop in the shared browser."""

    async def run(source, model=None, actions=None, **options):
        settings = longtap.Settings(longtap.Limits(actions=actions), patience=0.2)
        options |= model.options if model else {}
        device = await open_web(f"{shop.url}/", viewport=(640, 400))
        return await longtap.arun(longtap.parse(source), device=device, settings=settings, **options)

    return run


@pytest.fixture
async def view(browser):
    """`await view()` opens the latest run's report. Any request, script error or blocked content fails the test."""
    context = await browser.new_context(viewport={"width": 1400, "height": 900}, offline=True)
    faults, reports = [], []
    context.on("request", lambda request: request.url.partition("#")[0] in reports or faults.append(request.url))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda message: faults.append(message.text))

    async def open_report():
        reports.append(longtap.write_report().as_uri())
        page = await context.new_page()
        await page.goto(reports[-1])
        return page

    yield open_report
    await context.close()
    assert not faults
