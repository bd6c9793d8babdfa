"""The chart: each side's speed as a bar, all on one linear scale."""

import io

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.engine import UNIFORM
from bench.molecular import KEPT
from bench.page import number
from bench.records import NATIVE, NEIGHBORS, VOLERY, Part, Results, ratio
from bench.tables import by_speed, disturbed, in_dimensions

PAPER, INK, FAINT, RULE = "#fcfbf8", "#1d2433", "#6b7385", "#e4e1d9"
OURS, OURS_TOO, PEER, PEER_KEPT = "#e2572b", "#f2a07f", "#566787", "#b3bdcf"
GROUPS = {"peers": "Native code and Yuka", "node": "Under Node", "python": "From Python"}

# The layout is in inches, with y running down.
WIDTH, MARGIN, NAMES, TOP, ROW, HEADING, BOTTOM = 10.0, 0.4, 1.95, 1.35, 0.29, 0.58, 0.62
COLUMN = (WIDTH - 2 * MARGIN - NAMES) / len(UNIFORM)
LONGEST = COLUMN - 0.75


def column_left(case: str) -> float:
    return MARGIN + NAMES + COLUMN * UNIFORM.index(case)


def write(
    axes: Axes, x: float, y: float, text: str, size: float, color: str = INK, bold: bool = False
) -> None:
    weight = "bold" if bold else "normal"
    axes.text(x, y, text, size=size, color=color, weight=weight, va="center_baseline")


def draw_bar(axes: Axes, part: Part, side: str, case: str, y: float, least_ns: float) -> None:
    left = column_left(case)
    record = part.find(side, case)
    if not record:
        if part.where(case=case):
            write(axes, left, y, f"has no {in_dimensions(case)}", 8.5, PEER_KEPT)
        return
    first = by_speed(part)[0]
    ours = side.startswith(VOLERY)
    color = (OURS if side == first else OURS_TOO) if ours else PEER_KEPT if KEPT in side else PEER
    length = LONGEST * least_ns / record.ns
    axes.barh(y, max(length, 0.012), ROW * 0.66, left=left, color=color, linewidth=0)
    speed = number(1000 / record.ns)
    write(axes, left + length + 0.08, y, speed, 9.5, bold=ours)
    lag = ratio(record, part.find(first, case))
    if lag and not ours and first.startswith(VOLERY):
        verdict = f"{number(lag)}× slower" if lag >= 1 else f"{number(1 / lag)}× quicker"
        after = length + 0.2 + 0.085 * len(speed)
        inside = after > COLUMN - 1
        color = (INK if color == PEER_KEPT else PAPER) if inside else FAINT
        write(axes, left + (length - 0.95 if inside else after), y, verdict, 8.5, color)


def draw_group(axes: Axes, title: str, part: Part, top: float, least_ns: float) -> float:
    """Returns where the group ends."""
    axes.plot([MARGIN, WIDTH - MARGIN], [top + 0.14] * 2, color=RULE, linewidth=1)
    write(axes, MARGIN, top + 0.37, f"{title}, {part.boids:,} boids".upper(), 7.5, FAINT, True)
    y = top + HEADING
    for side in by_speed(part):
        write(axes, MARGIN, y + ROW / 2, side, 10, bold=side.startswith(VOLERY))
        for case in UNIFORM:
            draw_bar(axes, part, side, case, y + ROW / 2, least_ns)
        y += ROW
    return y


def draw(results: Results) -> Figure:
    parts = {
        title: Part([r for r in results[name].records if r.side != NATIVE], results[name].boids)
        for name, title in GROUPS.items()
        if name in results and results[name].records
    }
    height = TOP + sum(HEADING + ROW * len(part.sides()) for part in parts.values()) + BOTTOM
    figure = Figure(figsize=(WIDTH, height), facecolor=PAPER)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()

    write(axes, MARGIN, 0.5, "Millions of boids moved per second", 17, bold=True)
    method = f"One thread and {NEIGHBORS} neighbors, found anew at every step unless lists are kept"
    write(axes, MARGIN, 0.85, method, 10.5, FAINT)
    for case in UNIFORM:
        write(axes, column_left(case), TOP - 0.04, in_dimensions(case), 12, bold=True)
    least_ns = min((record.ns for part in parts.values() for record in part.records), default=1)
    y = TOP
    for title, part in parts.items():
        y = draw_group(axes, title, part, y, least_ns)

    shown = [results[name] for name in GROUPS if name in results]
    machines = "; ".join(dict.fromkeys(part.machine for part in shown))
    warning = " The machine was not quiet." * any(map(disturbed, shown))
    write(axes, MARGIN, height - 0.3, f"{machines or 'Not measured'}.{warning}", 8, FAINT)
    return figure


def to_svg(results: Results) -> str:
    """The same results give the same bytes."""
    text = io.StringIO()
    with rc_context({"svg.hashsalt": "volery"}):
        draw(results).savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
