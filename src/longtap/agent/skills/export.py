"""Writes a program again, with its learned steps as exact steps."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from longtap.agent.skills.conditions import deciding_tests, parse_test
from longtap.agent.skills.givens import digest, key_of
from longtap.agent.skills.outcome import write_test
from longtap.agent.skills.replay import parse_move
from longtap.core.command import Command, StateTest
from longtap.memory.learned import LearnedStore, Move, Skill, Verdict
from longtap.program import write_command
from longtap.program.syntax import Branch, Expect, Program, Step, While, Worded

INDENT = "    "
_Way = tuple[Move, ...]


def written_out(program: Program, store: LearnedStore, apps: Collection[str], task: str) -> str:
    """`apps` are those that the run was in: what was learned elsewhere is left out."""

    def block(steps: tuple[Step, ...]) -> Iterator[str]:
        for step in steps:
            skills = [
                skill
                for skill in store.find(Skill, key_of(step)).values()
                if skill.app in apps and skill.task in ("", digest(task))
                if all(len(move.readings) == 1 for move in skill.moves)
            ]
            verdicts = (verdict for verdict in store.find(Verdict, key_of(step)).values() if verdict.app in apps)
            yield from _step(step, skills) if skills else [_head(step, deciding_tests(verdicts))]
            yield from _indented(block(step.body))

    return "".join(f"{line}\n" for line in block(program.steps))


def _head(step: Step, tests: dict[str, bool]) -> str:
    statement = step.statement
    if not tests or not isinstance(statement, Branch | While) or not isinstance(statement.condition, Worded):
        return step.source
    # A test of presence cannot fail, as one of the state of something absent would.
    written = min(tests, key=lambda test: not test.endswith("shown"))
    keyword = "while" if isinstance(statement, While) else "otherwise if" if statement.otherwise else "if"
    return f"{keyword} {write_test(replace(parse_test(written), negated=not tests[written]))}:"


def _step(step: Step, skills: list[Skill]) -> Iterator[str]:
    yield f"# {step.source}"
    if step.keep and step.keep.type and step.keep.type.kind == "list":
        yield f"set {step.keep.name} to {{[]}}"
    groups: dict[str, list[_Way]] = {}
    for skill in sorted(skills, key=lambda skill: -len(skill.pins)):
        pins = " and ".join(f"text({name}) == {value!r}" for name, value in sorted(skill.pins.items()))
        groups.setdefault(pins, []).append(skill.moves)
    is_exact = isinstance(step.statement, Command)
    usual = [*groups.pop("", []), *([(Move((step.source,)),)] if is_exact else [])]
    rest = list(_ways(usual, step)) if usual else ['fail "nothing is learned for these values"']
    yield from _chain([(f"{{{pins}}}", list(_ways(ways, step))) for pins, ways in groups.items()], rest)


def _ways(ways: list[_Way], step: Step) -> Iterator[str]:
    """The moves that all share, and then a branch for each way that can be told by what is on the screen."""
    while ways[0] and all(way and way[0].readings == ways[0][0].readings for way in ways):
        move = ways[0][0]
        test = _test(move) if move.optional else None
        yield from _chain([(test, [_line(move, step)])], []) if test else [_line(move, step)]
        ways = [way[1:] for way in ways]
    if not ways[0]:
        return
    forks: dict[str | None, list[_Way]] = {}
    for way in filter(None, ways):
        same = forks.setdefault(_test(way[0]), [])
        same += [way] if not same or same[0][0].readings == way[0].readings else []
    last = forks.pop(None, None) or forks.pop(list(forks)[-1])
    branches = [(str(test), list(_ways(same, step))) for test, same in forks.items()]
    yield from _chain(branches, list(_ways(last, step)))


def _line(move: Move, step: Step) -> str:
    """The step's type for its result goes on the line that reads it."""
    learned = parse_move(move.readings[0])
    if isinstance(learned.statement, Command) and learned.keep and step.keep and learned.keep.name == step.keep.name:
        return write_command(learned.statement, step.keep)
    return learned.source


def _test(move: Move) -> str | None:
    match parse_move(move.readings[0]).statement:
        case Command(target=target) if target:
            return write_test(StateTest(target, "shown"))
        case Expect(condition=StateTest() as test):
            return write_test(test)
    return None


def _chain(branches: list[tuple[str, list[str]]], rest: list[str]) -> Iterator[str]:
    for index, (condition, lines) in enumerate(branches):
        yield f"{'otherwise ' * bool(index)}if {condition}:"
        yield from _indented(iter(lines))
    yield from ["otherwise:", *_indented(iter(rest))] if branches and rest else rest


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (INDENT + line for line in lines)
