"""Markdown: numbers, tables, and the generated blocks of a page."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench.parse import BenchError

BLOCK = re.compile(r"(<!-- generated: (\S+) -->\n)(?:(?!<!--).)*(<!-- end -->)", re.DOTALL)
ABSENT = "–"


def number(value: float | None) -> str:
    """Three significant digits: a timing has no more."""
    if value is None:
        return ABSENT
    if value == 0:
        return "0"
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.{max(0, 2 - math.floor(math.log10(rounded)))}f}"


def times(value: float | None) -> str:
    return ABSENT if value is None else f"{number(value)}×"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Padded, so that it reads well in a terminal too. All columns but the first align right."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(cells: Sequence[str]) -> str:
        rest = [cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True)]
        return f"| {' | '.join([cells[0].ljust(widths[0]), *rest])} |"

    return "\n".join(map(line, [header, rule, *rows]))


def fill(page: str, blocks: Mapping[str, str]) -> str:
    """Replaces what stands between each pair of markers, and nothing else."""
    marked = [match[2] for match in BLOCK.finditer(page)]
    if strays := sorted(set(marked) ^ set(blocks)):
        raise BenchError(f"the page's markers and the generated blocks differ in {strays}")
    return BLOCK.sub(lambda match: f"{match[1]}\n{blocks[match[2]]}\n\n{match[3]}", page)


def replace_file(path: Path, text: str) -> None:
    """At once, so that an interrupted run loses nothing."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)
