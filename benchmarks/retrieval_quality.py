"""How often memory offers the right experience for a held-out sandbox task, for each lambda and each floor.

The store holds one run of each AW-Extend task, made by its oracle program. An experience is right for a task of the
same kind, such as deleting expenses. The queries come from runs with other seeds: a screen from anywhere in the run,
with the task's own words or with a rewording. The rewordings are model-written, and a third of them are vague. There
are two held-out sets, with different seeds and rewordings. Each has only 36 wordings, and the gap between the sets
shows how far chance moves a figure. The best lambda is the one that does best on average over both, in both scopes.

`one_site` treats the whole phone as one app, like a large site with many sections. `by_app` is as longtap runs, where
only the current app's experiences compete. The encoders are real, and no language model is used.
"""

import json
import os
import tempfile
from pathlib import Path
from statistics import mean

from msgspec import structs
from support.measure import progress

import longtap
from longtap.agent.experience.review import Review
from longtap.evaluation.tasks import SUITES
from longtap.journal.log import Journal
from longtap.memory.encoders import encoders_for
from longtap.memory.entries import Experience, gist
from longtap.memory.retrieval import Retriever
from longtap.memory.store import MemoryStore
from longtap.memory.thumbnails import thumbnail

REWORDINGS = json.loads((Path(__file__).with_name("support") / "rewordings.json").read_text())
DEFAULTS = longtap.MemorySettings()
ENCODERS = encoders_for(DEFAULTS.encoder)
TENTHS = [tenth / 10 for tenth in range(11)]
ONE_SITE = "phone"
SCREENS_PER_RUN = 8


def kind_of(task):
    return next(kind for kind in REWORDINGS if task.name.startswith(kind))


def perform(task, seed):
    """The goal at its full size, and the journal of a short run of the same task."""
    trial = task.trial(seed, min(2, task.sizes[-1]))
    with tempfile.TemporaryDirectory() as folder:
        result = longtap.run(longtap.parse(trial.oracle), device=trial.device(Path(folder)), variables=trial.data)
    if faults := trial.check_run(result):
        raise SystemExit(f"The oracle of {task.name} failed: {result.reason} {faults}")
    progress(f"{task.name}, seed {seed}")
    return task.trial(seed).goal, Journal(Path(result.folder))


def remember(store, task):
    goal, journal = perform(task, seed=0)
    with journal, store.changing():
        review = Review(journal.entries(), {})
        screen = thumbnail(journal.frame(review.main_frame(review.main_app)).image)
        for app in (ONE_SITE, review.main_app):
            store.add(Experience(gist(goal), screen=screen, app=app, run=kind_of(task)))


def held_out(seed, rewordings):
    """Each query as its kind, its app, its intent and its screen. The launcher is left out, as it says nothing."""
    queries = []
    for kind, task in {kind_of(task): task for task in SUITES["aw-extend"]}.items():
        goal, journal = perform(task, seed)
        with journal:
            launcher, *frames = map(journal.frame, range(1, journal.frame_count + 1))
        frames = [frame for frame in frames if frame.app != launcher.app]
        for frame in (frames[n * len(frames) // SCREENS_PER_RUN] for n in range(SCREENS_PER_RUN)):
            screen = ENCODERS.screen(thumbnail(frame.image))
            queries += [
                (kind, frame.app, ENCODERS.text(gist(w)), screen) for w in (goal, *REWORDINGS[kind][rewordings])
            ]
    return queries


def offers(store, queries, by_app, **settings):
    """For each query, whether each experience that it is offered is right."""
    retriever = Retriever(store, structs.replace(DEFAULTS, **settings))
    return [
        [found.entry.run == kind for found in retriever.experiences_like(app if by_app else ONE_SITE, intent, screen)]
        for kind, app, intent, screen in queries
    ]


def right_first(store, queries, by_app):
    """By lambda, with no floor."""
    if by_app:
        homes = {(entry.run, entry.app) for _, entry in store.entries()}
        queries = [query for query in queries if query[:2] in homes]
    ranked = {weight: offers(store, queries, by_app, intent_weight=weight, floor=-1) for weight in TENTHS}
    return {weight: round(mean(rights[0] for rights in lists), 3) for weight, lists in ranked.items()}


def by_floor(store, queries):
    """On one site: the share of queries that are offered a right experience, and the share of offers that are right."""
    figures = {}
    for floor in (0, 0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7):
        lists = offers(store, queries, False, floor=floor)
        recall, precision = mean(map(any, lists)), mean(right for rights in lists for right in rights)
        figures[floor] = {"recall": round(recall, 3), "precision": round(precision, 3)}
    return figures


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["LONGTAP_HOME"] = home
        with MemoryStore() as store:
            for task in SUITES["aw-extend"]:
                remember(store, task)
            figures = {
                name: {
                    "queries": len(queries),
                    "right_first_one_site": right_first(store, queries, by_app=False),
                    "right_first_by_app": right_first(store, queries, by_app=True),
                    "by_floor": by_floor(store, queries),
                }
                for name, queries in (("first_set", held_out(1, slice(3))), ("second_set", held_out(2, slice(3, 6))))
            }
    curves = [each[scope] for each in figures.values() for scope in ("right_first_one_site", "right_first_by_app")]
    overall = {weight: round(mean(curve[weight] for curve in curves), 3) for weight in TENTHS}
    defaults = {"default_lambda": DEFAULTS.intent_weight, "default_floor": DEFAULTS.floor}
    print(json.dumps({"right_first": overall, "best_lambda": max(overall, key=overall.get), **defaults, **figures}))


if __name__ == "__main__":
    main()
