"""`longtap memory`: what is kept across runs."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from longtap.cli import options as o
from longtap.cli.terminal import output, output_json, say
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from longtap.memory.catalog import Kept

app = Typer(
    name="memory",
    help="List, add, forget and move what is kept across runs.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Kind = Annotated[str | None, Option("--kind", metavar="KIND", help="Only this kind, such as rule, skill or plan.")]
App = Annotated[str | None, Option("--app", metavar="APP", help="Only for this site or app.")]


@app.command("list")
def list_entries(
    kind: Kind = None,
    app: App = None,
    most: Annotated[int, Option("--last", min=1, metavar="N", help="How many to list.")] = 200,
    as_json: o.Json = False,
) -> None:
    """List the learned steps, kept plans, rules and experiences."""
    from longtap.memory import catalog

    found = list(islice(catalog.listing(kind, app), most + 1))
    if as_json:
        output_json({"entries": [_summary(kept) for kept in found[:most]]})
    elif found:
        output(f"{'ID':<17}{'USES':>5}  {'APP':<25} WORDS")
        for kept in found[:most]:
            output(
                f"{kept.id:<17}{kept.uses:>5}  {kept.record.app or '(any)':<25} {' '.join(kept.title.split())[:100]}"
            )
    else:
        say("Nothing matches." if kind or app else 'Nothing is kept yet. Add a rule with: longtap memory add "TEXT"')
    if len(found) > most:
        say(f"There are more than these {most}. Use --last, --kind or --app.")


@app.command()
def show(entry: Annotated[str, Argument(metavar="ID")], as_json: o.Json = False) -> None:
    """Print one entry whole."""
    import yaml
    from msgspec import to_builtins

    from longtap.memory import catalog

    [kept] = catalog.find(entry)
    fields = {"id": kept.id, "uses": kept.uses, **to_builtins(kept.record, order="deterministic")}
    if as_json:
        output_json(fields)
        return
    fields = {name: value for name, value in fields.items() if name not in ("type", "screen")}
    if "source" in fields:
        fields["source"] = fields["source"].splitlines()
    output(yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1000).rstrip())


@app.command()
def add(text: Annotated[str, Argument(metavar="RULE", help="The rule in words.")], app: App = None) -> None:
    """Add a rule, for one site or app or for all of them."""
    from longtap.memory import catalog

    output(catalog.add_rule(text, app or "").id)


@app.command()
def forget(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...")] = None,
    kind: Kind = None,
    app: App = None,
    everything: Annotated[bool, Option("--all", help="Forget everything.")] = False,
) -> None:
    """Forget entries, by id or by kind and app."""
    from longtap.memory import catalog

    if [bool(ids), bool(kind or app), everything].count(True) != 1:
        raise InputError("Say what to forget in one way: ids, or --kind and --app, or --all.")
    say(f"Forgot {_entries(catalog.forget(catalog.find(*ids) if ids else catalog.listing(kind, app)))}.")


@app.command()
def export(
    file: Annotated[Path | None, Argument(metavar="[FILE.json]", help="Default: standard output.")] = None,
    kind: Kind = None,
    app: App = None,
) -> None:
    """Write the entries as JSON. Experiences hold a small screenshot."""
    from longtap.memory import catalog, exchange

    chosen = list(catalog.listing(kind, app))
    data = exchange.export(chosen)
    if file is None:
        sys.stdout.buffer.write(data + b"\n")
        return
    try:
        file.touch(mode=0o600)
        file.write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from error
    say(f"Wrote {_entries(len(chosen))} to {file}.")


@app.command("import")
def import_entries(file: Annotated[Path, Argument(metavar="FILE.json")]) -> None:
    """Add the entries of an exported file. Its steps will be replayed, so import only what you trust."""
    from longtap.memory import exchange

    say(f"Imported {_entries(len(exchange.import_file(file)))}.")


def _summary(kept: Kept) -> dict[str, object]:
    return {"id": kept.id, "kind": kept.kind, "app": kept.record.app, "uses": kept.uses, "words": kept.title}


def _entries(count: int) -> str:
    return "1 entry" if count == 1 else f"{count} entries"
