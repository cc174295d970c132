"""The words by which routine is told from judgement. Most are English; in other languages less is learned."""

import re
from collections.abc import Iterable

from longtap.core.words import Phrase, fold

_WORD = re.compile(r"[^\W\d_]+|\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
# Quoted text is data, and a confirmation that may not come is one that a skill can skip.
_NO_CUE = re.compile(r'"[^"]*"|“[^”]*”|\b(?:if|when) (?:asked|prompted)\b|\bconfirm\w* (?:\w+ ){0,2}if ne\w+')
_FILLER = re.compile(
    r"a|an|the|this|that|it|its|is|are|was|were|be|been|has|have|does|do|there|of|for|to|in|on|at|by|with|from|as|and"
)
_CONDITION = (
    r"\b(?:if|unless|when|whenever|whether|otherwise|else|except|only|depending|according"
    r"|si|sinon|caso|wenn|falls|sonst|если|jika)\b|如果|若|否则|否則|场合|場合|なら|경우"
)
_OPEN_ENDED = (
    r"\b(?:or|all|every|each|any|until|remaining|rest|needed|necessary|already|missing|exists?|decide"
    r"|judge|appropriate(?:ly)?|suitabl[ey]|fitting|proper(?:ly)?|correct(?:ly)?|best|relevant"
    r"|ou|oder|tod[oa]s|tou(?:te)?s|alle)\b|或|所有|每|すべて|全て"
)
_END_STATE = r"\b(?:ensure|sure)\b"
DISMISSIVE = re.compile(
    r"not now|no,? thanks?(?: you)?|(?:maybe |remind me |ask me )?later|close|dismiss|skip|got it|ignore|[×✕✖x]"
)
"""Labels that close a pop-up and agree to nothing."""


def words_of(text: str) -> set[str]:
    """Without small words, and with each in one form: "Contacts" is "contact", and "09" is "9"."""
    words = (word for word in _WORD.findall(fold(text)) if not _FILLER.fullmatch(word))
    return {word.lstrip("0") or "0" if word.isdigit() else _ENDING.sub("", word) for word in words}


ROUTINE = words_of(
    "add new create compose write edit change modify save apply submit send post ok done finish confirm continue next "
    "go search find filter more menu options details view open back home select entry item another"
)
"""What the controls that lead through any form are called."""
SUBMITTING = words_of("save submit send post apply changes ok done confirm add create")
RIVALS = [
    words_of("approve accept allow grant reject decline deny refuse"),
    words_of("like dislike upvote downvote"),
    words_of("pass fail true false"),
    words_of("keep archive spam escalate resolve"),
]
"""Between two buttons from one of these sets there is a decision."""


def singles_out(text: str) -> bool:
    """Whether a task treats some items otherwise than the rest."""
    return re.search(rf"{_CONDITION}|\b(?:those|who|whose|which)\b", _NO_CUE.sub(" ", fold(text))) is not None


def asks_for_judgement(text: str, only_sets: bool = False) -> bool:
    """Whether the actions that these words call for depend on what is found.

    Actions that `only_sets` a control's state bring about the same state from any other.
    """
    cues = [_CONDITION, _OPEN_ENDED, *([] if only_sets else [_END_STATE])]
    return re.search("|".join(cues), _NO_CUE.sub(" ", fold(text))) is not None


def compares(text: str) -> bool:
    return re.search(r"\b(?:\w{3,}est|most|least|first|last|next|top|due)\b|最", fold(text)) is not None


def speaks_of_time(text: str) -> bool:
    return re.search(r"\b(?:latest|newest|most recent(?:ly)?|oldest|earliest)\b", fold(text)) is not None


def says(text: str, phrase: str) -> bool:
    return bool(Phrase(phrase).starts([text]))


def mentions(text: str, label: str, others: Iterable[str] = ()) -> bool:
    """Whether `text` speaks of `label`, by the words that set it apart from the `others`."""
    own = words_of(label)
    rest = [words_of(other) for other in others if other != label]
    telling = {word for word in own if not any(word in other for other in rest)} or own
    return says(text, label) or (bool(telling) and 2 * len(telling & words_of(text)) >= len(telling))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
