"""Decides whether a line is an exact step, a slip of the pen, or a step in plain words."""

import re
from collections.abc import Container

from longtap.core.command import Command
from longtap.program import limits
from longtap.program.commands import EXAMPLES, GIVES_RESULT, VERBS
from longtap.program.problems import LineError
from longtap.program.results import ARROW, parse_keep
from longtap.program.scanner import NAME, OPENERS, MismatchError, Scanner
from longtap.program.statements import BLOCK_COLON, COMMENT, HEADERS, KEYWORDS, SIMPLE, parse_statement
from longtap.program.syntax import Branch, Call, Expect, Keep, Open, Statement, While, Worded

type Parsed = tuple[Statement, Keep | None]

_FIRST_WORDS = sorted({phrase.split()[0] for phrase in KEYWORDS.split("|")})
# Each is one letter from a keyword, and an instruction in its own right.
_REAL_WORDS = frozenset({
    "tag", "tip", "top", "map", "cap", "zap", "get", "let", "see", "sent", "seat", "mail", "fill", "cover", "lead",
    "load", "draw", "clock", "flick", "task", "mask", "pack", "book", "lock", "loop", "reload", "expert", "report",
    "in", "is", "it", "of",
})  # fmt: skip


def parse_line(line: str, *, has_body: bool = False, in_reply: bool = False, used: Container[str] = ()) -> Parsed:
    """`used` holds the words that the program uses as variables."""
    if len(line) > limits.LINE_CHARACTERS:
        raise LineError(f"a line may have at most {limits.LINE_CHARACTERS:,} characters")
    scanner = Scanner(line, in_reply=in_reply)
    if scanner.take(r"do(?::|\s|$)(?!\s*(?:not|nothing)\b)"):
        return _open_step(scanner, used)
    keyword = scanner.word(KEYWORDS)
    if keyword is None:
        _refuse_slips(line, in_reply)
        return _open_step(Scanner(line), used)
    # "if {name} is away, skip them" is a sentence, and so is "for {name}, add a note".
    meant_as_exact = scanner.at_text and keyword not in ("if", "while", "for")
    if keyword in HEADERS:
        meant_as_exact |= has_body or BLOCK_COLON.search(line) is not None
    try:
        return _exact(keyword, scanner)
    except MismatchError as error:
        if keyword in HEADERS:
            _refuse_broken_header(line, keyword, has_body)
        if meant_as_exact or (in_reply and keyword not in HEADERS):
            raise _explained(error, keyword, line, in_reply) from None
    return _open_step(Scanner(line), used)


def _exact(keyword: str, scanner: Scanner) -> Parsed:
    statement = parse_statement(keyword, scanner)
    arrow = scanner.offset
    keep = parse_keep(scanner)
    scanner.take(r"[.;](?=\s|$)")
    if not scanner.at_end:
        raise scanner.mismatch("the end of the step")
    if keep and not (
        isinstance(statement, Call) or (isinstance(statement, Command) and statement.verb in GIVES_RESULT)
    ):
        raise MismatchError(f"`{keyword}` gives no result to keep", arrow)
    return statement, keep


def _parsed_exactly(line: str, in_reply: bool = False) -> Statement | None:
    scanner = Scanner(line, in_reply=in_reply)
    keyword = scanner.word(KEYWORDS)
    try:
        return _exact(keyword, scanner)[0] if keyword else None
    except LineError:
        return None


def _explained(error: LineError, keyword: str, line: str, in_reply: bool) -> LineError:
    example = EXAMPLES[VERBS[keyword]] if keyword in VERBS else (HEADERS | SIMPLE)[keyword]
    message = error.message
    if not in_reply and keyword not in HEADERS:
        message += " (a step in plain words can start with `do`)"
    elif keyword.startswith("for"):
        message += " (to loop over things on screen, first gather them: `list the messages -> messages`)"
    return LineError(message, error.offset, error.suggestion or _respelled(line, error.offset, in_reply) or example)


def _respelled(line: str, offset: int, in_reply: bool) -> str | None:
    """The line with the word at `offset` put right, if one small word is all that is wrong."""
    word = re.match(r"\w*", line[offset:])
    after = line[offset + (word.end() if word else 0) :]
    lines = (f"{line[:offset].rstrip()} {meant} {after.lstrip()}" for meant in ("into", "in", "to", "near"))
    return next((mended for mended in lines if _parsed_exactly(mended, in_reply)), None)


def _refuse_broken_header(line: str, keyword: str, has_body: bool) -> None:
    bare = re.sub(r"\s#\s.*", "", line).rstrip()
    header = _parsed_exactly(f"{bare}:")
    is_sentence = isinstance(header, Branch | While) and isinstance(header.condition, Worded)
    if header and (has_body or not (is_sentence or keyword.startswith("def")) or (keyword == "def" and "(" in bare)):
        raise LineError("a line that starts a block ends with a colon", len(bare), f"{bare}:")
    for colon in list(re.finditer(r":(?=\s+[^\s#])", line))[:5]:
        header = _parsed_exactly(line[: colon.end()])
        if header and not isinstance(getattr(header, "condition", None), Worded):
            raise LineError("the steps of a block go on their own lines, indented", colon.end() + 1)


def _refuse_slips(line: str, in_reply: bool) -> None:
    if re.fullmatch(r"end\s*(?:if|for|while|repeat|loop|define)|end|[{}]", line, re.IGNORECASE):
        raise LineError("a block ends where its indentation does, so this line can go")
    if assignment := re.fullmatch(rf"({NAME})\s*=\s*\{{?([^=].*?)\}}?", line):
        raise LineError("a variable is given its value with `set`", 0, f"set {assignment[1]} to {{{assignment[2]}}}")
    if (listed := re.match(r"(?:\d[\d.]*[.)]|\d+(?:\.\d+)+|[-*•])\s+", line)) and _parsed_exactly(line[listed.end() :]):
        raise LineError("steps take no numbers or bullets", 0, line[listed.end() :])
    first = re.match(r"[A-Za-z]{2,12}\b", line)
    if not first or (word := first[0].lower()) in _REAL_WORDS:
        return
    rest = line[first.end() :]
    looks_exact = any(opener in rest for opener in OPENERS) or rest.endswith(":")
    for keyword in _FIRST_WORDS:
        if _one_slip_apart(word, keyword) and (looks_exact or len(keyword) > 5 or sorted(word) == sorted(keyword)):
            meant = _parsed_exactly(keyword + rest, in_reply)
            if meant and not (isinstance(meant, Expect) and isinstance(meant.condition, Worded)):
                message = f"`{first[0]}` is not a step (a step in plain words can start with `do`)"
                raise LineError(message, 0, keyword + rest)


def _one_slip_apart(word: str, keyword: str) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.distance(word, keyword) == 1


def _open_step(scanner: Scanner, used: Container[str]) -> Parsed:
    line = scanner.line
    comment = COMMENT.search(line)
    end = comment.start() if comment else len(line)
    keep = None
    if arrows := list(re.finditer(ARROW, line[:end])):
        keep = _trailing_keep(Scanner(line, arrows[-1].start()))
        # "open Settings -> Bluetooth" is a way through menus, unless the program goes on to use Bluetooth.
        if keep and not keep.type and keep.name not in used and (keep.name[0].isupper() or len(arrows) > 1):
            keep = None
        end = arrows[-1].start() if keep else end
    if scanner.offset >= end:
        raise LineError("this step does not say what to do", scanner.offset)
    return Open(scanner.words(end)), keep


def _trailing_keep(scanner: Scanner) -> Keep | None:
    if braced := scanner.take(rf"(?:{ARROW})\s*\{{([a-z_]\w*)\}}$"):
        raise LineError("the name of a result takes no braces", braced.start(), f"-> {braced[1]}")
    if not scanner.sees(rf"(?:{ARROW})\s*{NAME}\s*(?:$|:|\s#)"):
        return None
    is_menu_name = not scanner.sees(rf"(?:{ARROW})\s*(?-i:[^A-Z\s])")
    try:
        keep = parse_keep(scanner)
        if not scanner.at_end:
            raise scanner.mismatch("the end of the step")
    except LineError:
        if is_menu_name:
            return None
        raise
    return keep
