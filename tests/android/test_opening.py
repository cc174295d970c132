"""Apps are opened by the name under their icon, which their package does not give away."""

import pytest

from longtap.core.errors import StepError

NAMES = ["Clock", "Maps", *(f"Game {number}" for number in range(14)), "Notes Pro", "Notes"]
# Two pages of icons. A swipe upwards opens a drawer of all the apps, and `open` starts with the Home key.
LAUNCHER = """<!doctype html><body style="margin: 40px 0 0"><script>
const names = %r;
const icons = (from, to) => names.map((name, n) => `<a href="/${n}/" style="display: block; height: 80px">${name}</a>`)
  .slice(from, to).join("");
document.body.innerHTML = icons(0, 1);
addEventListener("swipe", ({ detail }) => {
  if (detail.top > 0) document.body.innerHTML = `<div style="height: 840px; overflow: auto">${icons(2)}</div>`;
  else if (detail.left > 0) document.body.innerHTML = icons(1, 2);
});
</script>"""


@pytest.fixture
async def run(site, plug_in, connect):
    site.pages["/"] = LAUNCHER % NAMES
    for number, name in enumerate(NAMES):
        site.pages[f"/{number}/"] = f'<br><br><p>This is {name}.</p><a href="inner">Deeper</a>'
        site.pages[f"/{number}/inner"] = "<br><br>Inner screen"
    return await connect(plug_in(f"{site.url}/", {name: f"{site.url}/{n}/" for n, name in enumerate(NAMES)}))


async def test_an_app_is_found_on_a_later_page_or_deep_in_the_drawer(run):
    for name in ("Maps", "notes"):
        await run(f'open "{name}"')
        assert run.phone.evaluate("document.querySelector('p').innerText").lower() == f"this is {name.lower()}."


async def test_an_app_opens_on_its_first_screen_and_is_looked_for_only_once(run, site):
    run.phone.run(run.phone.display.go_to(f"{site.url}/0/inner"))
    await run('open "Clock"', 'tap "Deeper"', 'expect "Inner screen"')
    run.phone.calls.clear()
    await run('open "clock"')
    assert run.phone.display.page.url == f"{site.url}/0/"
    assert not {"click", "pressKeyCode"} & set(run.phone.calls)
    assert not [line for line in run.phone.commands if "force-stop" in line]


async def test_a_package_or_an_address_opens_too_and_reaches_the_shell_quoted(run, site):
    await run('open "com.example.app2"', 'expect "This is Maps."', "home", 'expect "Clock"')
    await run(f"""open "{site.url}/0/?a=1&b=$(id);c='d'" """, 'expect "This is Clock."')
    assert "a=1&b=$(id);c=%27d%27" in [request.query for request in site.received]


async def test_what_cannot_be_opened_is_named(run):
    with pytest.raises(StepError, match=r'no app named "Note; reboot".*"Notes"'):
        await run('open "Note; reboot"')
    for text in ("file:///sdcard/secret.txt", "/admin"):
        with pytest.raises(StepError, match="A phone cannot open"):
            await run(f'open "{text}"')
    assert not [line for line in run.phone.commands if line.startswith("am ")]
