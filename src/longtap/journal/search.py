"""Full-text search over what the frames said.

The unit is a passage: a line of a screen with the line after it, since a label and its value often stand on two. A
passage is indexed once, with the spans of frames that showed it, so forty copies of a screen cost and count as one.
"""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, zip_longest

from msgspec import Struct

from longtap.core.listing import page_name
from longtap.core.page_text import page_text
from longtap.core.screen import Screen
from longtap.core.words import fold

SCHEMA = """
CREATE TABLE passages (id INTEGER PRIMARY KEY, page TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (page, text));
CREATE TABLE spans (passage INTEGER, first INTEGER, last INTEGER, PRIMARY KEY (passage, first)) WITHOUT ROWID;
CREATE INDEX open_spans ON spans (passage) WHERE last IS NULL;
CREATE VIRTUAL TABLE words USING fts5 (text, page, content = '', tokenize = 'porter unicode61 remove_diacritics 2');
"""
MOST_HITS = 8
MOST_TERMS = 16
LONGEST_EXCERPT = 240
MOST_LOOK_ALIKES = 3
COMMON = 400
"""A term in this many passages still counts toward the rank, but is too slow and too weak to find candidates by."""
_GAP = " … "

# These scripts put no space between words, so each letter is indexed alone and searched for in pairs.
_UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
_LETTER = re.compile(f"[{_UNSPACED}]")
_TERM = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|(?<=\w)[-.,:/@](?=\w))+")

type Passage = tuple[str, str]
"""The page's name, and the text."""


class Hit(Struct, frozen=True):
    frame: int
    """The first frame that showed it."""
    last_frame: int
    page: str
    text: str


def passages_of(screen: Screen) -> frozenset[Passage]:
    page, lines = page_name(screen), page_text(screen).split("\n")
    return frozenset(
        (page, f"{line}\n{following}".strip()) for line, following in zip_longest(lines, lines[1:], fillvalue="")
    )


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, frame: int, passages: frozenset[Passage]) -> None:
        """Only what came or went since the frame before is written."""
        rows = self._db.execute("SELECT page, text, id FROM spans JOIN passages ON id = passage WHERE last IS NULL")
        showing = {(page, text): number for page, text, number in rows}
        gone = [(frame - 1, number) for passage, number in showing.items() if passage not in passages]
        self._db.executemany("UPDATE spans SET last = ? WHERE passage = ? AND last IS NULL", gone)
        come = [(self._id(passage), frame) for passage in sorted(passages - showing.keys())]
        self._db.executemany("INSERT INTO spans VALUES (?, ?, NULL)", come)

    def _id(self, passage: Passage) -> int | None:
        if known := self._db.execute("SELECT id FROM passages WHERE page = ? AND text = ?", passage).fetchone():
            return int(known[0])
        number = self._db.execute("INSERT INTO passages (page, text) VALUES (?, ?)", passage).lastrowid
        self._db.execute("INSERT INTO words (rowid, page, text) VALUES (?, ?, ?)", (number, *map(_spaced, passage)))
        return number

    def search(self, query: str, newest: int, most: int = MOST_HITS) -> list[Hit]:
        """The best first, and one for each frame. `newest` is the number of the last frame."""
        terms = _terms(query)
        hits: dict[int, Hit] = {}
        look_alikes: Counter[str] = Counter()
        for number in self._ranked(terms):
            page, text = self._db.execute("SELECT page, text FROM passages WHERE id = ?", (number,)).fetchone()
            pattern = re.sub(r"\d+", "0", text)
            if look_alikes[pattern] >= MOST_LOOK_ALIKES:
                continue
            first, last = self._extent(number)
            if known := hits.get(first):
                joined = _join(known.text, text)
                if len(joined) <= LONGEST_EXCERPT:
                    hits[first] = Hit(first, min(known.last_frame, last or newest), page, joined)
            elif len(hits) == most:
                break
            else:
                look_alikes[pattern] += 1
                hits[first] = Hit(first, last or newest, page, _excerpt(text, terms))
        return list(hits.values())

    def frames_saying(self, phrase: str, newest: int, most: int) -> list[int]:
        """The latest frames at which a passage with this phrase came or was last shown, in order."""
        spans = self._db.execute(
            "SELECT first, coalesce(last, ?) FROM spans WHERE passage IN (SELECT rowid FROM words WHERE words MATCH ?)"
            " ORDER BY 2 DESC LIMIT ?",
            (newest, f"text : {_phrase(phrase)}", most),
        )
        return sorted({frame for span in spans for frame in span})

    def _extent(self, passage: int) -> tuple[int, int | None]:
        one = "SELECT first, last FROM spans WHERE passage = ? ORDER BY first {} LIMIT 1"
        earliest, latest = (self._db.execute(one.format(way), (passage,)).fetchone() for way in ("ASC", "DESC"))
        return earliest[0], latest[1]

    def _ranked(self, terms: list[str]) -> list[int]:
        counts = {phrase: self._count(phrase) for phrase in map(_phrase, terms)}
        known = [phrase for phrase, count in counts.items() if count]
        rare = [phrase for phrase in known if counts[phrase] < COMMON]
        if rare:
            queries = [f"({' OR '.join(rare)}) AND ({' OR '.join(known)})"]
        else:
            queries = [" AND ".join(known), " OR ".join(known)] if known else []
        for query in queries:
            found = self._db.execute(
                "SELECT bm25(words, 1, 0.5), -rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?",
                (query, COMMON * max(1, len(rare))),
            ).fetchall()
            if found:
                return [-number for _, number in sorted(found)[:COMMON]]
        return []

    def _count(self, phrase: str) -> int:
        capped = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        return int(self._db.execute(capped, (phrase, COMMON)).fetchone()[0])


def _join(excerpt: str, passage: str) -> str:
    """A new line is kept for lines that were neighbours on the screen, so that no label gets another's value."""
    runs, (first, _, second) = excerpt.split(_GAP), passage.partition("\n")
    if any(f"\n{passage}\n" in f"\n{run}\n" for run in runs):
        return excerpt
    for index, run in enumerate(runs if second else ()):
        if f"\n{run}".endswith(f"\n{first}"):
            runs[index] = f"{run}\n{second}"
            return _GAP.join(runs)
        if f"{run}\n".startswith(f"{second}\n"):
            runs[index] = f"{first}\n{run}"
            return _GAP.join(runs)
    return excerpt + _GAP + passage


def _spaced(text: str) -> str:
    return _LETTER.sub(r" \g<0> ", fold(text))


def _phrase(text: str) -> str:
    """In quotes, nothing that a user or a page wrote is query syntax."""
    return '"' + _spaced(text).replace('"', " ") + '"'


def _terms(query: str) -> list[str]:
    def pieces(run: str) -> Iterable[str]:
        return map("".join, pairwise(run)) if len(run) > 1 and _LETTER.match(run) else (run,)

    return list(dict.fromkeys(piece for run in _TERM.findall(fold(query)) for piece in pieces(run)))[:MOST_TERMS]


def _excerpt(text: str, terms: list[str]) -> str:
    """The part of a long passage that holds the most of the terms."""
    if len(text) <= LONGEST_EXCERPT:
        return text
    lower = text.lower()
    starts = [max(0, at - LONGEST_EXCERPT // 3) for term in terms if (at := lower.find(term)) >= 0] or [0]
    start = max(starts, key=lambda at: sum(term in lower[at : at + LONGEST_EXCERPT] for term in terms))
    end = start + LONGEST_EXCERPT
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
