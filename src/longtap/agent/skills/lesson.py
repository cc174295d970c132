"""Turns the trace of a step that succeeded into a skill, or says why it must not be repeated."""

from itertools import product

from msgspec.structs import replace

from longtap.agent.briefing.recall import RECALLS
from longtap.agent.commands import MOVES, READS, SELF_CHECKING, is_check
from longtap.agent.safety.guards import expressions
from longtap.agent.skills.aiming import Aim, aim, is_ordinal_given, label_readings, refuse_decision
from longtap.agent.skills.circumstances import landmarks, pin_unused, row_guards
from longtap.agent.skills.detours import answers_dialog, direct_way, is_action
from longtap.agent.skills.explaining import Explainer, has_value
from longtap.agent.skills.givens import Givens, UnlearnableError, digest, key_of
from longtap.agent.skills.outcome import check_readings, proof_of
from longtap.agent.skills.pages import anywhere_in, fits, has_next_page, page_of
from longtap.agent.skills.reading import is_end_of_thread, read_body, read_for
from longtap.agent.skills.trace import Deed, index_of
from longtap.agent.skills.vocabulary import asks_for_judgement
from longtap.core.command import Command, Verb
from longtap.core.labelled import own_value
from longtap.core.listing import quoted
from longtap.core.screen import Screen
from longtap.memory.learned import Move, Page, Skill
from longtap.program import quote, write_command
from longtap.program.syntax import Assign, Expr, Text

MOST_MOVES = 60
MOST_MEND_LINES = 3


def distil(deeds: list[Deed], givens: Givens, end: Screen) -> Skill:
    """`end` is the page on which the step was called done. Raises `UnlearnableError`."""
    if any(deed.verb in RECALLS | {"ask", "drag"} for deed in deeds):
        raise UnlearnableError("it looked back, asked a person or dragged")
    way = direct_way(deeds)
    actions = list(filter(is_action, way))
    if not way or len(way) > MOST_MOVES:
        raise UnlearnableError("it took no lines, or too many")
    only_sets = bool(actions) and all(deed.verb in SELF_CHECKING for deed in actions)
    if (actions or not givens.step.keep) and not givens.is_mend and asks_for_judgement(givens.wording, only_sets):
        raise UnlearnableError("its words leave something to judgement")
    if isinstance(line := givens.step.statement, Command) and not _stands_for(line, way):
        raise UnlearnableError("it was a recovery, not another way to do the line")
    if givens.is_open and not actions and not givens.step.keep:
        raise UnlearnableError("there was nothing to do")
    return _Lesson(way, givens, end).skill()


def _stands_for(line: Command[Text], way: list[Deed]) -> bool:
    verbs = [deed.verb for deed in way if not is_check(deed.step)]
    return verbs[-1:] == [line.verb] and len(verbs) <= MOST_MEND_LINES and not MOVES.intersection(verbs)


class _Lesson:
    def __init__(self, way: list[Deed], givens: Givens, end: Screen) -> None:
        self.way, self.givens, self.end = way, givens, end
        self.explainer = Explainer(givens)
        self.moves: list[Move] = []
        self.using: list[str] = []
        """The lines that put a value to use: actions, reads and guards, but not checks that come too late."""
        self.actions = list(filter(is_action, way))
        self.route: Deed | None = None

    def skill(self) -> Skill:
        first = self.way[0]
        if first.verb != "open":
            self._guard(landmarks(first.page, self.givens), first.page)
        self._follow_way()
        if self.route:
            raise UnlearnableError(f"nothing says why it chose the row of `{self.route.step.source}`")
        if not self.moves:
            raise UnlearnableError("none of its lines holds for another item")
        every_line = "\n".join(reading for move in self.moves for reading in move.readings)
        pin_unused(self.way, "\n".join(self.using), every_line, self.explainer)
        task = digest(self.givens.session.task) if self.explainer.needs_task else ""
        return Skill(key_of(self.givens.step), first.page.app, tuple(self.moves), self.explainer.pins, task)

    def _follow_way(self) -> None:
        sending = [deed for deed in self.actions if not deed.harmless and deed.verb not in MOVES]
        deciding = next(reversed(sending or self.actions), None)
        action: Deed | None = None
        is_proved, is_decided = False, deciding is None
        for deed in self.way:
            self.explainer.scratch = deed.scratch
            if is_check(deed.step):
                is_proved = self._check(deed, action, is_decided) or is_proved
                continue
            if is_action(deed):
                if action and action is deciding and not is_proved:
                    self._prove(action, deed.page, must=False)
                self._act(deed, action, is_deciding=deed is deciding)
                action, is_proved, is_decided = deed, False, is_decided or deed is deciding
            else:
                self._gather(deed)
                # A value that could be read is evidence enough of having got there.
                is_proved = is_proved or (deed.verb in READS and not sending)
        if action and not is_proved and action.verb not in MOVES | SELF_CHECKING:
            self._prove(action, self.end, must=action is deciding)
        elif action and action is deciding and not is_proved:
            self._prove(action, self.end, must=False)

    def _prove(self, action: Deed, after: Screen, *, must: bool) -> None:
        # An exact line has no check of its own, and nor need its mend.
        if self.givens.is_mend or action.verb in SELF_CHECKING:
            return
        if line := proof_of(action, after, self.explainer, "\n".join(self.using)):
            self._add_check((line,), after)
        elif must:
            raise UnlearnableError("nothing on the screen showed that it worked")

    def _check(self, deed: Deed, action: Deed | None, is_decided: bool) -> bool:
        is_the_step = not self.givens.is_open and not self.givens.is_mend
        # The model made sure of something about this item before it acted, and so must a replay.
        is_guard = not is_decided and self.givens.is_open and any(expressions(deed.step.statement))
        if action is None and not (is_the_step or is_guard or self.givens.step.keep):
            return False
        readings, is_proof = check_readings(deed, action, self.explainer)
        if readings or is_guard:
            self._add_check(readings or (deed.step.source,), deed.after)
            self.using += readings if is_the_step else ()
        elif is_the_step:
            raise UnlearnableError(f"`{deed.step.source}` is about this item alone")
        return is_proof

    def _act(self, deed: Deed, earlier: Deed | None, *, is_deciding: bool) -> None:
        written = deed.step.statement
        assert isinstance(written, Command)
        aimed = aim(deed, written.target, self.explainer) if written.target else None
        if aimed:
            self._note_aim(deed, aimed, earlier, is_deciding)
        commands = [
            replace(written, verb=_plain_verb(deed), text=text, target=target)
            for text, target in product(self._texts(deed, written), aimed.readings if aimed else [None])
        ]
        readings, page = tuple(map(write_command, commands)), self._page(deed.page)
        # A count of taps is a value that nothing explains, and doing a form twice would store it twice.
        if any(move.readings == readings and any(fits(known, page) for known in move.pages) for move in self.moves):
            raise UnlearnableError(f"it did `{deed.step.source}` twice")
        blank = deed.verb == "type" and deed.element is not None and not deed.element.value
        optional = answers_dialog(deed, earlier, self.givens) and not any(expressions(commands[0]))
        pages = self._apps(deed) if deed.verb in ("open", "home") else (page,)
        self._add(Move(readings, pages, blank, optional and len(self.actions) > 1))
        self.using += readings

    def _note_aim(self, deed: Deed, aimed: Aim, earlier: Deed | None, is_deciding: bool) -> None:
        if aimed.is_grounded:
            self.route = None
            self._guard(row_guards(deed, aimed.readings[0], self.way, self.givens), deed.page)
        elif aimed.is_route:
            self.route = deed
        label = aimed.readings[0].label
        if deed.verb == "tap" and not self.givens.is_mend and not (label and has_value([label.text])):
            follows_form = earlier is not None and earlier.verb in SELF_CHECKING
            refuse_decision(deed, self.explainer, is_bare=is_deciding and not deed.harmless and not follows_form)

    def _texts(self, deed: Deed, written: Command[Text]) -> list[Text | None]:
        assert deed.command is not None
        label = deed.element.label if deed.element else ""
        if written.text is None or written.verb == "press":
            return [written.text]
        if written.verb in ("open", "switch to tab"):
            return [*self.explainer.readings(written.text, "address")]
        texts = self.explainer.readings(written.text, "choice" if written.verb == "choose" else "input", label)
        if written.verb == "choose" and not has_value(texts):
            option, options = deed.command.text or "", deed.element.options if deed.element else ()
            if not self.explainer.is_asked_for(option, options, label):
                raise UnlearnableError(f"nothing says why {quoted(option)} was chosen")
        return [*texts]

    def _gather(self, deed: Deed) -> None:
        match deed.step.statement:
            case Assign() as assign:
                readings, pages = self._assignment(deed, assign)
            case Command() as written:
                readings, pages = self._passive(deed, written), (self._page(deed.page),)
        self._add(Move(readings, pages))
        self.using += readings

    def _assignment(self, deed: Deed, assign: Assign) -> tuple[tuple[str, ...], tuple[Page, ...]]:
        try:
            if isinstance(assign.value, Expr):
                self.explainer.vet(assign.value, "input")
                return (deed.step.source,), ()
            if not has_value([assign.value]):
                raise UnlearnableError("the result was the model's own")
            texts = self.explainer.readings(assign.value, "input")
            form = {"set": "set {1} to {0}", "append": "append {0} to {1}", "extend": "extend {1} with {0}"}[assign.how]
            return tuple(form.format(quote(text), assign.name) for text in texts), ()
        except UnlearnableError:
            keep = self.givens.step.keep
            if assign.how != "set" or keep is None or keep.name != assign.name:
                raise
            return read_for(deed.result, keep, deed, self.explainer), (self._page(deed.page),)

    def _passive(self, deed: Deed, written: Command[Text]) -> tuple[str, ...]:
        keep, target = deed.step.keep, written.target
        if written.verb in ("read list", "read table") and has_next_page(deed.page):
            raise UnlearnableError("the list has more pages")
        if target is None:
            anchors = label_readings(written.near, self.explainer, "choice")
            return tuple(write_command(replace(written, near=near), keep) for near in anchors)
        is_counted = target.ordinal is not None and not is_ordinal_given(target, self.givens)
        index = index_of(deed.page, deed.element)
        if written.verb == "read" and is_counted and is_end_of_thread(deed.page, index, target, self.givens):
            labels = label_readings(target.label, self.explainer, "control")
            return tuple(write_command(replace(written, target=replace(target, label=each)), keep) for each in labels)
        if written.verb == "read" and keep and index is not None and (target.number or target.point or is_counted):
            if body := read_body(index, keep, deed.page):
                self._guard([body[0]], deed.page)
                return body[1:]
            return read_for(own_value(deed.page.elements[index]), keep, deed, self.explainer)
        aimed = aim(deed, target, self.explainer)
        # The fixed part of a line, as in `read containing "Order no."`, is a caption and not a choice of row.
        is_caption = written.verb == "read" and target.label is not None and target.label.partial and not target.near
        self.route = deed if aimed.is_route and not is_caption else None if aimed.is_grounded else self.route
        return tuple(write_command(replace(written, target=each), keep) for each in aimed.readings)

    def _guard(self, lines: list[str], screen: Screen) -> None:
        for line in lines:
            self._add_check((line,), screen)
        self.using += lines

    def _add_check(self, readings: tuple[str, ...], screen: Screen) -> None:
        """That something is absent would hold on an error page too, so such a check needs the right kind of page."""
        is_negative = readings[0].startswith("expect no ") or readings[0].endswith(" is not shown")
        self._add(Move(readings, (self._page(screen) if is_negative else anywhere_in(self._page(screen)),)))

    def _add(self, move: Move) -> None:
        if not self.moves or move.readings != self.moves[-1].readings or move.pages != self.moves[-1].pages:
            self.moves.append(move)

    def _apps(self, deed: Deed) -> tuple[Page, ...]:
        """`open` works from any page, but the same words on another site are another job."""
        apps = {screen.app for each in self.way for screen in (each.page, each.after)} | {deed.page.app}
        return tuple(Page(app) for app in sorted(apps))

    def _page(self, screen: Screen) -> Page:
        return page_of(screen, self.givens)


def _plain_verb(deed: Deed) -> Verb:
    """A tap on a toggle would undo itself where the toggle is already set."""
    assert deed.verb is not None
    if deed.verb != "tap" or deed.element is None or deed.element.role not in ("checkbox", "switch", "radio"):
        return deed.verb
    return "uncheck" if "checked" in deed.element.states and deed.element.role != "radio" else "check"
