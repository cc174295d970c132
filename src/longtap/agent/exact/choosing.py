"""`choose`, in a native select, a group of radio buttons or a drop-down of the page's own making."""

from msgspec.structs import replace

from longtap.agent.exact.acting import act_on, comes_true, set_checked
from longtap.agent.exact.locating import locate, reach
from longtap.agent.exact.searching import seek
from longtap.agent.exact.stage import Stage
from longtap.core.action import Action
from longtap.core.command import Label, Target
from longtap.core.errors import StepError
from longtap.core.listing import quoted
from longtap.core.matching import find
from longtap.core.screen import Element, Screen
from longtap.core.wording import name_element
from longtap.core.words import Phrase, fold, matches

_MOST_OPTIONS_NAMED = 15


async def choose(stage: Stage, option: str, target: Target[str], shown: Screen | None) -> None:
    shown = shown or stage.screen
    if target.label is not None:
        radio = Target(Label(option), "radio", near=target.label)
        await seek(stage, lambda page: find(page, target, "choose") or find(page, radio), stage.patience)
        page = await stage.whole()
        if find(page, radio) and not any(found.role == "select" for found in find(page, target, "choose")):
            return await set_checked(stage, _in_row(page, radio, target), True, None)
    control = await locate(stage, target, "choose", shown)
    if control.options:
        return await _choose_native(stage, option, target, shown)
    return await _choose_custom(stage, option, target, shown)


def _in_row(page: Screen, radio: Target[str], target: Target[str]) -> Target[str]:
    """Each row may have a group of the same name."""
    if target.near is None:
        return replace(radio, ordinal=target.ordinal)
    return replace(radio, near=target.near)


async def _choose_native(stage: Stage, option: str, target: Target[str], shown: Screen) -> None:
    # The choices may still be loading, as a country's cities are.
    select = await locate(stage, target, "choose", shown)
    await comes_true(
        stage,
        lambda page: (
            any(_offered(now, option) for now in page.elements if now.ref == select.ref)
            or all(now.ref != select.ref for now in page.elements)
        ),
    )
    select = await locate(stage, target, "choose", shown)
    choices = _offered(select, option)
    if len(choices) != 1:
        raise StepError(f"The {name_element(select)} has no one option {quoted(option)}. {_listing(select.options)}")
    select, _ = await act_on(stage, target, "choose", shown, Action("choose", text=choices[0]))

    def shows_it(page: Screen) -> bool:
        # A select that takes several choices lists them with commas.
        values = (f", {fold(now.value or '')}, " for now in page.elements if now.ref == select.ref)
        return all(f", {fold(choices[0])}, " in value for value in values)

    # A select that acts as a menu goes back to its prompt, but then the page has changed in some other way.
    page = await stage.whole()
    if not shows_it(page) and _labels(page) == _labels(stage.before[-1]) and not await comes_true(stage, shows_it):
        raise StepError(
            f"{quoted(option)} was chosen, but the {name_element(select)} shows {quoted(select.value or '')}."
        )


def _offered(select: Element, option: str) -> list[str]:
    if option in select.options:
        return [option]
    return list(dict.fromkeys(choice for choice in select.options if matches(Label(option), choice)))


async def _choose_custom(stage: Stage, option: str, target: Target[str], shown: Screen) -> None:
    control = await reach(stage, target, "choose", shown)
    closed = await stage.whole()
    is_open = "expanded" in control.states or bool(_options(closed, None, control, option))
    if not is_open:
        await act_on(stage, target, "choose", shown, Action("tap"))

    def options(page: Screen) -> list[Element]:
        return _options(page, closed, control, option)

    # A box that searches as one types may offer nothing until then.
    if control.role == "field" and "readonly" not in control.states and not options(await stage.whole()):
        await act_on(stage, target, "choose", shown, Action("type", text=option), incidental=not is_open)
    found = await seek(stage, options, stage.patience)
    page = await stage.whole()
    if len(found) != 1:
        offered = tuple(element.label for element in _arrivals(page, closed) if element.label)
        count = "no option" if not found else f"{len(found)} options"
        raise StepError(
            f"The {name_element(control)} is now open, but has {count} {quoted(option)}. {_listing(offered)}"
        )
    number = Target[str](number=page.elements.index(found[0]) + 1)
    await act_on(stage, number, "tap", page, Action("tap"), incidental=not is_open)

    def shows_it(now: Screen) -> bool:
        texts = (text for element in now.elements for text in (element.label, element.value or ""))
        return any(Phrase(found[0].label).starts([text]) for text in texts) or _labels(now) != _labels(closed)

    if not await comes_true(stage, shows_it):
        raise StepError(f"{quoted(option)} was tapped, but the {name_element(control)} does not show it.")


def _options(page: Screen, closed: Screen | None, control: Element, option: str) -> list[Element]:
    """What came with the opening and bears the option's name. Words that were on the page before are no option."""
    if closed is None:
        return [
            found
            for found in find(page, Target(Label(option), "option", near=Label(control.label)))
            if found.role == "option"
        ]
    named = [e for e in _arrivals(page, closed) if any(matches(Label(option), text) for text in (e.label, *e.aliases))]
    named = [element for element in named if element.ref != control.ref and element.role != "field"]
    marked = [element for element in named if element.role in ("option", "menuitem", "radio")]
    return (
        marked or [element for element in named if element.is_control] or named or _options(page, None, control, option)
    )


def _arrivals(page: Screen, closed: Screen) -> list[Element]:
    old = {(element.ref, element.label) for element in closed.elements if element.place != "hover"}
    return [
        element for element in page.elements if (element.ref, element.label) not in old and element.place != "covered"
    ]


def _labels(page: Screen) -> list[tuple[str, str | None]]:
    return [(element.label, element.value) for element in page.elements]


def _listing(options: tuple[str, ...]) -> str:
    more = ", …" if len(options) > _MOST_OPTIONS_NAMED else "."
    return f"It offers {', '.join(map(quoted, options[:_MOST_OPTIONS_NAMED])) or 'nothing'}{more}"
