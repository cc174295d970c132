"""The ways in which a page, a URL or a message may repeat a value."""

import html
import json
import re
import unicodedata
from base64 import b64encode, urlsafe_b64encode
from html.entities import codepoint2name
from urllib.parse import quote, quote_plus

# Shorter values are often common words, and hiding those in every letter case would blind the model.
UNCOMMON_FROM = 8
_SHORTEST_STUMP = 4
_CUT = r"(?=…|\.\.\.)"


def usual_echoes(value: str) -> list[str]:
    """In a fixed order that begins with the value, so that a number can stand for one."""
    return [
        value,
        value.lower(),
        value.upper(),
        value.title(),
        value.capitalize(),
        " ".join(value.split()),
        quote(value),
        quote(value, safe=""),
        quote(value, safe="!'()*"),
        quote(value, safe="!$%&()*+,/:;=?@[\\]^`{|}"),
        quote_plus(value),
        quote_plus(value, safe="*").replace("~", "%7E"),
        json.dumps(value)[1:-1],
        json.dumps(value, ensure_ascii=False)[1:-1],
        html.escape(value),
        *_in_base64(value),
    ]


def echo_pattern(value: str) -> str:
    """Matches the value with any of its characters escaped in any way, and its start where the rest was cut off."""
    forms = dict.fromkeys(unicodedata.normalize(form, value.strip()) for form in ("NFC", "NFD"))
    spelled = ["".join(map(_character, re.sub(r"\s+", " ", form))) for form in forms]
    whole = "|".join([re.escape(value), *spelled, *map(re.escape, _in_base64(value))])
    if len(value) < UNCOMMON_FROM:
        return whole
    stumps = (re.escape(value[:length]) for length in range(min(len(value) - 1, 200), _SHORTEST_STUMP - 1, -1))
    return f"(?i:{whole})|(?:{'|'.join(stumps)}){_CUT}"


def _in_base64(value: str) -> list[str]:
    return [encode(value.encode()).decode().rstrip("=") for encode in (b64encode, urlsafe_b64encode)]


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    if character == " ":
        return r"(?:\s|\+|%(?:25)?(?:20|2[bB]|0[9aAdD])|\\+[nrt]|&nbsp;|&#32;)+"
    code, units = ord(character), character.encode("utf-16-be").hex(" ", 2).split()
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in character.encode()),
        "".join(rf"\\+u{unit}" for unit in units),
        rf"(?:%|\\+x){code:02x}",
        f"&(?:amp;)?(?:#0*{code}|#x0*{code:x}|{codepoint2name.get(code, 'apos' if code == 39 else f'#{code}')});",
    ]
    # Escapes come first, since `&` and `%` also begin their own.
    return rf"(?:(?i:{'|'.join(escapes)})|\\{{0,7}}{re.escape(character)})"
