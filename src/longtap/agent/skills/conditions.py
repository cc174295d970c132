"""Answers a worded condition with no model, once an exact test has told its yes from its no.

A test is a candidate only if it accounts for all of the condition's words and values. "{name} is overdue" is thus never
taken for "{name} is shown", however well the examples so far agree.
"""

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import Literal

from longtap.agent.exact import holds
from longtap.agent.skills.book import Book
from longtap.agent.skills.givens import Givens, key_of
from longtap.agent.skills.outcome import is_true, write_test
from longtap.agent.skills.pages import fits, page_of
from longtap.agent.skills.replay import parse_move
from longtap.agent.skills.vocabulary import words_of
from longtap.core.anchors import find_anchors
from longtap.core.command import Label, StateTest, Target
from longtap.core.errors import StepError
from longtap.core.layout import layout_of
from longtap.core.novelty import sightings
from longtap.core.screen import Screen
from longtap.memory.learned import Verdict
from longtap.program.syntax import Expect, Expr, Text

_ABOUT_PRESENCE = words_of(
    "not no still already yet currently now shown shows showing visible displayed appears listed exists existing "
    "present absent missing gone available contains says marked named called titled status state page screen list "
    "table row record entry item button link message text label checkbox box switch checked ticked enabled disabled "
    "active more"
)
_LONGEST_LABEL = 60
_STATES: tuple[Literal["shown", "checked", "enabled"], ...] = ("shown", "checked", "enabled")


def note_verdict(book: Book, givens: Givens, page: Screen, answer: bool) -> None:
    scope = givens.session.scope
    truths = frozenset(write_test(test) for test in _tests(page, givens) if is_true(scope.bind(test), page))
    book.keep(Verdict(key_of(givens.step), page.app, page_of(page, givens), truths, answer))


def deciding_tests(verdicts: Iterable[Verdict]) -> dict[str, bool]:
    """The tests that agree with every verdict so far, each with the answer that its being true means."""
    known = list(verdicts)
    yes, no = ([verdict.truths for verdict in known if verdict.answer is answer] for answer in (True, False))
    if not yes or not no:
        return {}
    meaning_yes = frozenset.intersection(*yes).difference(*no)
    meaning_no = frozenset.intersection(*no).difference(*yes)
    return dict.fromkeys(sorted(meaning_yes), True) | dict.fromkeys(sorted(meaning_no), False)


def parse_test(test: str) -> StateTest[Text]:
    statement = parse_move(f"expect {test}").statement
    assert isinstance(statement, Expect) and isinstance(statement.condition, StateTest)
    return statement.condition


async def learned_answer(book: Book, givens: Givens) -> bool | None:
    stage = book.session.stage
    await stage.current()
    screen = await stage.whole()
    page = page_of(screen, givens)
    verdicts = [each for each in book.store.find(Verdict, key_of(givens.step)).values() if each.app == page.app]
    if not any(fits(verdict.page, page) for verdict in verdicts):
        return None
    answers = set()
    for written, meaning in deciding_tests(verdicts).items():
        try:
            test = book.session.scope.bind(parse_test(written))
            is_so = _is_there(test, screen) and await holds(stage, test)
        except StepError:
            return None
        if not is_so and _is_unclear(test, await stage.whole()):
            return None
        answers.add(is_so == meaning)
    return answers.pop() if len(answers) == 1 else None


def _is_there(test: StateTest[str], page: Screen) -> bool:
    return test.state == "shown" or is_true(test, page) is not None


def _is_unclear(test: StateTest[str], page: Screen) -> bool:
    """The row is not there to be asked about, or the words are there but not as a whole label."""
    label, near = test.target.label, test.target.near
    if label is None or not label.text.strip() or (near and not find_anchors(layout_of(page), near)):
        return True
    is_absent = is_true(StateTest(test.target, "shown"), page) is False
    return is_absent and bool(sightings(page, label.text, near))


def _tests(page: Screen, givens: Givens) -> Iterator[StateTest[Text]]:
    names = [page.app, page.title, *(element.label for element in page.elements if element.role == "heading")]
    asked = words_of(givens.wording)
    left = asked - _ABOUT_PRESENCE - words_of(" ".join(names))
    values = [Label(Text((Expr(name),))) for name in givens.named]
    if not left and 1 <= len(values) <= 2:
        yield from (StateTest(Target(order[0], near=(*order, None)[1]), "shown") for order in permutations(values))
    asked |= {"next"} if words_of("more pages") <= asked else set()
    for element in page.elements if len(values) <= 1 else ():
        own = words_of(element.label) if len(element.label) <= _LONGEST_LABEL else set()
        if own and left <= own <= asked | _ABOUT_PRESENCE and own & asked:
            target = Target(Label(Text((element.label,))), near=values[0] if values else None)
            yield from (StateTest(target, state) for state in (_STATES if element.is_control else _STATES[:1]))
