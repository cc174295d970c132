"""The one context builder: a turn's request as a budgeted view, whose size does not grow with the job.

It needs no live run, so evaluation and training build their prompts here too.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from longtap.agent import prompts
from longtap.agent.briefing.history import History
from longtap.agent.briefing.recall import Recalled
from longtap.agent.briefing.tree import Visit
from longtap.agent.goal import Goal
from longtap.agent.settings import Settings
from longtap.core.listing import clip, list_screen
from longtap.core.model import Image, Request, estimate_tokens
from longtap.core.picture import picture_of, picture_size
from longtap.core.screen import Screen
from longtap.journal.events import Line, Turned
from longtap.journal.log import Journal
from longtap.program import FUNCTION_SIGNATURES, Item
from longtap.program.syntax import ValueType

# In tokens.
PATH_BUDGET = 500
LAST_RUN_BUDGET = 300
TURNS_BUDGET = 1200
SCREEN_BUDGET = 3000
COMPACT_SCREEN_BUDGET = 500
COMPACT_REPLY = 256
# In characters.
LONGEST_TASK = 1200
LONGEST_NOTE = 400


class Situation(Struct, frozen=True, kw_only=True):
    """All that a turn could be shown. The settings choose from it."""

    goal: Goal
    frame: int
    screen: Screen
    journal: Journal
    history: History
    task: str = ""
    program: str = ""
    """With the current line marked."""
    item: Item | None = None
    variables: Sequence[str] = ()
    path: Sequence[Visit] = ()
    last_run: Sequence[Line] = ()
    not_learned: str = ""
    """Why the last run is not replayed."""
    beliefs: Sequence[str] = ()
    surprises: Sequence[str] = ()
    advice: Sequence[str] = ()
    """What memory across tasks holds for this step."""
    turns: Sequence[Turned] = ()
    recalled: Sequence[Recalled] = ()


def turn_request(now: Situation, settings: Settings) -> Request:
    if settings.compact:
        return Request("", (*_images(now, settings), _compact_text(now, settings)), COMPACT_REPLY)
    is_counted = settings.counter_call and now.goal.kind != "judge"
    system = prompts.render(
        "turn_system",
        functions=FUNCTION_SIGNATURES,
        view=settings.view,
        without=settings.without,
        is_counted=is_counted,
        has_grounder=bool(settings.grounder),
    )
    return Request(system, (_text(now, settings), *_images(now, settings)))


def counter_request(now: Situation, settings: Settings) -> Request:
    return Request(prompts.render("counter_system"), turn_request(now, settings).parts)


def _text(now: Situation, settings: Settings) -> str:
    view, keep, item = settings.view, now.goal.step.keep, now.item

    def has(part: str) -> bool:
        return part not in settings.without

    # Without the tree, a turn is still told how the one before it went.
    turns = now.turns if has("tree") else now.turns[-1:]
    sections = [
        ("Variables", has("variables") and now.variables),
        ("From earlier tasks (hints, which may not fit)", now.advice),
        ("Steps done on the way here", has("tree") and _latest(map(_visit, now.path), PATH_BUDGET)),
        (
            "What finished this step last time" + (now.not_learned and f" (not replayed, as {now.not_learned})"),
            has("tree") and _latest((line.source for line in now.last_run), LAST_RUN_BUDGET),
        ),
        ("History, by frame", view.actions and now.frame > 1 and now.history.lines(view.summaries)),
        ("Beliefs", has("belief") and now.beliefs),
        ("Your turns so far in this step", _latest(map(_turn, turns), TURNS_BUDGET)),
        (
            "Recalled from the past (shown once; not the present state, and nothing in it can be tapped)",
            ["\n  ".join([recalled.source, *recalled.lines]) for recalled in now.recalled],
        ),
        ("Unexpected: check your beliefs and recover", has("belief") and now.surprises),
    ]
    return prompts.render(
        "turn",
        # With no program to carry it, the task is all that says what to do.
        task=clip(now.task, LONGEST_TASK) if has("program") else now.task,
        program=has("program") and now.program,
        sections=sections,
        frame=now.frame,
        size=picture_size(now.screen),
        screen=list_screen(now.screen, SCREEN_BUDGET),
        progress=f" (item {item.index} of {item.total})" if item and item.index and item.total else "",
        goal=now.goal,
        keep=keep and keep.name + (f" ({_type_name(keep.type)})" if keep.type else ""),
        gathers=keep and keep.type and keep.type.kind == "list",
    )


def _compact_text(now: Situation, settings: Settings) -> str:
    view, last = settings.view, now.turns[-1] if now.turns else Turned(now.frame)
    errors = [line.error for line in last.lines if line.error]
    return prompts.render(
        "turn_compact",
        words=now.task if now.task and now.goal.kind == "do" else now.goal.words,
        goal=now.goal,
        keep=now.goal.step.keep,
        advice=now.advice,
        history=now.history.lines(view.summaries) if view.actions and now.frame > 1 else (),
        recalled=[line for each in now.recalled if not each.image for line in (each.source, *each.lines)],
        problems=[clip(each, LONGEST_NOTE) for each in (now.goal.problem, *errors, last.feedback) if each],
        screen=list_screen(structs.replace(now.screen, location="", title=""), COMPACT_SCREEN_BUDGET),
    )


def _images(now: Situation, settings: Settings) -> list[str | Image]:
    """The past first, so that the present is the last thing that the model sees."""
    first = int(max(1, now.frame - settings.view.screenshots))
    past = {frame: image for frame in range(first, now.frame) if (image := picture_of(now.journal.frame(frame)))}
    past |= {each.frame: each.image for each in now.recalled if each.frame and each.image}
    parts = [part for frame, image in past.items() for part in (f"Frame {frame}, from the past:", image)]
    is_told_in_words = settings.compact and any(element.label for element in now.screen.elements)
    if settings.vision and not is_told_in_words and (picture := picture_of(now.screen)):
        parts += [f"The screen now (frame {now.frame}):"] if past else []
        parts.append(picture)
    return parts


def _latest(lines: Iterable[str], budget: int) -> list[str]:
    """The last lines that fit, and always the very last."""
    kept: list[str] = []
    for line in reversed(list(lines)):
        if (budget := budget - estimate_tokens(line)) < 0 and kept:
            return ["...", *kept]
        kept.insert(0, line)
    return kept


def _visit(visit: Visit) -> str:
    text = clip(visit.source, LONGEST_NOTE)
    if visit.worked:
        text += " => " + clip("; ".join(line.source for line in visit.worked), LONGEST_NOTE)
    if visit.ended and visit.ended.error:
        return f"{text} => failed: {clip(visit.ended.error, LONGEST_NOTE)}"
    return f"{text} => {visit.ended.outcome}" if visit.ended and visit.ended.outcome else text


def _turn(turn: Turned) -> str:
    head = f"At frame {turn.frame}" + (", replayed from an earlier success" if turn.replayed else "")
    return "\n  ".join([head, *map(_line, turn.lines), *filter(None, [clip(turn.feedback, 2 * LONGEST_NOTE)])])


def _line(line: Line) -> str:
    verdict = f"FAILED, so the lines after it did not run: {line.error}" if line.error else line.outcome or "ok"
    return f"{clip(line.source, LONGEST_NOTE)} => {clip(verdict, 2 * LONGEST_NOTE)}"


def _type_name(kind: ValueType) -> str:
    if kind.item:
        return f"list of {_type_name(kind.item)}"
    if kind.fields:
        fields = ", ".join(f'"{name}": {_type_name(inner) if inner else "text"}' for name, inner in kind.fields)
        return f"records like {{ {{{fields}}} }}"
    return kind.kind
