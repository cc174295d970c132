"""Reaching a phone through a real adb server, and what is said when that fails."""

import asyncio
import io
import json

import pytest
from PIL import Image

import longtap
from longtap.core.errors import DeviceError, InputError, SentError
from longtap.devices.android.automator import Automator
from longtap.devices.android.checkup import check_up
from longtap.devices.android.keys import HOME
from tests.support.android.adb_server import free_port
from tests.support.android.automator import JAR
from tests.support.shop import cli

ADD_EACH = """\
for each name in names:
    open "Contacts"
    tap "Add contact"
    type "{name}" into "Name"
    tap "Save"
    expect new "{name}"
"""


@pytest.fixture
def phone(sandbox, plug_in):
    return plug_in(sandbox.url, sandbox.apps)


async def test_the_adb_command_sees_the_phone_that_longtap_sees(rig, phone, tmp_path):
    phone.files.clear()
    screen = await longtap.alook(longtap.Android())
    assert "Contacts" in [element.label for element in screen.elements]
    assert rig.adb("devices").split()[-2:] == [phone.serial.encode(), b"device"]
    assert rig.adb("shell", "wm", "size").decode().strip() == "Physical size: {}x{}".format(*screen.size)
    picture = Image.open(io.BytesIO(rig.adb("exec-out", "screencap", "-p")))
    assert picture.size == Image.open(io.BytesIO(screen.image)).size
    (tmp_path / "sent").write_bytes(phone.files[JAR])
    rig.adb("push", str(tmp_path / "sent"), "/sdcard/copy")
    assert phone.files["/sdcard/copy"] == phone.files[JAR] != b""


async def test_a_phone_on_the_network_is_connected_by_its_address(sandbox, plug_in):
    phone = plug_in(sandbox.url, sandbox.apps, connected=False)
    with pytest.raises(DeviceError, match=r"No Android phone is attached.*USB debugging"):
        await longtap.alook(longtap.Android())
    assert (await longtap.alook(longtap.Android(phone.serial))).elements


async def test_a_phone_that_is_not_there_is_named(phone):
    with pytest.raises(DeviceError, match=rf"R5CT1 is not attached. These are: {phone.serial} \(Stand_in\)"):
        await longtap.alook(longtap.Android("R5CT1"))
    with pytest.raises(DeviceError, match=r"No phone answers at 127\.0\.0\.1:.*adb pair"):
        await longtap.alook(longtap.Android(f"127.0.0.1:{free_port()}"))


async def test_of_several_phones_one_must_be_named(sandbox, plug_in, phone, monkeypatch):
    other = plug_in(sandbox.apps["Contacts"], sandbox.apps)
    with pytest.raises(InputError, match="Several Android phones") as refusal:
        await longtap.alook(longtap.Android())
    assert phone.serial in str(refusal.value) and other.serial in str(refusal.value)
    monkeypatch.setenv("ANDROID_SERIAL", other.serial)
    assert "Add contact" in [element.label for element in (await longtap.alook(longtap.Android())).elements]
    assert not phone.calls


async def test_an_unauthorised_phone_says_what_to_accept(sandbox, plug_in):
    phone = plug_in(sandbox.url, sandbox.apps, connected=False)
    phone.authorized = False
    with pytest.raises(DeviceError, match=r"has not authorised this computer.*Allow USB debugging"):
        await check_up(phone.serial)


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (lambda phone: setattr(phone, "accepts_input", False), "Security settings"),
        (lambda phone: setattr(phone, "other_automation", True), "Another automation tool"),
        (lambda phone: setattr(phone.display, "locked", True), "is locked"),
        (lambda phone: phone.properties.update({"ro.build.version.sdk": "23"}), "Android 8 or later"),
    ],
)
async def test_the_check_up_explains_each_fault(phone, fault, advice):
    fault(phone)
    with pytest.raises(DeviceError, match=advice):
        await check_up(phone.serial)


async def test_a_server_that_dies_on_the_phone_is_started_again(phone, connect):
    run = await connect(phone)
    await run.stage.look()
    phone.run(phone.automator.crash())
    await run('tap "Contacts"', 'expect "Add contact"')


@pytest.mark.parametrize(("line", "method"), [('tap "Add"', "click"), ('type "Ada" into "Name"', "setText")])
async def test_an_input_after_which_the_server_fails_is_in_doubt_and_not_sent_again(app, line, method):
    run = await app("<button>Add</button><input aria-label=Name>")
    run.phone.automator.fails_after[method] = "android.os.DeadObjectException"
    with pytest.raises(SentError, match="may have acted"):
        await run(line)
    assert run.phone.calls.count(method) == 1


async def test_an_input_that_found_the_server_dead_is_sent_once_it_is_back(phone):
    link = await Automator.connect(phone.serial)
    phone.run(phone.automator.crash())
    await link.press(HOME)
    await link.close()
    assert phone.calls.count("pressKeyCode") == 1


async def test_a_phone_lost_in_mid_run_pauses_it_and_each_record_is_stored_once(sandbox, plug_in, phone):
    before, names = len(sandbox.state.contacts), ["Ada Example", "Bo Example", "Cy Example"]

    def stored():
        return [contact.name for contact in sandbox.state.contacts[before:]]

    phone.unplugs_when = lambda method: method == "setText" and stored() == names[:1]
    lost = await longtap.arun(longtap.parse(ADD_EACH), device=longtap.Android(), variables={"names": names})
    assert (lost.status, stored()) == ("paused", names[:1]) and f"The phone {phone.serial} is offline" in lost.reason
    asked = await longtap.aresume()
    assert asked.status == "paused" and "Bo Example" in asked.reason
    assert phone.serial in (await longtap.aresume(redo=True)).reason

    # The run remembers which phone it was. This time the cable goes once the record is stored.
    other = await asyncio.to_thread(plug_in, sandbox.url, sandbox.apps)
    phone.plug_in()
    phone.unplugs_when = lambda _: stored() == names[:2]
    assert ((await longtap.aresume(redo=True)).status, stored()) == ("paused", names[:2])
    phone.plug_in()
    assert 'after a tap on button "Save"' in (await longtap.aresume()).reason
    assert ((await longtap.aresume(skip=True)).status, stored(), other.calls) == ("done", names, [])


async def test_a_phone_lost_while_a_file_is_copied_is_named(phone, connect, monkeypatch):
    async def cut_off(files, stream):
        await stream.readexactly(8)
        phone.transports[-1].writer.close()

    monkeypatch.setattr("tests.support.android.phone.serve_files", cut_off)
    phone.files.clear()
    with pytest.raises(DeviceError, match=f"phone {phone.serial}"):
        await connect(phone)


def test_look_and_doctor_from_the_command_line(phone):
    looked = cli("look", "--android", "--json")
    assert "Contacts" in [element["label"] for element in json.loads(looked.stdout)["elements"]]
    assert "ok     android: Stand-in, Android 13, 824x1784" in cli("doctor", "--android", phone.serial).stdout
