import json
import sys
from collections import Counter
from importlib.util import find_spec

import pytest

from longtap.cli import main
from longtap.core.model import Image, Request
from longtap.core.screen import Box, Element, Screen
from longtap.training.data.collection import Collection
from longtap.training.data.samples import Sample
from longtap.training.reward import Label
from tests.evaluation.recordings import png


@pytest.fixture
def longtap(monkeypatch, capsys):
    """Runs a command in this process. It returns the JSON result, or with another `status` than 0 the error."""

    def run(*arguments, status=0, as_json=True):
        monkeypatch.setattr(sys, "argv", ["longtap", *map(str, arguments), *["--json"] * as_json])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert ended.value.code == status, err
        return out + err if status or not as_json else json.loads(out)

    return run


@pytest.fixture(scope="session")
def tiny():
    if not all(map(find_spec, ("torch", "accelerate", "peft"))):
        pytest.skip("needs the train extra")
    from tests.training import tiny

    tiny.torch.set_num_threads(1)
    return tiny


@pytest.fixture(scope="session")
def smolvlm(tiny, tmp_path_factory):
    return tiny.smolvlm(tmp_path_factory.mktemp("smolvlm"))


@pytest.fixture
def qwen(tiny, tmp_path, monkeypatch):
    tiny.without_video(monkeypatch)
    return tiny.qwen(tmp_path / "qwen")


@pytest.fixture(params=["smolvlm", "qwen"])
def each_model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def shades(tmp_path):
    """Two samples with one text, whose right replies only the image tells apart."""
    (folder := tmp_path / "shades").mkdir()
    collection = Collection(folder, "--compact", Counter())
    screen = Screen("app", (100, 200), (Element("", "button", "A", Box(0, 0, 50, 50)),))
    for shade, reply in ((0, "back"), (255, "home")):
        request = Request("", (Image(png(shade)), "Go"))
        collection.add(Sample(((request, Label(reply, screen)),)), str(shade), "test", False)
    collection.write(0.5)
    return folder
