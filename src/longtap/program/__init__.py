"""The language: its parser, checker, printer and interpreter. docs/language.md is the reference."""

from longtap.program.checker import check, needs_model
from longtap.program.conforming import conform
from longtap.program.events import Computed, Cursor, Event, Finished, Item, ItemEnded, ItemStarted, Judge, Perform
from longtap.program.functions import FUNCTION_SIGNATURES
from longtap.program.interpreter import Interpreter
from longtap.program.parser import parse, parse_step
from longtap.program.printer import quote, write_command, write_target, write_type
from longtap.program.problems import Problem, ProgramError
from longtap.program.scope import Change, Scope, apply_change
from longtap.program.syntax import Program, Step
from longtap.program.values import show

__all__ = [
    "FUNCTION_SIGNATURES", "Change", "Computed", "Cursor", "Event", "Finished", "Interpreter", "Item", "ItemEnded",
    "ItemStarted", "Judge", "Perform", "Problem", "Program", "ProgramError", "Scope", "Step", "apply_change", "check",
    "conform", "needs_model", "parse", "parse_step", "quote", "show", "write_command", "write_target", "write_type",
]  # fmt: skip
