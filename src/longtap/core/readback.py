"""Whether a field holds what was typed. A field may dress a value up, but not change what it means."""

import re
import unicodedata
from decimal import Decimal

from longtap.core.words import without_currency

_SEPARATORS = re.compile(r"[\s\-()/._:]")
_AMOUNT = re.compile(r"(?P<sign>[-−]?)\+?(?P<digits>[\d.,'’]*\d)[.,]?")
_PLAIN_DECIMAL = re.compile(r"(?P<whole>\d*)(?:[.,](?P<fraction>\d+))?")
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'’])(?:\d{2,3}(?P=mark))*\d{3})(?:(?!(?P=mark))[.,](?P<fraction>\d+))?"
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATE_OR_TIME = re.compile(r"\d{1,4}([/.-])\d\d?\1\d{1,4}|\d\d?/\d{2,4}|\d\d?:\d\d")
_MASK = frozenset("•●*·")


def is_kept(typed: str, held: str, *, masked: bool = False) -> bool:
    typed, held = _tidy(typed), _tidy(held)
    if typed == held:
        return True
    if masked:
        return set(held) <= _MASK and len(held) == len(typed)
    wanted, found = _amount(typed), _amount(held)
    if wanted is not None and found is not None:
        return wanted == found and _leading_zeros(typed) <= _leading_zeros(held)
    if _is_negative(typed) != _is_negative(held) or (wanted is not None and re.search(r"\.\d+$|,\d\d?$", typed)):
        return False
    if _DATE_OR_TIME.fullmatch(typed) and len(_figures(held)) > 1:
        return _is_same_moment(typed, held)
    if _SEPARATORS.sub("", typed).removeprefix("+").isdecimal():
        return _SEPARATORS.sub("", typed) == _SEPARATORS.sub("", held)
    return _only_adds_separators(typed.casefold(), held.casefold())


def _is_same_moment(typed: str, held: str) -> bool:
    """A mask that takes digits alone turns 1/12/2027 into 11/22/027: the same digits, and another day."""
    wanted, found = _figures(typed), _figures(held)
    # A date field reports ISO text, in whatever order it shows the parts.
    is_reordered = bool(_ISO_DATE.fullmatch(typed)) != bool(_ISO_DATE.fullmatch(held))
    return not re.search(r"[^\d\s/.:-]", held) and (
        sorted(wanted) == sorted(found) if is_reordered else wanted == found
    )


def _figures(text: str) -> list[int]:
    return [int(figure) for figure in re.findall(r"\d{1,100}", text)]


def _tidy(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip().splitlines()
    return "\n".join(line.rstrip() for line in lines)


def _undressed(text: str) -> str:
    return "".join(c for c in without_currency(text) if not c.isspace() and c != "%")


def _amount(text: str) -> Decimal | None:
    """A lone comma before three digits is read as grouping, and a lone point as a decimal point."""
    amount = _AMOUNT.fullmatch(_undressed(text))
    if amount is None:
        return None
    digits = amount["digits"]
    grouped = None if re.fullmatch(r"\d+\.\d+", digits) else _GROUPED.fullmatch(digits)
    if (number := grouped or _PLAIN_DECIMAL.fullmatch(digits)) is None:
        return None
    whole = re.sub(r"\D", "", number["whole"])
    return Decimal(f"{'-' if amount['sign'] else ''}{whole or 0}.{number['fraction'] or 0}")


def _leading_zeros(text: str) -> int:
    zeros = re.match(r"0*(?=\d)", _undressed(text))
    return len(zeros[0]) if zeros else 0


def _is_negative(text: str) -> bool:
    return bool(re.fullmatch(r"[-−].*|\([\d.,]+\)", _undressed(text)))


def _only_adds_separators(typed: str, held: str) -> bool:
    rest = re.sub(r" +", " ", typed)
    for c in held:
        if rest.startswith(c):
            rest = rest[1:]
        elif c not in " -()/":
            return False
    return not rest
