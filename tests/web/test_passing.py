PAGE = """<body style="margin: 0"><style>button { width: 100px; height: 40px; float: left }</style>
<button id=a>A</button><button id=b>B</button><p id=note role=status></p><p id=clock></p><script>
const pause = () => new Promise(setTimeout);
async function flash(...controls) {
  for (const control of controls) for (const on of [true, false]) control.classList.toggle("lit", on), await pause();
}
async function say(...texts) { for (const text of texts) (note.textContent = clock.textContent = text), await pause(); }
</script>"""


async def watch(visit, site, script):
    site.pages["/passing.html"] = PAGE
    user = await visit("passing", viewport=(800, 600))
    await user.device.observe()
    await user.device.page.evaluate(f"async () => {{ {script} }}")
    return user


async def test_what_came_and_went_is_told_until_the_next_action(visit, site):
    user = await watch(visit, site, "await flash(b, a); await say('Sync failed', 'Offline'); await flash(a)")
    told = 'a flash at (150, 20); a flash at (50, 20); "Sync failed" showed; a flash at (50, 20)'
    assert (await user.device.observe()).notes == (f"Since the last action, in order: {told}.",)
    await user.do("tap", "A")
    assert (await user.device.observe()).notes == ()


async def test_what_blinks_on_and_on_is_not_told(visit, site):
    user = await watch(visit, site, "await flash(...Array(20).fill(a))")
    assert (await user.device.observe()).notes == ()
