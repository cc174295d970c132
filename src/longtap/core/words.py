"""Comparing words as a person reads them: whatever their case, spacing and decoration."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from longtap.core.command import Label

SEAM = "\x00"
"""Stands where two pieces of a line meet. The screen does not say whether there is a space."""

_LOOK_ALIKES = str.maketrans("‘’“”„‐‑–—−", '\'\'"""-----', SEAM)
_ICON_CATEGORIES = frozenset({"So", "Co"})
_ICONS = frozenset("×‹›«»•·⋮⋯←→↑↓↔▷◁")
_EDGE_MARKS = re.compile(r"^(?:[+<*] |\+(?=[^\W\d]))|(?: [>+]|\.\.\.)$")
# These scripts put no space after a word, so one may end at any letter.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "IDEOGRAPHIC")
_SPACE_IN_WORDS = re.compile(r"(?<!\d) | (?!\d)")

_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+")
_ADDRESS_HEAD, _ADDRESS_TAIL = re.compile(r"[a-z0-9][.+'-]"), re.compile(r"[.-][a-z0-9]")


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    """`text` in one case, with single spaces, straight quotes and nothing invisible."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKC", text) if not _is_invisible(c))
    return " ".join(text.translate(_LOOK_ALIKES).casefold().split())


@lru_cache(maxsize=1 << 16)
def bare(text: str) -> str:
    """`fold`, and without icons or a trailing colon or asterisk. A label that is only an icon stays."""
    words = folded = fold(text)
    if not words.isascii():
        words = " ".join("".join(" " if _is_icon(c) else c for c in words).split())
    return _EDGE_MARKS.sub("", words.rstrip(":* ")).strip() or folded


def matches(label: Label[str], text: str) -> bool:
    """Whether `text` is what `label` names. Icons count only where both have them: "Buy 🥛" is not "Buy 🍞"."""
    if label.partial:
        return bool(part := fold(label.text)) and part in fold(text)
    return bool(text) and bare(label.text) == bare(text) and _icons_agree(label.text, text)


def matches_unspaced(label: Label[str], text: str) -> bool:
    """Whether they differ only as "Login" and "Log in" do."""
    return bool(text) and unspaced(label.text) == unspaced(text) and _icons_agree(label.text, text)


def join(pieces: Iterable[str]) -> str:
    """The pieces of a line as one text, with a space wherever a writer would have put one."""
    text = ""
    for piece in filter(None, pieces):
        tight = not text or text[-1] in "([“‘/" or piece[0] in ".,;:!?)]”’%/" or _is_unspaced(text[-1], piece[0])
        text += piece if tight else f" {piece}"
    return text


def without_currency(text: str) -> str:
    return "".join(c for c in text if unicodedata.category(c) != "Sc")


class Phrase:
    """Words to look for in running text."""

    def __init__(self, text: str) -> None:
        self._words = fold(text)
        letters = (f"[ {SEAM}]+" if c == " " else f"{re.escape(c)}{SEAM}?" for c in self._words)
        self._pattern = re.compile("".join(letters).removesuffix(f"{SEAM}?"))

    def may_be_in(self, pieces: Iterable[str]) -> bool:
        """A quick test of a whole page, which is never wrong when it says no."""
        return self._pattern.search(SEAM.join(map(fold, pieces))) is not None

    def starts(self, pieces: Iterable[str]) -> list[int]:
        """For each whole-word occurrence in a line, the index of the piece in which it starts."""
        line = SEAM.join(map(fold, pieces))
        found, position = [], 0
        while self._words and (match := self._pattern.search(line, position)):
            if _is_whole(line, match):
                found.append(line.count(SEAM, 0, match.start()))
                position = match.end()
            else:
                position = match.start() + 1
        return found


def _is_whole(line: str, match: re.Match[str]) -> bool:
    has_edges = _is_word_edge(line, match.start()) and _is_word_edge(line, match.end())
    return has_edges and not _is_negated(line, match) and not _is_part_of_address(line, match)


def _is_part_of_address(line: str, match: re.Match[str]) -> bool:
    """ann@example.com is neither mary.ann@example.com nor ann@example.com.au."""
    if not _ADDRESS.fullmatch(match[0]):
        return False
    return bool(_ADDRESS_HEAD.search(line[: match.start()][-2:]) or _ADDRESS_TAIL.match(line, match.end()))


def _is_word_edge(line: str, at: int) -> bool:
    if at in (0, len(line)):
        return True
    if any(re.fullmatch(r"\d[.,]\d", line[start : start + 3]) for start in (at - 2, at - 1) if start >= 0):
        return False
    before, after = line[at - 1], line[at]
    return not (_is_letter(before) and _is_letter(after)) or _is_unspaced(before) or _is_unspaced(after)


def _is_negated(line: str, match: re.Match[str]) -> bool:
    """5 is not to be found in -5, nor $5 in -$5, though it is in INV-5."""
    before = line[: match.start()]
    is_amount = match[0][0].isdigit() or not without_currency(match[0][0])
    return is_amount and before.endswith("-") and not before[-2:-1].isalnum()


def _is_letter(c: str) -> bool:
    return c == "_" or unicodedata.category(c)[0] in "LNM"


def _is_unspaced(*letters: str) -> bool:
    return all(not c.isascii() and unicodedata.name(c, "").startswith(_UNSPACED) for c in letters)


def _is_invisible(c: str) -> bool:
    return unicodedata.category(c) == "Cf" or "\ufe00" <= c <= "\ufe0f"


def _is_icon(c: str) -> bool:
    return c in _ICONS or unicodedata.category(c) in _ICON_CATEGORIES


def _icons_agree(one: str, other: str) -> bool:
    wanted, found = ("".join(filter(_is_icon, fold(text))) for text in (one, other))
    return not wanted or not found or wanted in found


@lru_cache(maxsize=1 << 16)
def unspaced(text: str) -> str:
    """`bare`, with spaces only between digits."""
    return _SPACE_IN_WORDS.sub("", bare(text))


def empty_caches() -> None:
    """They are sized for the largest page, and over a long job would fill with the rows of finished items."""
    for cached in (fold, bare, unspaced):
        cached.cache_clear()
