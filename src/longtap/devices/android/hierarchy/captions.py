"""Android does not tie a caption to its input, so the two are paired by where they stand."""

from longtap.core.layout import are_level
from longtap.core.roles import INPUT_ROLES, TOGGLE_ROLES
from longtap.devices.android.hierarchy.geometry import height
from longtap.devices.android.hierarchy.parts import Piece

_LONGEST_CAPTION = 40


def lend_captions(pieces: list[Piece]) -> None:
    for number, piece in enumerate(pieces):
        if piece.role in INPUT_ROLES:
            _caption_input(piece, pieces[max(number - 2, 0) : number])
        elif piece.role in TOGGLE_ROLES and not piece.label:
            beside = [o for o in pieces[max(number - 1, 0) : number + 2] if _is_free(o) and are_level(o.box, piece.box)]
            piece.label = beside[0].label if len(beside) == 1 else ""


def _caption_input(piece: Piece, before: list[Piece]) -> None:
    """A remark such as "(required)" may stand between the two."""
    line = [words for words in before if _is_free(before[-1]) and are_level(words.box, before[-1].box)]
    caption = next((words.label for words in reversed(line) if _introduces(words, piece)), "")
    if not piece.label:
        piece.label = caption
    elif caption and caption != piece.label:
        piece.aliases = (*piece.aliases, caption)


def _is_free(words: Piece) -> bool:
    return words.role == "text" and not words.is_taken


def _introduces(words: Piece, control: Piece) -> bool:
    a, b = words.box, control.box
    is_above = 0 <= b.top - a.center.y <= height(b) and abs(a.left - b.left) <= height(a)
    is_beside = are_level(a, b) and a.left < b.left
    return _is_free(words) and len(words.label) <= _LONGEST_CAPTION and (is_above or is_beside)
