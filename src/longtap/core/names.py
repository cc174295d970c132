"""How a column's header becomes the name that a program writes after the dot."""

import keyword
import unicodedata

_APOSTROPHES = "'’"


def field_name(header: str) -> str:
    """`First Name` becomes `first_name`, in any script. The result is an identifier, and is its own field name."""
    # Soft hyphens, direction marks and byte order marks cannot be seen, so they must not split a word.
    seen = "".join(c for c in header if unicodedata.category(c) != "Cf" and c not in _APOSTROPHES)
    # Python reads identifiers in NFKC, so a name in another form could never be looked up.
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", seen).replace("İ", "i").lower())
    words = _words(text) or _words(" ".join(unicodedata.name(c, "") for c in text if not c.isspace()).lower())
    name = "_".join(words) or "column"
    if not name.isidentifier():
        return f"column_{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


def _words(text: str) -> list[str]:
    return "".join(c if c != "_" and f"a{c}".isidentifier() else " " for c in text).split()
