"""The generated blocks of the page.

A workload's time stands in one table. The others give ratios to it, from their own turns.
"""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace

from bench.engine import COLONIES, UNIFORM, YARDSTICK_SIDES
from bench.page import ABSENT, number, table, times
from bench.peers import NEAREST
from bench.records import NATIVE, NEIGHBORS, VOLERY, Part, Record, Results, ratio

NOT_MEASURED = "Not measured."
BUSY = 0.15
"""If other programs keep more cores busy than this, a run is labeled as disturbed."""
NOISE = 1.05
"""A second thread counts as a loss if it takes this much longer than one."""
CAVE_TRIANGLES = 50
"""The workload `cave` has this many triangles for each boid."""


def in_dimensions(case: str) -> str:
    return case[-2:].upper()


def ours_and_theirs(part: Part) -> tuple[list[str], list[str]]:
    ours = [side for side in part.sides() if side.startswith(VOLERY)]
    return ours, [side for side in part.sides() if side not in ours]


def without_yardstick(part: Part) -> Part:
    """The manual has only what a reader can measure again."""
    return replace(part, records=[r for r in part.records if r.side not in YARDSTICK_SIDES])


def ns(record: Record | None) -> str:
    return number(record.ns if record else None)


def paragraph(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def hardware(results: Results) -> str:
    """One line, unless the parts come from runs that differ."""
    runs: dict[str, list[str]] = {}
    for name, part in results.items():
        about = f"on {part.date}, the best of {counted(part.turns, 'turn')}: {part.machine}."
        runs.setdefault(about, []).append(f"`{name}`")
    lines = [
        f"Measured {about}" if len(runs) == 1 else f"{', '.join(names)} measured {about}"
        for about, names in runs.items()
    ]
    if versions := {k: v for part in results.values() for k, v in part.versions.items()}:
        lines.append(f"With {', '.join(f'{k} {v}' for k, v in versions.items())}.")
    if busy := {k: part.busy_cores for k, part in results.items() if disturbed(part)}:
        lines.append(
            f"**The machine was not quiet, so these figures are rough.** Other programs kept up to "
            f"{max(filter(None, busy.values())):.1f} cores busy during "
            + ("the run." if len(busy) == len(results) else f"`{'`, `'.join(busy)}`.")
        )
    return "\n\n".join(map(paragraph, lines))


def disturbed(part: Part) -> bool:
    return (part.busy_cores or 0) > BUSY


def by_speed(part: Part) -> list[str]:
    """Volery first, and then the peers, the quickest in the last case first."""
    ours, theirs = ours_and_theirs(part)
    return ours + sorted(theirs, key=lambda side: part.where(side=side)[-1].ns)


def race(part: Part) -> str:
    sides = by_speed(part)
    cases = [case for case in UNIFORM if case in part.cases()]
    base = next((side for side in ours_and_theirs(part)[0] if side != NATIVE), "")
    header = [counted(part.boids, "boid")]
    for case in cases:
        header += [f"{in_dimensions(case)}, ns", "vs. Volery", "Neighbors"]
    rows = [[side] for side in sides]
    for row in rows:
        for case in cases:
            record = part.find(row[0], case)
            lag = "" if row[0] == base else times(ratio(record, part.find(base, case)))
            row += [ns(record), lag, number(record.found if record else None)]
    return table(header, rows)


def tree_case(case: str) -> str:
    job = {"build": "build, per point", "within": "radius query", "nearest": f"{NEAREST} nearest"}
    return f"{in_dimensions(case)} {job[case[:-3]]}"


def tree(part: Part) -> str:
    rows = []
    for case in part.cases():
        ours, theirs = part.find(VOLERY, case), part.find("nanoflann", case)
        found = number(ours.found) if ours and ours.found else ""
        rows.append([tree_case(case), ns(ours), ns(theirs), times(ratio(theirs, ours)), found])
    header = [counted(part.boids, "point"), "Volery, ns", "nanoflann, ns", "vs. Volery", "Found"]
    return table(header, rows)


BASES = {
    "walkers": "level",
    "mesh-walkers": "walkers",
    "colliding": "walkers",
    "foot-maze": "level",
    "foot-route": "foot-maze",
}


def base_of(case: str, part: Part) -> str:
    """The plain workload that another is compared with."""
    plain = UNIFORM[0] if case.endswith("2d") else UNIFORM[1]
    return BASES.get(case, plain if plain in part.cases() else "level")


def workloads(part: Part) -> str:
    sides = part.sides()
    rows = []
    for case in part.cases():
        base, first = base_of(case, part), part.where(case=case, boids=part.boids)[0]
        if case in BASES or case not in {base_of(other, part) for other in part.cases()}:
            lags = [times(ratio(part.find(side, case), part.find(side, base))) for side in sides]
            rows.append([f"`{case}`", f"`{base}`", *lags, number(first.found)])
    return table([counted(part.boids, "boid"), "Time over", *sides, "Seen"], rows)


def levels(part: Part) -> str:
    lines = [workloads(part)]
    for cave in part.where(case="cave", boids=2 * part.boids):
        triangles = CAVE_TRIANGLES * min(cave.boids, 20_000)
        each = number(cave.mebibytes * 2**20 / triangles)
        took = f"takes {number(cave.start_ms / 1e3)} s, and at its peak {each} bytes for each"
        lines.append(paragraph(f"Preparing a cave of {triangles:,} triangles {took}."))
    return "\n\n".join(lines)


def graph(part: Part) -> str:
    calls = {"pairs": "`pairs`", "forces": "`set_forces`"}
    rows = []
    for rival in (record for record in part.records if record.side != VOLERY):
        ours = part.find(VOLERY, rival.case, boids=rival.boids)
        call = f"{calls[rival.case[:-3]]}, {rival.boids:,} boids, {in_dimensions(rival.case)}"
        rows.append([call, ns(ours), rival.side, ns(rival), times(ratio(rival, ours))])
    return table(["", "Volery, ns", "Beside", "ns", "vs. Volery"], sorted(rows))


def by_size(part: Part, label: Callable[[Record], str]) -> str:
    """A row for each size and density but the usual, and a column for each dimension and side."""
    columns = [(side, case) for case in UNIFORM for side in part.sides()]
    rows: dict[str, list[str]] = {}
    for record in sorted(part.records, key=lambda r: (r.boids, r.neighbors, r.threads)):
        if (record.boids, record.neighbors, record.threads) != (part.boids, NEIGHBORS, 1):
            row = rows.setdefault(label(record), [ABSENT] * len(columns))
            lag = ratio(record, part.find(record.side, record.case))
            row[columns.index((record.side, record.case))] = times(lag)
    header = ["Time per boid", *(f"{in_dimensions(case)}, {side}" for side, case in columns)]
    return table(header, [[name, *cells] for name, cells in rows.items()])


def density(part: Part) -> str:
    return by_size(part, lambda r: f"{r.boids:,} boids, {r.neighbors} neighbors")


def size_and_threads(record: Record) -> str:
    return f"{record.boids:,} boids, {counted(record.threads, 'thread')}"


def scaling(part: Part) -> str:
    lines = [by_size(part, size_and_threads)]
    side, large, largest = part.sides()[0], 10 * part.boids, 100 * part.boids
    for case in UNIFORM:
        two, alone = (
            part.find(side, case, boids=large, threads=2),
            part.find(side, case, boids=largest),
        )
        if two and alone:
            rate, each = 1e9 / (two.ns * large), alone.mebibytes * 2**20 / largest
            steps = f"{large:,} boids take {number(rate)} steps a second on two threads with {side}"
            memory = f"{largest:,} take {number(each)} bytes each"
            lines.append(paragraph(f"In {in_dimensions(case)}, {steps}, and {memory}."))
    return "\n\n".join(lines)


def phases(part: Part) -> str:
    rows = []
    for sort in part.where(side="build_index"):
        total = sum(r.ns for r in part.where(case=sort.case, boids=sort.boids))
        rows.append([f"`{sort.case}`, {size_and_threads(sort)}", f"{sort.ns / total:.0%}"])
    return table(["", "Sorting"], rows)


def edits(part: Part) -> str:
    rows = [
        [side, times(ratio(part.find(side, "moving"), part.find(side, "places")))]
        for side in part.sides()
    ]
    return table([counted(part.boids, "boid"), "`moving` over `places`"], rows)


def frames(part: Part) -> str:
    columns = {
        "at-60": "60 steps/s",
        "poses": "Its poses",
        "at-15": "15 steps/s",
        "slowest": "Slowest sliced frame",
    }
    rows = [
        [f"`{record.case}`", *(ns(part.find(column, record.case)) for column in columns)]
        for record in part.where(side="at-60")
    ]
    awake, coasting, sleeping = (part.find("ns/boid/step", case) for case in COLONIES)
    rate, frame_rate, median, slowest = (
        ns(part.find(column, "uniform-3d", boids=100 * part.boids, threads=2))
        for column in ("steps/s", "frames/s", "median-ms", "slowest-ms")
    )
    return "\n\n".join(
        [
            table([f"{counted(part.boids, 'boid')}, in plain steps", *columns.values()], rows),
            paragraph(
                f"With 39 of 40 colonies coasting, a step takes {times(ratio(coasting, awake))} "
                f"the time. With them asleep, it takes {times(ratio(sleeping, awake))}."
            ),
            paragraph(
                f"By the clock, with 10 steps a second asked of two threads in the background, "
                f"{100 * part.boids:,} boids in 3D take {rate} steps and {frame_rate} frames a "
                f"second, drawing aside. The main thread's median frame takes {median} ms, and its "
                f"slowest, which reads them all, {slowest} ms."
            ),
        ]
    )


def yardstick(part: Part) -> str:
    """Volery's time over the yardstick's. It is printed, and never written to the page."""
    sides = without_yardstick(part).sides()
    rows = []
    for bare in part.where(side="bare"):
        size = {"boids": bare.boids, "neighbors": bare.neighbors}
        lags = [times(ratio(part.find(side, bare.case, **size), bare)) for side in sides]
        rows.append([f"`{bare.case}`, {bare.boids:,} boids, {bare.neighbors} neighbors", *lags])
    return table(["Time over `bare`", *sides], rows)


def lost_races(name: str, part: Part) -> Iterator[str]:
    ours, theirs = ours_and_theirs(part)
    for rival in (record for record in part.records if record.side in theirs):
        case = f"`{rival.case}`" if name != "tree" else f"the tree's {tree_case(rival.case)}"
        for side in ours:
            lag = ratio(part.find(side, rival.case), rival)
            if lag and lag > 1:
                loser, winner = bracketed(side), bracketed(rival.side)
                yield f"On {case}, {loser} takes {times(lag)} the time of {winner}."


def bracketed(side: str) -> str:
    return f"{side.replace(', ', ' (')})" if ", " in side else side


def lost_threads(part: Part) -> Iterator[str]:
    for two in part.where(threads=2):
        lag = ratio(two, part.find(two.side, two.case, boids=two.boids))
        if lag and lag > NOISE:
            case = f"`{two.case}` with {two.boids:,} boids and {two.side}"
            yield f"On {case}, two threads take {times(lag)} the time of one."


def losses(results: Results) -> str:
    races = [name for name in ("peers", "node", "python", "tree") if name in results]
    lost = [line for name in races for line in lost_races(name, results[name])]
    if "scaling" in results:
        lost += lost_threads(results["scaling"])
    elif not races:
        return NOT_MEASURED
    bullets = "\n".join(f"- {line}" for line in lost)
    return bullets or "In this run no peer was quicker, and no second thread slower."


WRITERS: dict[str, Callable[[Part], str]] = {
    "peers": race,
    "node": race,
    "python": race,
    "tree": tree,
    "workloads": workloads,
    "levels": levels,
    "fauna": workloads,
    "models": workloads,
    "graph": graph,
    "edits": edits,
    "frames": frames,
    "density": density,
    "scaling": scaling,
    "phases": phases,
}


def part_block(name: str, part: Part | None) -> str:
    pieces = [WRITERS[name](part)] if part and part.records else []
    pieces += [f"Skipped {k}: it needs {v}." for k, v in part.skipped.items()] if part else []
    return "\n\n".join(pieces) or NOT_MEASURED


def all_blocks(results: Results) -> dict[str, str]:
    return {
        "hardware": hardware(results) or NOT_MEASURED,
        **{name: part_block(name, results.get(name)) for name in WRITERS},
        "losses": losses(results),
    }
