import pytest

import longtap
from longtap.api.defaults import choose_model, server_of

LOCAL, OTHER = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"
FILE = f'model = "openai:file"\nbase_url = "{LOCAL}"\n'


@pytest.fixture
def configure(home):
    home.mkdir()
    return lambda text, encoding="utf-8": (home / "config.toml").write_text(text, encoding)


@pytest.mark.parametrize(
    ("environment", "given", "chosen"),
    [
        ({}, (None, None), ("openai:file", LOCAL)),
        ({"LONGTAP_MODEL": "openai:env", "LONGTAP_BASE_URL": OTHER}, (None, None), ("openai:env", OTHER)),
        ({"LONGTAP_MODEL": "anthropic:env"}, (None, None), ("anthropic:env", None)),
        ({"LONGTAP_MODEL": "anthropic:env"}, ("openai:given", None), ("openai:given", LOCAL)),
        ({"LONGTAP_BASE_URL": OTHER}, (None, None), ("openai:file", OTHER)),
        ({}, ("anthropic:given", None), ("anthropic:given", None)),
        ({}, ("openai:given", ""), ("openai:given", "")),
        ({}, ("none", None), (None, None)),
        ({"LONGTAP_MODEL": "none"}, (None, None), (None, None)),
    ],
)
def test_arguments_beat_the_environment_which_beats_the_file(configure, monkeypatch, environment, given, chosen):
    configure(FILE)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert choose_model(*given) == chosen


def test_a_second_model_is_on_the_default_server_too(configure):
    configure(FILE)
    assert server_of("openai:small", None, None, None) == LOCAL
    assert server_of("anthropic:small", None, None, None) is None
    assert server_of("anthropic:small", None, None, OTHER) is None
    assert server_of("openai:small", None, "none", OTHER) == OTHER


def test_a_summarizer_is_on_the_server_of_the_run(stand_in, on_notepad, monkeypatch):
    own, other = stand_in("saw: a notepad"), stand_in("saw: a notepad")
    monkeypatch.setenv("OPENAI_BASE_URL", other.base_url)
    on_notepad('tap "Store"', settings=longtap.Settings(summarizer="openai:small"), **own.options)
    assert own.requests and not other.requests


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_run_uses_the_model_of_the_file(configure, stand_in, on_notepad, encoding):
    model = stand_in("yes")
    configure(f'# Café\r\nmodel = "openai:stand-in"\r\nbase_url = "{model.base_url}"\r\n', encoding)
    assert on_notepad("expect the note is empty").status == "done"
    assert model.requests[0].body["model"] == "stand-in"


def test_the_files_limits_hold_unless_the_run_has_its_own(configure, on_notepad):
    configure("[limits]\nactions = 2\n")
    program = 'repeat 5 times:\n    tap "Store"'
    assert on_notepad(program).actions == 2
    assert on_notepad(program, settings=longtap.Settings(longtap.Limits(actions=4))).actions == 4


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("model = openai:x", "line 1"),
        ('modle = "openai:x"', "`modle` is not one of"),
        ("[limits]\naction = 3", "`action` is not one of"),
        ("model = 3", r"Expected `str \| null`"),
        ("#" * 200_000, "more than"),
    ],
    ids=["syntax", "key", "limit", "type", "size"],
)
def test_a_faulty_file_is_named_with_its_fault(configure, on_notepad, text, said):
    configure(text)
    with pytest.raises(longtap.InputError, match=rf"config\.toml: .*{said}"):
        on_notepad("answer {1}")
