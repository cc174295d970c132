"""The options that several commands share, and how their text becomes API arguments."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap import Limits
    from longtap.api.devices import DeviceSpec

RunId = Annotated[str | None, Argument(metavar="[RUN]", help="A run's id, or a part of it. Default: the latest.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]

WebUrl = Annotated[str | None, Option("--web", metavar="URL", help="Use a browser, starting at this address.")]
AndroidSerial = Annotated[
    str | None, Option("--android", metavar="[SERIAL]", help="Use a phone: the only one, or a serial or HOST:PORT.")
]
UseSandbox = Annotated[bool, Option("--sandbox", help="Use the bundled practice phone.")]
Start = Annotated[
    str | None, Option("--start", metavar="FILE", help="A sandbox state to start from, in place of the seed's.")
]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Decides the sandbox's contents and faults.")]
Faults = Annotated[
    str,
    Option("--faults", metavar="LIST", help="Sandbox faults: popups, crashes, slow, reorder, layout, labels or all."),
]
Show = Annotated[bool, Option("--show", help="Show the browser's window.")]
Profile = Annotated[str | None, Option("--profile", metavar="NAME", help="Keep logins under this name.")]
Cdp = Annotated[str | None, Option("--cdp", metavar="URL", help="Attach to a running browser.")]
Viewport = Annotated[str, Option("--viewport", metavar="WxH", help="The browser's size.")]
DEFAULT_VIEWPORT = "1280x800"

Data = Annotated[
    list[str] | None, Option("--data", metavar="NAME=FILE", help="A table: CSV, TSV, xlsx, JSON or JSON Lines.")
]
Var = Annotated[list[str] | None, Option("--var", metavar="NAME=VALUE", help="A variable that holds text.")]
Secret = Annotated[
    list[str] | None,
    Option(
        "--secret",
        metavar="NAME[@HOST]",
        help="An environment variable that is never shown or stored, and is typed only on the starting site or HOST.",
    ),
]
Allow = Annotated[
    list[str] | None, Option("--allow", metavar="HOST", help="Another site to visit, or a ./folder to upload from.")
]
KeepGoing = Annotated[bool, Option("--keep-going", help="Set a failed item aside, and go on with the next.")]
Output = Annotated[
    str | None,
    Option("--output", metavar="FILE", help="Write what was gathered, or else each item's outcome: CSV, JSON or xlsx."),
]
Outcomes = Annotated[str | None, Option("--outcomes", metavar="FILE", help="Write each item's outcome.")]

ModelName = Annotated[
    str | None, Option("--model", metavar="PROVIDER:NAME", help="Such as openai:NAME, anthropic:NAME or local:NAME.")
]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="The address of the model's server.")]
NoVision = Annotated[bool, Option("--no-vision", help="Send the model no screenshots.")]
History = Annotated[
    str,
    Option(
        "--history",
        metavar="MODE",
        help="What a turn is given of the past: full, none, actions, last5, all, summaries, lookback, lookback-only "
        "or text.",
    ),
]
Without = Annotated[
    list[str] | None,
    Option("--without", metavar="PART", help="Switch off program, tree, variables, belief, skills or memory."),
]
Compact = Annotated[
    bool, Option("--compact", help="Use the short prompt that small models are trained on. Nothing is planned.")
]
CounterCall = Annotated[
    bool, Option("--counter-call", help="Move the program counter in a model call of its own, as AgentProg does.")
]
Summarizer = Annotated[
    str | None, Option("--summarizer", metavar="PROVIDER:NAME", help="A model that captions frames and judges actions.")
]
SummarizerUrl = Annotated[
    str | None, Option("--summarizer-url", metavar="URL", help="Its server. Default: --base-url, for one provider.")
]
Memory = Annotated[
    list[str] | None,
    Option("--memory", metavar="NAME=VALUE", help="Set window, top, lambda, floor, rule_floor or encoder."),
]
Grounder = Annotated[
    str | None,
    Option(
        "--grounder", metavar="PROVIDER:NAME", help='A GUI model that finds what is described, as in "the red door".'
    ),
]
GrounderUrl = Annotated[
    str | None, Option("--grounder-url", metavar="URL", help="Its server. Default: --base-url, for one provider.")
]
GrounderForm = Annotated[
    str | None, Option("--grounder-form", metavar="FORM", help="Such as ui-tars-1.5, if its name does not tell.")
]
MaxActions = Annotated[
    int | None, Option("--max-actions", min=1, metavar="N", help="Pause at the first item after this many actions.")
]
MaxCalls = Annotated[int | None, Option("--max-calls", min=1, metavar="N", help="Pause after this many model calls.")]
MaxTokens = Annotated[int | None, Option("--max-tokens", min=1, metavar="N", help="Pause after this many tokens.")]
MaxMinutes = Annotated[float | None, Option("--max-minutes", metavar="N", help="Pause at the first item after this.")]
MaxPasses = Annotated[
    int | None, Option("--max-passes", min=1, metavar="N", help="Pause a while loop after this many. Default: 10,000.")
]
MaxFailures = Annotated[
    int | None, Option("--max-failures", min=1, metavar="N", help="Pause after this many in a row. Default: 10.")
]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in given or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f'{option} takes a name, "=" and a value, as in: {option} rows={pair}')
        if name in found:
            raise InputError(f"{option} gives {name} twice.")
        found[name] = value
    return found


def limits(*given: float | None) -> "Limits":
    """In the order of the fields."""
    from longtap import Limits

    named: dict[str, Any] = dict(zip(Limits.__struct_fields__, given, strict=True))
    return Limits(**{name: most for name, most in named.items() if most is not None})


def server_of(helper: str | None, url: str | None, model: str | None, base_url: str | None) -> str | None:
    """A second model of the same provider is on the first one's server, unless it is given its own."""
    from longtap.api.defaults import choose_model

    model, base_url = choose_model(model, base_url)
    is_same_provider = helper and model and helper.partition(":")[0] == model.partition(":")[0]
    return url or (base_url if is_same_provider else None)


def chosen_device(
    web: str | None, android: str | None, sandbox: bool, show: bool, profile: str | None, cdp: str | None, viewport: str
) -> "DeviceSpec | None":
    from longtap.api.devices import Android, Sandbox, Web

    if android is not None:
        if web or sandbox or cdp or profile:
            raise InputError("--android does not go with --web, --sandbox, --cdp or --profile.")
        return Android(android)
    if sandbox:
        if web or cdp or profile:
            raise InputError("--sandbox does not go with --web, --cdp or --profile.")
        return Sandbox(show=show)
    if not (size := re.fullmatch(r"([1-9]\d{2,3})x([1-9]\d{2,3})", viewport)):
        raise InputError(f'--viewport takes a size such as {DEFAULT_VIEWPORT}, not "{viewport}".')
    return Web(web or "", show, profile, cdp, (int(size[1]), int(size[2]))) if web or cdp else None


def seeded(device: "DeviceSpec", seed: int | None, faults: str, start: str | None) -> "DeviceSpec":
    from longtap.api.devices import Sandbox

    if isinstance(device, Sandbox):
        return Sandbox(seed or 0, device.show, faults, start and str(Path(start).absolute()))
    if seed is not None or faults or start:
        raise InputError("--start, --seed and --faults go with --sandbox.")
    return device


def required(device: "DeviceSpec | None") -> "DeviceSpec":
    if device is None:
        raise InputError("Say what to drive: --web URL, --cdp URL, --android or --sandbox.")
    return device
