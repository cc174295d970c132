"""The options that name a device. They are made from the flags that each kind declares."""

from collections.abc import Iterable
from inspect import Parameter, Signature
from typing import Annotated, Any

from typer import Option

from longtap.api.devices.spec import SHOW, DeviceSpec, Flag, kinds, spec_from
from longtap.cli.commands import From
from longtap.core.errors import InputError

Show = Annotated[bool | None, Option(SHOW.name, help=SHOW.help)]

_CHOOSERS = {flag: kind for kind in kinds().values() for flag in kind.chosen_by}
_FLAGS = list(dict.fromkeys([*_CHOOSERS, *(flag for kind in kinds().values() for flag in kind.tuned_by)]))


def _name(flag: Flag) -> str:
    return flag.name.removeprefix("--").replace("-", "_")


def _parameter(flag: Flag) -> Parameter:
    option = Option(flag.name, metavar=flag.value or None, help=flag.help)
    annotation = Annotated[str | None, option] if flag.value else Annotated[bool | None, option]
    return Parameter(_name(flag), Parameter.KEYWORD_ONLY, default=None, annotation=Show if flag == SHOW else annotation)


def _chosen(**options: Any) -> DeviceSpec | None:
    given = {flag: value for flag in _FLAGS if (value := options[_name(flag)]) is not None}
    chooser = next((flag for flag in given if flag in _CHOOSERS), None)
    kind = chooser and _CHOOSERS[chooser]
    for flag, value in given.items():
        if chooser and kind and flag not in (*kind.chosen_by, *kind.tuned_by):
            raise InputError(f"{flag.name} does not go with {chooser.name}.")
        # Alone, --show is for the device that a resumed run already has.
        if not kind and flag != SHOW:
            raise InputError(f"{flag.name} goes with {_one_of(f for f, k in _CHOOSERS.items() if flag in k.tuned_by)}.")
        if value == "" and flag in _CHOOSERS and not flag.value.startswith("["):
            raise InputError(f"The {flag.value} after {flag.name} is empty.")
    fields = {flag.field or _name(flag): flag.read(value) if flag.read else value for flag, value in given.items()}
    return spec_from(fields | {"type": kind.__name__}) if kind else None


def _one_of(flags: Iterable[Flag]) -> str:
    *others, last = (f"{flag.name} {flag.value}".strip() for flag in flags)
    return f"{', '.join(others)} or {last}" if others else last


vars(_chosen)["__signature__"] = Signature(list(map(_parameter, _FLAGS)))
AnyDevice = Annotated[DeviceSpec | None, From(_chosen)]


def required(device: AnyDevice) -> DeviceSpec:
    if device is None:
        raise InputError(f"Say what to drive: {_one_of(_CHOOSERS)}.")
    return device


Device = Annotated[DeviceSpec, From(required)]
