"""How large a program and its values may be. docs/language.md lists the same numbers."""

PROGRAM_CHARACTERS = 500_000
PROGRAM_STEPS = 5_000
LINE_CHARACTERS = 20_000
BLOCK_DEPTH = 20
CALL_DEPTH = 50
PROBLEMS_FOUND = 100
PROBLEMS_SHOWN = 20

EXPRESSION_DEPTH = 50
EXPRESSION_COST = 5_000_000
"""An operation costs `OPERATION_COST`, and each value that it reads or builds costs about 1."""
OPERATION_COST = 8

TEXT_CHARACTERS = 1_000_000
LIST_ITEMS = 1_000_000
VALUE_DEPTH = 30
NUMBER_DIGITS = 100
