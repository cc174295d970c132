"""The time and recall of a search among very many experiences, all of one app, which is the worst case.

The keys are synthetic, of the encoders' sizes, so the time leaves out encoding the query. Intents cluster in topics of
very unequal size, which themselves cluster. A topic has three usual kinds of screen, but one entry in five has any
kind. Each query is a fresh draw. Recall is against an exact scan of the keys before they were rounded for storage.

The searches run in a process of their own, and each opens the store anew, as a turn does.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from support.measure import progress, run_process

from longtap.memory.clusters import unit
from longtap.memory.encoders import encoders_for
from longtap.memory.entries import Experience
from longtap.memory.index import pack
from longtap.memory.retrieval import Retriever
from longtap.memory.settings import MemorySettings
from longtap.memory.store import MemoryStore

APP = "shop.example"
INTENT_SIZE, SCREEN_SIZE = 384, 512
TOPICS, FIELDS, KINDS_OF_SCREEN = 2000, 50, 500
BATCH = 50_000
SETTINGS = MemorySettings(top=10, floor=0)


class Keys:
    """Two intents of one topic have a cosine near 0.7, and two of one field near 0.25."""

    def __init__(self):
        self._random = np.random.default_rng(0)
        self._topics = self._near(self._noise(FIELDS, INTENT_SIZE)[np.arange(TOPICS) % FIELDS], 1.35)
        self._screens = self._near(self._noise(1, SCREEN_SIZE).repeat(KINDS_OF_SCREEN, axis=0), 1)
        self._usual_screens = self._random.integers(KINDS_OF_SCREEN, size=(TOPICS, 3))
        self._shares = np.arange(1, TOPICS + 1) ** -0.5

    def draw(self, count):
        random = self._random
        topics = random.choice(TOPICS, count, p=self._shares / self._shares.sum())
        usual = self._usual_screens[topics, random.integers(3, size=count)]
        screens = np.where(random.random(count) < 0.8, usual, random.integers(KINDS_OF_SCREEN, size=count))
        return self._near(self._topics[topics], 0.65), self._near(self._screens[screens], 0.4)

    def _noise(self, *shape):
        return unit(self._random.standard_normal(shape, np.float32))

    def _near(self, centres, distance):
        return unit(centres + distance * self._noise(*centres.shape))


def fill(entries, keys, intents, screens):
    """Returns the ids of each query's exact top 10."""
    best_ids, best_scores = np.zeros((len(intents), 0), int), np.zeros((len(intents), 0), np.float32)
    weight = SETTINGS.intent_weight
    with MemoryStore() as store:
        index = store.index(Experience, APP)
        for start in range(0, entries, BATCH):
            new_intents, new_screens = keys.draw(count := min(BATCH, entries - start))
            with store.changing():
                ids = np.array([store.add(Experience(f"Task {start + n}", app=APP, run="a")) for n in range(count)])
                index.use(encoders_for(SETTINGS.encoder).name)
                index.add(ids, pack(new_intents, new_screens))
            scores = np.hstack([best_scores, weight * intents @ new_intents.T + (1 - weight) * screens @ new_screens.T])
            ids = np.hstack([best_ids, np.tile(ids, (len(intents), 1))])
            best = np.argpartition(-scores, 10, axis=1)[:, :10]
            best_ids, best_scores = np.take_along_axis(ids, best, 1), np.take_along_axis(scores, best, 1)
            progress(f"{start + count:,} stored")
    return best_ids


def search(file):
    milliseconds, recalls = [], []
    with np.load(file) as queries:
        for intent, screen, exact in zip(queries["intents"], queries["screens"], queries["exact"], strict=True):
            start = time.perf_counter()
            with MemoryStore() as store:
                found = Retriever(store, SETTINGS).experiences_like(APP, intent, screen)
            milliseconds.append(1000 * (time.perf_counter() - start))
            recalls.append(len({each.id for each in found} & set(exact.tolist())) / len(exact))
    p50, p95 = np.percentile(milliseconds, [50, 95]).round(2).tolist()
    return {"p50_ms": p50, "p95_ms": p95, "recall": round(float(np.mean(recalls)), 4)}


def measure(entries, queries):
    with tempfile.TemporaryDirectory() as home:
        os.environ["LONGTAP_HOME"] = home
        keys, file, start = Keys(), Path(home, "queries.npz"), time.perf_counter()
        intents, screens = keys.draw(queries)
        np.savez(file, intents=intents, screens=screens, exact=fill(entries, keys, intents, screens))
        seconds = time.perf_counter() - start
        searched = run_process(sys.executable, __file__, "--search", file)
        return {
            "entries": entries,
            **searched.result,
            "search_process_mib": round(searched.peak_mib),
            "disk_mib": sum(each.stat().st_size for each in Path(home, "memory").iterdir()) >> 20,
            "build_seconds": round(seconds),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--search", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.search:
        print(json.dumps(search(given.search)))
    else:
        tenth = measure(given.entries // 10, given.queries)
        print(json.dumps({**measure(given.entries, given.queries), "at_a_tenth": tenth}))


if __name__ == "__main__":
    main()
