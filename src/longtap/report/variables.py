"""The changes to a run's variables, as text for the page to replay."""

import re
from collections.abc import Iterator

from longtap.core.values import Value
from longtap.journal.events import Saved
from longtap.program import show
from longtap.program.scope import HIDDEN
from longtap.report.shapes import VariableChange

_LOCAL = re.compile(rf"^{HIDDEN}(\d+):(.*)")


def changes_of(saved: Saved) -> Iterator[VariableChange]:
    if saved.afresh:
        yield VariableChange("reset")
    for change in saved.changes:
        name = _LOCAL.sub(r"\2 (in call \1)", change.name)
        if name.startswith(HIDDEN):
            continue
        if change.how == "append":
            yield VariableChange("extend", name, _as_text([change.value]))
        else:
            yield VariableChange(change.how, name, _as_text(change.value))


def _as_text(value: Value) -> str | list[str] | dict[str, str]:
    if isinstance(value, list):
        return [show(item) for item in value]
    if isinstance(value, dict):
        return {name: show(item) for name, item in value.items()}
    return show(value)
