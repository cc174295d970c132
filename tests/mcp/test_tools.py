import asyncio
import base64
import json
import threading
from pathlib import Path

import longtap
from tests.support.shop import ADD_CUSTOMERS, people

IN_WORDS = "for each person in people:\n    add {person.name} of {person.city} as a customer"
ADD_ONE = """do:
open "/new"
type "{person.name}" into "Name"
type "{person.city}" into "City"
tap "Save"
expect new "{person.name}"
done"""


async def test_the_screen_stays_between_calls_and_can_be_recalled(serve, shop):
    async with serve() as call:
        first = await call("look", screenshot=True)
        assert 'link "Add"' in first.text and base64.b64decode(first.images[0].data).startswith(b"\xff\xd8")
        assert 'field "City"' in (await call("run", program='tap "Add"\ntype "Ana" into "Name"')).text
        assert '"Ana"' in (await call("look")).text
        assert (await call("run", program='tap "Save"'))["status"] == "done"
        assert shop.saved == [{"name": "Ana", "city": ""}]

        read = await call("run", program='open "/price/Cheese"\nread "Price" -> price\nhome\nanswer {price}')
        assert (read["answer"], read["variables"]) == ("12", {"price": "12"})
        frame = (await call("recall", words="cheese"))["hits"][0]["frame"]
        old = await call("recall", frame=frame, screenshot=True)
        assert "12" in old["text"] and len(old.images) == 1

        counted = await call("run", program="set total to {total + step}", variables={"total": 1, "step": 2})
        assert counted["variables"] == {"total": 3}
        twice = await call("run", program="set copy to {words}\nanswer {copy}", variables={"words": "字" * 9000})
        assert (len(twice["answer"]), twice["left_out"]["too_long"]) == (9000, ["variables"])
        long = await call("run", program="answer {range(9000)}")
        assert len(long.text) < 2000
        assert json.loads(Path(long["left_out"]["whole_result_in"]).read_text())["answer"] == list(range(9000))


async def test_bad_input_is_an_error_that_names_its_cause(serve, shop):
    async with serve() as call:
        assert "unknown variable `nobody`; give it with" in (await call("run", program='tap "{nobody}"'))["error"]
        assert "line 1" in (await call("run", program='tap "Save'))["error"]
        assert "no runs yet" in (await call("resume"))["error"]
        assert "No run" in (await call("reply", turn=1, text="done"))["error"]
        assert "No run" in (await call("stop"))["error"]
        assert "no argument `keepGoing`" in (await call("run", program="home", keepGoing=True))["error"]
        assert "either" in (await call("recall"))["error"]
    assert shop.visits == []


async def test_the_caller_is_the_model_and_works_out_only_the_first_item(serve, shop):
    async with serve() as call:
        first = await call("run", program=IN_WORDS, data={"people": people(3)})
        assert (first["status"], first["at"], len(first.images)) == ("turn", "item 1 of 3", 1)
        assert "Reply in this form" in first.text and "add Customer 001 of Town 001" in first.text
        assert "has the device" in (await call("run", program="home"))["error"]
        assert 'link "Add"' in (await call("look")).text

        second = await call("reply", turn=first["turn"], text="Certainly!")
        assert "could not be read" in second.text and "Reply in this form" not in second.text
        assert "not waiting" in (await call("reply", turn=first["turn"], text=ADD_ONE))["error"]
        again = await call("resume")
        assert again["turn"] == second["turn"] and "Reply in this form" in again.text

        assert (await call("stop"))["status"] == "paused"
        outcome = await call("reply", turn=(await call("resume"))["turn"], text=ADD_ONE)
    assert (outcome["status"], outcome["run"], shop.saved) == ("done", first["run"], people(3))


async def test_failed_items_are_set_aside_and_a_question_waits_for_its_answer(serve):
    program = """ask "Which name?" -> name
for each app in apps:
    open "Contacts"
    if {app == "bad"}:
        fail "no such app"
answer {name}"""
    async with serve(device=longtap.Sandbox()) as call:
        asked = await call("run", program=program, variables={"apps": ["bad", "good"]}, keep_going=True)
        assert asked["status"] == "paused" and "Which name?" in asked["reason"]
        ended = await call("resume", answer="Ana")
        assert (ended["status"], ended["answer"]) == ("partly_done", "Ana")
        assert [item["value"] for item in ended["items_not_done"]] == ["bad"]
        again = await call("resume", failed=True)
        assert again["actions"] > ended["actions"] and "no such app" in again["items_not_done"][0]["reason"]


async def test_a_call_can_return_before_its_run_ends_with_the_servers_own_model(serve, shop, stand_in):
    may_answer = threading.Event()
    shop.on_save = lambda _: may_answer.wait(60)
    async with serve(**stand_in(ADD_ONE).options) as call:
        early = await call("run", program=IN_WORDS, data={"people": people(1)}, wait=0)
        may_answer.set()
        late = await call("resume")
    assert (early["status"], late["status"], late["run"], shop.saved) == ("running", "done", early["run"], people(1))


async def test_over_stdio_a_run_reports_progress_is_cancelled_and_resumes_in_a_new_server(serve_process, shop):
    shop.pages["/login"] = "<script>document.cookie = 'user=ana'</script>Welcome"
    cookies, reports = [], []
    form = shop.page
    shop.page = lambda handler: cookies.append(handler.headers["Cookie"]) or form(handler)
    reported, cancelled = asyncio.Event(), threading.Event()
    shop.on_save = lambda _: len(shop.saved) != 2 or cancelled.wait(60)

    async def on_progress(*report):
        reports.append(report)
        reported.set()

    # One server speaks the protocol with a handshake, and the other the newer one without.
    async with serve_process(mode="legacy") as call:
        tools = (await call.client.list_tools()).tools
        assert [tool.name for tool in tools] == ["look", "run", "reply", "resume", "stop", "recall"]
        assert "for each x in name:" in tools[1].input_schema["properties"]["program"]["description"]
        await call("run", program='open "/login"')
        running = asyncio.create_task(call("run", on_progress, program=ADD_CUSTOMERS, data={"people": people(4)}))
        await reported.wait()
        running.cancel()
        await asyncio.wait([running])
        await call.client.list_tools()
        cancelled.set()
        await call("look")
        assert (longtap.runs()[0].status, reports[0]) == ("paused", (1, 4, "item 1 of 4"))
        assert shop.saved in (people(1), people(2))

    async with serve_process() as call:
        resumed = await call("resume")
    assert resumed["status"] == "done" and "people" not in resumed["variables"]
    assert (shop.saved, cookies[-1]) == (people(4), "user=ana")
