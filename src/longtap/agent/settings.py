"""How a run behaves. The settings are stored with the run, so a resume keeps them."""

import math
from typing import Literal, get_args

from msgspec import Struct, structs

from longtap.core.errors import InputError
from longtap.memory.settings import MemorySettings
from longtap.models.gui_forms import form_of

HistoryMode = Literal["full", "none", "actions", "last5", "all", "summaries", "lookback", "lookback-only", "text"]
Part = Literal["program", "tree", "variables", "belief", "skills", "memory"]


class View(Struct, frozen=True):
    """What a turn is given of the past."""

    actions: bool = True
    summaries: bool = False
    screenshots: float = 0
    """How many of the latest past frames are attached."""
    look_back: bool = False
    documents: bool = False


VIEWS: dict[HistoryMode, View] = {
    "full": View(summaries=True, look_back=True, documents=True),
    "none": View(actions=False),
    "actions": View(),
    "last5": View(screenshots=5),
    "all": View(screenshots=math.inf),
    "summaries": View(summaries=True),
    "lookback": View(summaries=True, look_back=True),
    "lookback-only": View(look_back=True),
    "text": View(summaries=True, documents=True),
}


class Limits(Struct, frozen=True, omit_defaults=True):
    """Reaching one pauses the run. Each resume has the whole allowance again."""

    actions: int | None = None
    calls: int | None = None
    tokens: int | None = None
    minutes: float | None = None
    passes: int = 10_000
    """Of one `while` loop."""
    failures: int = 10
    """Items in a row, with `keep_going`."""

    def __post_init__(self) -> None:
        for name, most in structs.asdict(self).items():
            if most is not None and not most > 0:
                raise InputError(f"The limit on {name} must be above 0, not {most}.")


class Settings(Struct, frozen=True, omit_defaults=True):
    limits: Limits = Limits()
    keep_going: bool = False
    """Whether a failed item is set aside, so that the run goes on with the next."""
    hide_reads: bool = False
    """Whether what a step reads has `{NAME}` for each secret. A program that is not the user's could cut one up."""
    vision: bool = True
    """Whether the model is sent screenshots."""
    patience: float = 5.0
    """How many seconds a step waits for its target or its expected text."""
    history: HistoryMode = "full"
    without: tuple[Part, ...] = ()
    """The parts that are switched off, for an ablation."""
    compact: bool = False
    """A very short prompt with no instructions, for a model that was trained on it. Nothing is planned."""
    counter_call: bool = False
    """AgentProg's own way: after each turn, a second call decides whether the step is complete."""
    summarizer: str | None = None
    """`PROVIDER:NAME` of a model that captions each frame and judges each action."""
    summarizer_url: str | None = None
    grounder: str | None = None
    """`PROVIDER:NAME` of a GUI model that turns a description into a point."""
    grounder_url: str | None = None
    grounder_form: str | None = None
    """Its coordinates and reply form, where its name does not tell them."""
    memory: MemorySettings = MemorySettings()

    def __post_init__(self) -> None:
        if self.compact and "program" not in self.without:
            structs.force_setattr(self, "without", (*self.without, "program"))
        if self.grounder:
            form_of(self.grounder, self.grounder_form)
        elif self.grounder_url or self.grounder_form:
            raise InputError("--grounder-url and --grounder-form go with --grounder.")
        if self.summarizer_url and not self.summarizer:
            raise InputError("--summarizer-url goes with --summarizer.")
        for what, given, known in (("history mode", [self.history], HistoryMode), ("part", self.without, Part)):
            if unknown := [each for each in given if each not in get_args(known)]:
                raise InputError(f'"{unknown[0]}" is not a {what}. Choose from: {", ".join(get_args(known))}.')

    @property
    def view(self) -> View:
        view = VIEWS[self.history]
        return view if self.vision else structs.replace(view, screenshots=0, look_back=False)
