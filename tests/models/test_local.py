"""A real, tiny vision model. Skipped without the `local` extra."""

import asyncio
import json
from io import BytesIO
from pathlib import Path

import PIL.Image
import PIL.ImageDraw
import pytest

from longtap.core.errors import ContextTooLongError, InputError
from longtap.core.model import Image, Request
from longtap.models import open_model

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")
hub = pytest.importorskip("huggingface_hub")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    torch.set_num_threads(1)
    snapshot = hub.snapshot_download("HuggingFaceTB/SmolVLM-256M-Instruct", ignore_patterns=["onnx/*"])
    folder = tmp_path_factory.mktemp("model")
    for file in Path(snapshot).iterdir():
        (folder / file.name).symlink_to(file)
    # By default this model cuts an image into a dozen tiles, which takes minutes on a busy CPU.
    settings = folder / "preprocessor_config.json"
    one_tile = json.loads(settings.read_text()) | {"do_image_splitting": False}
    settings.unlink()
    settings.write_text(json.dumps(one_tile))
    return open_model(f"local:{folder}")


async def test_it_reads_a_code_from_a_screen_while_the_event_loop_runs(model):
    screen, png = PIL.Image.new("RGB", (512, 256), "white"), BytesIO()
    PIL.ImageDraw.Draw(screen).text((30, 100), "Error code: 4821", fill="black", font_size=48)
    screen.save(png, "PNG")
    call = asyncio.create_task(model.complete(Request("", (Image(png.getvalue()), "What is the error code?"), 16)))
    await asyncio.sleep(0)
    assert not call.done()
    reply = await call
    assert "4821" in reply.text
    assert reply.usage.input_tokens > 64
    assert not reply.cut_off


async def test_a_reply_stops_at_the_limit_and_says_so(model):
    reply = await model.complete(Request("Be kind.", ("Write a long story about a cat.",), max_tokens=2))
    assert (reply.cut_off, reply.usage.output_tokens) == (True, 2)


async def test_a_request_longer_than_the_context_is_refused(model):
    with pytest.raises(ContextTooLongError, match="8192"):
        await model.complete(Request("", ("word " * 9000,)))


def test_a_folder_with_no_model_is_refused_on_opening(tmp_path):
    with pytest.raises(InputError, match="Cannot load"):
        open_model(f"local:{tmp_path}")
