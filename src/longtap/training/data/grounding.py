"""MASE's first stage: from an instruction to an element or a point, on one screen."""

from collections.abc import Iterator

from msgspec import structs

from longtap.core.listing import name_of
from longtap.evaluation.episode import Episode, Move, RecordedStep, holds
from longtap.evaluation.replay import pointing_task


def grounding_episodes(episode: Episode, task_is_a_target: bool, elements: bool) -> Iterator[tuple[Episode, str]]:
    """An episode for each tap that can be put in words, with its app. With `elements`, the answer is a number."""
    for step in episode.steps:
        if step.move.kind != "tap" or step.move.point is None or not (screen := step.screen()).image:
            continue
        grid = step.grid or screen.size
        listed = screen.elements if step.sightings else step.elements
        hit = [each for each in listed if each.place == "visible" and each.label and holds(each.box, step.move.point)]
        element = min(hit, key=lambda each: (not each.is_control, each.box.area), default=None)
        is_unique = element and sum((each.role, each.label) == (element.role, element.label) for each in listed) == 1
        name = episode.task if task_is_a_target else name_of(element) if element and is_unique else ""
        if not (words := step.instruction or (name and pointing_task(name))):
            continue
        alone = RecordedStep(
            Move("tap", step.move.point),
            step.image,
            grid,
            targets=step.targets or ((element.box,) if element else ()),
            elements=tuple(structs.replace(each, group=None) for each in listed),
            lines=f"tap [{listed.index(element) + 1}]" if elements and element else "",
        )
        yield Episode(episode.id, words, (alone,)), screen.app
