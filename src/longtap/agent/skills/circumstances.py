"""What a model's actions may have rested on without using it: the place it began in, and values that it passed over."""

from longtap.agent.commands import SELF_CHECKING
from longtap.agent.safety.guards import expressions
from longtap.agent.skills.aiming import texts_in_row
from longtap.agent.skills.detours import is_action
from longtap.agent.skills.explaining import Explainer, has_value
from longtap.agent.skills.givens import Givens, UnlearnableError, scalars, uses
from longtap.agent.skills.outcome import write_test
from longtap.agent.skills.trace import Deed, index_of
from longtap.agent.skills.vocabulary import SUBMITTING, has_digit, says, singles_out, words_of
from longtap.core.command import Command, Label, StateTest, Target
from longtap.core.layout import layout_of
from longtap.core.page_text import is_editable
from longtap.core.roles import INPUT_ROLES, TOGGLE_ROLES
from longtap.core.screen import Element, Screen
from longtap.core.words import bare, without_currency
from longtap.program import write_command
from longtap.program.syntax import Expr, Text

_FEWEST_ROWS, _MOST_ROWS = 5, 50


def landmarks(page: Screen, givens: Givens) -> list[str]:
    """Checks for what the step speaks of and the first page already had, such as the right folder being open."""
    lines, layout = [], layout_of(page)
    for index, element in enumerate(page.elements):
        is_chosen_tab = element.role in ("tab", "link", "button") and "selected" in element.states
        if not (is_chosen_tab or (element.role == "heading" and layout.row_of(index) is None)) or not element.label:
            continue
        name = next((name for name, value in givens.named.items() if bare(value) == bare(element.label)), None)
        if name or (says(givens.wording, element.label) and not has_digit(element.label)):
            target = Target(Label(Text((Expr(name) if name else element.label,))), element.role)
            lines.append(f"expect {write_test(StateTest(target, 'selected' if is_chosen_tab else 'shown'))}")
    return list(dict.fromkeys(lines))


def row_guards(deed: Deed, target: Target[Text], way: list[Deed], givens: Givens) -> list[str]:
    """Checks that the row also holds the step's other values, by which the model may have known it."""
    index = index_of(deed.page, deed.element)
    anchor = next((label for label in (target.near, target.label) if label and has_value([label.text])), None)
    if index is None or anchor is None:
        return []
    texts = texts_in_row(layout_of(deed.page), index)
    in_row = {bare(form) for text in texts for form in (text, without_currency(text))}
    inputs = {bare(each.command.text or "") for each in way if each.command and each.verb in SELF_CHECKING}
    aimed_with = {expr.source.strip() for expr in expressions(target)}
    return [
        write_command(Command("expect", Text((Expr(name),)), near=anchor))
        for name, value in givens.named.items()
        if value.strip() and bare(value) in in_row - inputs and name not in aimed_with
    ]


def pin_unused(way: list[Deed], lines: str, with_checks: str, explainer: Explainer) -> None:
    """Leaving a value out is a decision too: it was empty, or the form's default was already right."""
    givens = explainer.givens
    submitted = _only_submitted(way)
    for name, value in givens.named.items():
        is_only_outcome = uses(with_checks, name) and _names_item(name, givens) and not _came_first(value, way, givens)
        if not (uses(lines, name) or value in submitted or is_only_outcome):
            explainer.pin(name)
    if not givens.is_open:
        return
    spare = {name for name in givens.loose if not uses(lines, name) and not uses(givens.other_steps, name)}
    untouched = _untouched(way)
    for name in spare:
        if "." in name and untouched and not givens.loose[name].strip():
            explainer.pin(name)
    task, program = givens.session.task, words_of(f"{givens.other_steps} {givens.wording}")
    for label in untouched:
        for name in spare.intersection(explainer.values_for(label)):
            explainer.pin(name)
        if singles_out(task) and says(task, label) and not words_of(label) <= program:
            raise UnlearnableError(f'the task leaves "{label}" to judgement')


def _names_item(expression: str, givens: Givens) -> bool:
    """Whether it is a column of words in which no two rows agree. That says which item this is, not what kind."""
    record, _, column = expression.partition(".")
    variables = givens.session.scope.visible()
    for rows in variables.values():
        if isinstance(rows, list) and len(rows) >= _FEWEST_ROWS and variables.get(record) in rows:
            cells = [dict(scalars({record: row})).get(f"{record}.{column}") for row in rows[:_MOST_ROWS]]
            return all(any(map(str.isalpha, cell or "")) for cell in cells) and len(set(cells)) == len(cells)
    return False


def _came_first(value: str, way: list[Deed], givens: Givens) -> bool:
    """Whether the app showed it before it was told of the item: as a form's default, or as the record in turn."""
    for deed in filter(is_action, way):
        assert deed.command is not None
        if deed.verb != "open" and any(says(f"{e.label} {e.value or ''}", value) for e in deed.page.elements):
            return True
        if any(says(write_command(deed.command), each) for each in givens.named.values()):
            break
    return False


def _only_submitted(way: list[Deed]) -> set[str]:
    """What stood in the form, if all that the step did was to send it. Such a value says which form, and not how."""
    match list(filter(is_action, way)):
        case [Deed(verb="tap", element=Element(label=label), page=page)] if set() < words_of(label) <= SUBMITTING:
            return {element.value for element in page.elements if is_editable(element) and element.value}
    return set()


def _untouched(way: list[Deed]) -> set[str]:
    """The labels of the controls that were left alone, on the pages where others were filled in."""
    forms = [deed.page for deed in way if deed.verb in SELF_CHECKING]
    offered = {
        element.label for page in forms for element in page.elements if element.role in INPUT_ROLES | TOGGLE_ROLES
    }
    return set(filter(None, offered)) - {deed.element.label for deed in way if deed.element}
