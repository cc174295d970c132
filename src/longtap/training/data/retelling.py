"""Tells a stretch of a run as an episode with one action a turn, whoever chose the actions at the time."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from msgspec import structs

from longtap.core.action import Action
from longtap.core.command import Command, Label, Target, Verb
from longtap.core.listing import list_screen
from longtap.core.matching import describe
from longtap.core.picture import in_picture
from longtap.core.screen import Element, Screen
from longtap.core.secrets import without_marks
from longtap.evaluation.episode import Episode, Move, RecordedStep, Sighting
from longtap.evaluation.moves import move_of, purpose_of
from longtap.evaluation.replay import WHOLE_TASK
from longtap.journal.log import Journal
from longtap.program import quote, show, write_command
from longtap.training.data.runs import Run, Stretch

_VERBS: dict[str, Verb] = {"switch_tab": "switch to tab", "reveal": "scroll to"}
_WITH_TEXT = frozenset({"open", "switch_tab", "type", "choose", "press", "upload"})


def retell(run: Run, stretch: Stretch) -> Episode:
    return Episode(run.journal.id, stretch.goal, tuple(_steps(run, stretch)))


def _steps(run: Run, stretch: Stretch) -> Iterator[RecordedStep]:
    """An action that changed nothing is left out, with its frames."""
    frame_at = [*(deed.frame for deed in run.deeds), run.journal.frame_count]
    sightings: tuple[Sighting, ...] = (Sighting(partial(frame_of, run.journal, frame_at[stretch.start])),)
    for number in range(stretch.start, stretch.end):
        deed, frames = run.deeds[number], range(frame_at[number] + 1, frame_at[number + 1] + 1)
        screen, after = (frame_of(run.journal, frame) for frame in (deed.frame, frame_at[number + 1]))
        if not deed.may_have_stored and _looks(screen) == _looks(after):
            continue
        later = tuple(Sighting(partial(frame_of, run.journal, frame), run.causes[frame]) for frame in frames)
        if command := command_of(deed.action, screen):
            yield _step(move_of(command, screen), write_command(command), sightings)
            sightings = later or (Sighting(sightings[-1].screen),)
        else:
            sightings += later
    assert WHOLE_TASK.keep
    answer = "done" if stretch.answer is None else show(stretch.answer)
    yield _step(Move("done", text=answer), f"set {WHOLE_TASK.keep.name} to {quote(answer)}\ndone", sightings)


def _step(move: Move, lines: str, sightings: tuple[Sighting, ...]) -> RecordedStep:
    return RecordedStep(move, lambda: sightings[-1].screen().image or b"", sightings=sightings, lines=lines)


def _looks(screen: Screen) -> object:
    return list_screen(screen) if any(element.label for element in screen.elements) else screen.image


def frame_of(journal: Journal, number: int) -> Screen:
    return without_marks(journal.frame(number))


def command_of(action: Action, screen: Screen) -> Command[str] | None:
    """None for what no line says, such as putting the keyboard away."""
    verb = _VERBS.get(action.kind) or cast(Verb, action.kind.replace("_", " "))
    target = target_of(action.element, screen, verb) if action.element else None
    if action.point and not (action.element and action.element.is_control and "drawn" not in action.element.states):
        target = Target(point=in_picture(action.point, screen))
    if target is None and (action.element or verb == "scroll to"):
        return None
    text = action.text if action.kind in _WITH_TEXT else None
    destination = action.destination and Target[str](point=in_picture(action.destination, screen))
    through = tuple(Target[str](point=in_picture(point, screen)) for point in action.through)
    return Command(verb, text, target, destination, direction=action.direction, through=through)


def target_of(element: Element, screen: Screen, verb: Verb) -> Target[str] | None:
    """The simplest words that find it, or else its number."""
    numbered = tuple(structs.replace(each, ref=str(number)) for number, each in enumerate(screen.elements, 1))
    same = (
        each for each in numbered if (each.role, each.label, each.box) == (element.role, element.label, element.box)
    )
    if (listed := next(same, None)) is None:
        return Target(Label(element.label)) if element.label else None
    in_words = describe(structs.replace(screen, elements=numbered), listed, purpose_of(verb))
    return in_words or Target(number=int(listed.ref))
