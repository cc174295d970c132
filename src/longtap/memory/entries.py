"""Rules and experiences. These types are the store's format: a change to them needs a new FORMAT_VERSION."""

from typing import Annotated

from msgspec import Meta, Struct

from longtap.core.words import fold

EVERY_APP = ""
LONGEST_TEXT = 400
TRUSTED_AT_FIRST = 4
"""A new entry weighs as if it had preceded this many successes, so that one failure does not silence it."""

_Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
_Count = Annotated[int, Meta(ge=0)]


class _Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag=True):
    app: str = EVERY_APP
    """The one site or app in which it is offered."""
    run: str = ""
    """The run that it came from. Empty if a person wrote it."""
    successes: _Count = 0
    failures: _Count = 0
    """Counts of the runs that were shown it."""

    def __post_init__(self) -> None:
        if self.run and self.app == EVERY_APP:
            raise ValueError("What a run learned must name its app")

    @property
    def weight(self) -> float:
        good = TRUSTED_AT_FIRST + self.successes
        return good / (good + self.failures)


class Rule(_Entry, frozen=True):
    text: Annotated[_Text, Meta(pattern=r"\S")]
    when: _Text = ""
    """The step that taught it."""

    @property
    def words(self) -> str:
        """What it is found by."""
        return f"{self.when}\n{self.text}".strip()

    @property
    def identity(self) -> str:
        return fold(self.text).rstrip(".!。")


class Experience(_Entry, frozen=True):
    """What a successful run did in one app."""

    task: Annotated[_Text, Meta(pattern=r"\S")]
    steps: tuple[str, ...] = ()
    reflection: _Text = ""
    screen: bytes | None = None
    """A small JPEG of the page on which most of the work was done."""

    @property
    def words(self) -> str:
        return self.identity

    @property
    def identity(self) -> str:
        return fold(self.task).rstrip(".!。")


Memory = Rule | Experience


def gist(text: str) -> str:
    """As much of a task or a lesson as an entry keeps."""
    return " ".join(text.split())[:LONGEST_TEXT]


def same_app(app: str) -> str:
    """Equal for all the ways in which people write one site or app."""
    return app.casefold().removeprefix("www.")
