"""`longtap export`."""

from longtap.cli import options as o
from longtap.cli.terminal import output, output_json, say


def export(run: o.RunId = None, as_json: o.Json = False) -> None:
    """Print a run's program with its learned steps written out."""
    import longtap

    exported = longtap.export(run)
    if as_json:
        output_json(exported)
        return
    output(exported.program.rstrip())
    for line, why in exported.open_lines.items():
        say(f"This line still needs a model, because {why}: {line}")
