import json
import struct
import zlib

import pytest
from PIL import Image, ImageDraw, ImageFont

import longtap
from longtap.devices.ocr import engine
from tests.screens.dumps import button, dump, window
from tests.support.shop import cli

XML = dump(window(button("Café 保存", 10, 20)))


def test_a_dump_is_listed_whatever_the_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "dump.xml").write_text(XML)
    assert cli("look", "--file", tmp_path / "dump.xml").stdout == 'app\n[1] button "Café 保存"\n'
    (element,) = json.loads(cli("look", "--file", tmp_path / "dump.xml", "--json").stdout)["elements"]
    assert (element["role"], element["label"], element["box"]) == ("button", "Café 保存", [10, 20, 90, 60])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dump_is_read_as_a_shell_saved_it(tmp_path, encoding):
    saved = f"* daemon started successfully\r\n{XML}UI hierchary dumped to: /dev/tty\r\n"
    (tmp_path / "dump.txt").write_bytes(saved.encode(encoding))
    assert [element.label for element in longtap.look_at_file(tmp_path / "dump.txt").elements] == ["Café 保存"]


@pytest.mark.parametrize("size", [(400, 200), (1500, 30)])
def test_a_screenshot_is_read_though_its_background_is_clear(tmp_path, size):
    picture, centre = Image.new("RGBA", size), (size[0] // 2, size[1] // 2)
    ImageDraw.Draw(picture).text(centre, "New game", "black", ImageFont.load_default(24), anchor="mm")
    picture.save(tmp_path / "shot.png")
    (element,) = longtap.look_at_file(tmp_path / "shot.png").elements
    assert (element.label, element.box.center) == ("New game", pytest.approx(centre, abs=6))


def png_that_claims(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBxxxx", width, height, 8)) + chunk(b"IDATx")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"ERROR: could not get idle state.\n", "could not get idle state"),
        (XML.encode()[:-5], "cut off"),
        (b"<hierarchy rotation='0'/>", "no window"),
        (b"<!DOCTYPE a [<!ENTITY e 'x'>]><hierarchy><node text='&e;'/></hierarchy>", "undefined entity"),
        (b"<hierarchy>" + b"<node>" * 500, "200 levels"),
        (png_that_claims(9000, 100), "8,000 pixels a side"),
        (png_that_claims(11_000, 11_000), "8,000 pixels a side"),
        (png_that_claims(90_000, 90_000), "8,000 pixels a side"),
        (png_that_claims(100, 100), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error")
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(longtap.InputError, match=cause):
        longtap.look_at_file(tmp_path / "file")


def test_a_screenshot_needs_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    Image.new("RGB", (50, 50)).save(tmp_path / "shot.jpg")
    with pytest.raises(longtap.InputError, match=r"\[ocr\]"):
        longtap.look_at_file(tmp_path / "shot.jpg")
