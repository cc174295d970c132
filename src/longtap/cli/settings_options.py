"""The options that decide how a run behaves, and the one place where they become `Settings`."""

from typing import TYPE_CHECKING, Annotated, Any, cast

from msgspec import structs
from typer import Option

from longtap.cli import options as o
from longtap.cli.commands import From

if TYPE_CHECKING:
    from longtap.agent import settings as agent

_HISTORY = (
    "What a turn is given of the past: full, none, actions, last5, all, summaries, lookback, lookback-only or text."
)
_SERVER = "Its server. Default: --base-url, for one provider."

History = Annotated[str, Option(metavar="MODE", help=_HISTORY)]
NoVision = Annotated[bool, Option("--no-vision", help="Send the model no screenshots.")]
KeepGoing = Annotated[bool, Option("--keep-going", help="Set a failed item aside, and go on with the next.")]
Summarizer = Annotated[
    str | None, Option(metavar="PROVIDER:NAME", help="A model that captions frames and judges actions.")
]
Server = Annotated[str | None, Option(metavar="URL", help=_SERVER)]


def _count(meaning: str) -> Any:
    return Option(min=1, metavar="N", help=meaning)


def _limits(
    max_actions: Annotated[int | None, _count("Pause at the first item after this many actions.")] = None,
    max_calls: Annotated[int | None, _count("Pause after this many model calls.")] = None,
    max_tokens: Annotated[int | None, _count("Pause after this many tokens.")] = None,
    max_minutes: Annotated[float | None, Option(metavar="N", help="Pause at the first item after this.")] = None,
    max_passes: Annotated[int | None, _count("Pause a while loop after this many. Default: 10,000.")] = None,
    max_failures: Annotated[int | None, _count("Pause after this many in a row. Default: 10.")] = None,
) -> agent.Limits:
    from longtap.agent.settings import Limits

    usual = Limits()
    passes, failures = max_passes or usual.passes, max_failures or usual.failures
    return Limits(max_actions, max_calls, max_tokens, max_minutes, passes, failures)


def _prompt(
    history: History = "full",
    without: Annotated[
        list[str] | None, Option(metavar="PART", help="Switch off program, tree, variables, belief, skills or memory.")
    ] = None,
    compact: Annotated[
        bool, Option("--compact", help="Use the short prompt that small models are trained on. Nothing is planned.")
    ] = False,
    no_vision: NoVision = False,
) -> agent.Settings:
    from longtap.agent.settings import Settings

    return Settings(
        history=cast(Any, history), without=cast(Any, tuple(without or ())), compact=compact, vision=not no_vision
    )


Limits = Annotated["agent.Limits", From(_limits)]
Prompt = Annotated["agent.Settings", From(_prompt)]
"""Only what shapes a turn's prompt, which training must match."""


def _settings(
    *,
    keep_going: KeepGoing = False,
    limits: Limits,
    prompt: Prompt,
    memory: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Set window, top, lambda, floor, rule_floor or encoder.")
    ] = None,
    counter_call: Annotated[
        bool, Option("--counter-call", help="Move the program counter in a model call of its own, as AgentProg does.")
    ] = False,
    summarizer: Summarizer = None,
    summarizer_url: Server = None,
    grounder: Annotated[
        str | None,
        Option(metavar="PROVIDER:NAME", help='A GUI model that finds what is described, as in "the red door".'),
    ] = None,
    grounder_url: Server = None,
    grounder_form: Annotated[
        str | None, Option(metavar="FORM", help="Such as ui-tars-1.5, if its name does not tell.")
    ] = None,
) -> agent.Settings:
    from longtap.agent.settings import Settings
    from longtap.memory.settings import MemorySettings

    rest: dict[str, Any] = {
        "limits": limits,
        "keep_going": keep_going,
        "memory": MemorySettings.of(o.pairs("--memory", memory)),
        "counter_call": counter_call,
        "summarizer": summarizer,
        "summarizer_url": summarizer_url,
        "grounder": grounder,
        "grounder_url": grounder_url,
        "grounder_form": grounder_form,
    }
    return Settings(**structs.asdict(prompt) | rest)


Settings = Annotated["agent.Settings", From(_settings)]
