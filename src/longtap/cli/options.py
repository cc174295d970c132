"""The options that several commands share, and how their text becomes API arguments."""

from typing import Annotated, Any

from typer import Argument, Option

from longtap.cli.commands import From
from longtap.core.errors import InputError

RunId = Annotated[str | None, Argument(metavar="[RUN]", help="A run's id, or a part of it. Default: the latest.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]

ModelName = Annotated[
    str | None, Option("--model", metavar="PROVIDER:NAME", help="Such as openai:NAME, anthropic:NAME or local:NAME.")
]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="The address of the model's server.")]
Secret = Annotated[
    list[str] | None,
    Option(
        "--secret",
        metavar="NAME[@HOST]",
        help="An environment variable that is never shown or stored, and is typed only on the starting site or HOST.",
    ),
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


def _inputs(
    data: Annotated[
        list[str] | None, Option(metavar="NAME=FILE", help="A table: CSV, TSV, xlsx, JSON or JSON Lines.")
    ] = None,
    var: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A variable that holds text.")] = None,
    secret: Secret = None,
) -> dict[str, Any]:
    return {"data": pairs("--data", data), "variables": pairs("--var", var), "secrets": secret or ()}


Inputs = Annotated[dict[str, Any], From(_inputs)]
