"""Results as tables that read well in a terminal and paste into Markdown."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[object]]) -> str:
    """The first row is the header."""
    cells = [[" ".join(str(cell).replace("|", "\\|").split()) for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in cells)


def percent(rate: float, interval: Sequence[float]) -> str:
    return f"{100 * rate:.1f} ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"
