"""Checks every block of code in the README and the docs. A block that is not code is labelled `text`."""

import ast
import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest
import typer

import longtap
from longtap.cli import app
from longtap.program import check, needs_model
from tests.support.shop import FORM

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def check_program(source):
    """A page's program may use variables that the page's command gives it."""
    program = longtap.parse(source)
    unknown = (re.match(r"unknown variable `(\w+)`", problem.message) for problem in check(program, {}))
    assert check(program, {found[1]: None for found in unknown if found}) == []
    # Any prose parses as open steps, and so would a misspelled program.
    assert len(needs_model(program)) < len(list(program.walk())), "if this is not a program, label the block"


def check_shell(source):
    """Each longtap command must exist, with the options that it is given."""
    for line in source.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        # The last mention is the command, as in: claude mcp add longtap -- /path/to/longtap mcp
        if starts := [index for index, word in enumerate(words[:-1]) if re.fullmatch(r"(.*bin/)?longtap", word)]:
            words, command = words[starts[-1] + 1 :], typer.main.get_command(app)
            while words and hasattr(command, "commands") and not words[0].startswith("-"):
                command = command.get_command(None, words.pop(0))
                assert command, line
            known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            assert {word.partition("=")[0] for word in words if word.startswith("--")} <= {*known, "--help"}, line


def check_python(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name("longtap"), name):
                assert hasattr(longtap, name), name
            case ast.ImportFrom(module, names) if module.startswith("longtap"):
                imported = __import__(module, fromlist=[each.name for each in names])
                assert all(hasattr(imported, each.name) for each in names)


CHECKS = {
    "steps": check_program,
    "sh": check_shell,
    "console": lambda source: check_shell("\n".join(re.findall(r"(?m)^\$ (.*)", source))),
    "python": check_python,
    "json": json.loads,
    "toml": tomllib.loads,
}


def blocks_of(page):
    text = page.read_text("utf-8")
    for fence in FENCE.finditer(text):
        source = re.sub(f"^{fence[1]}", "", fence[3], flags=re.MULTILINE)
        language = fence[2] or ("sh" if re.search(r"(?m)^(longtap|python|pip|bash) ", source) else "steps")
        yield text.count("\n", 0, fence.start()) + 1, language, source


@pytest.mark.parametrize(
    ("language", "source"),
    [
        pytest.param(language, source, id=f"{page.relative_to(ROOT)}:{line}")
        for page in PAGES
        for line, language, source in blocks_of(page)
        if language not in ("text", "mermaid", "jsonl")
    ],
)
def test_a_block_is_sound(language, source):
    CHECKS[language](source)


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("steps", 'tap "Save'),
        ("steps", "answer {lenght(rows)}"),
        ("steps", "some prose"),
        ("sh", "longtap rnu job.steps"),
        ("sh", "longtap run job.steps \\\n  --wbe URL"),
        ("python", "longtap.rnu()"),
    ],
)
def test_a_faulty_block_is_caught(language, source):
    with pytest.raises((AssertionError, KeyError, longtap.ProgramError)):
        CHECKS[language](source)


async def test_the_python_page_runs_as_a_notebook_would(shop, tmp_path, monkeypatch, capsys):
    shop.pages["/contacts/new"] = FORM.replace("City", "Phone").replace("city", "phone")
    blocks = [(language, source) for _, language, source in blocks_of(ROOT / "docs/python.md")]
    monkeypatch.chdir(tmp_path)
    Path("add.steps").write_text(next(source for language, source in blocks if language == "steps"))
    Path("people.csv").write_text("Name,Phone\nAna,007\n")
    names = {"__name__": __name__}
    for source in (source.replace("https://crm.example.com", shop.url) for kind, source in blocks if kind == "python"):
        if waiting := eval(compile(source, "python.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names):
            await waiting
        assert names["result"].status == "done", source
        printed = capsys.readouterr().out.splitlines()
        assert printed == re.findall(r"print\(.*  # (.*)", source)
    assert shop.saved[0] == {"name": "Ana", "phone": "007"}
