"""The parts that time the engine alone, through `volery bench`."""

import sys
from collections.abc import Sequence
from functools import partial

from bench import parse
from bench.records import NEIGHBORS, SIMD_NAMES, Record
from bench.rig import FOLDER, STEPS, Job, Rig

UNIFORM = ("uniform-2d", "uniform-3d")
DENSITIES = (15, NEIGHBORS, 60)
SMALL_FLOCKS = (200, 1_000, 5_000)
YARDSTICK_FLOCK = 1_000
YARDSTICK_SIDES = ("bare", "textbook")
LEVELS = ("level", "terrain", "cave", "rocking", "clutter", "copies", "maze", "route")
WALKERS = ("walkers", "mesh-walkers", "colliding", "foot-maze", "foot-route")
FAUNA = ("states", "trigger", *WALKERS, "perched", "churn")
COLONIES = ("colonies", "coasting", "sleeping")
MODELS = tuple(f"{kind}-{space}" for space in ("2d", "3d") for kind in ("pull", "pairs", "traits"))
PHASED = (*UNIFORM, "collapsed", "world")


def simd_targets(rig: Rig) -> dict[str, str]:
    """The machine's targets, the quickest first, with their names in print."""
    targets = parse.volery_targets(rig.run(rig.build / "volery", "--version"))
    return {target: SIMD_NAMES.get(target, target) for target in targets}


def wide_targets(rig: Rig) -> dict[str, str]:
    """The quickest target, and AVX2 as well."""
    targets = simd_targets(rig).items()
    return {simd: name for i, (simd, name) in enumerate(targets) if i == 0 or simd == "avx2"}


def time_workloads(
    rig: Rig,
    side: str,
    simd: str,
    names: Sequence[str],
    boids: int,
    *,
    neighbors: int = NEIGHBORS,
    threads: int = 1,
    turns: int = 1,
) -> list[Record]:
    """The records count the boids seen, not all neighbors."""
    size = ["--boids", boids, "--neighbors", neighbors, "--turns", turns]
    text = rig.run(
        rig.build / "volery", "bench", *names, *size, "--simd", simd, "--threads", threads
    )
    mebibytes = parse.volery_mebibytes(text) if len(names) == 1 else 0
    return [
        Record(
            side,
            name,
            boids,
            row["ns/boid/step"],
            row["seen"],
            neighbors,
            threads,
            mebibytes,
            row["start-ms"],
        )
        for name, row in parse.volery_tables(text)[0].items()
    ]


def time_yardstick(rig: Rig, boids: int, neighbors: int) -> list[Record]:
    records = []
    for dimensions, name in enumerate(UNIFORM, 2):
        [said] = parse.json_lines(rig.run(rig.yardstick, dimensions, boids, neighbors, STEPS))
        for side in YARDSTICK_SIDES:
            records.append(
                Record(side, name, boids, said[side]["ns"], said[side]["seen"], neighbors)
            )
    return records


def jobs_per_target(
    rig: Rig, names: Sequence[str], boids: int, rounds: int | None = None, **options: int
) -> list[Job]:
    """`rounds` counts the starts of the program, and the option `turns` the turns in each."""
    about = [" ".join(names), f"{boids:,} boids"]
    about += [f"{name} {value}" for name, value in options.items()]
    return [
        Job(
            ", ".join([side, *about]),
            partial(time_workloads, rig, side, simd, names, boids, **options),
            rounds,
        )
        for simd, side in wide_targets(rig).items()
    ]


def workloads(rig: Rig) -> list[Job]:
    """One start of the program takes all turns, since flocks take long to form."""
    every = parse.volery_workloads(rig.run(rig.build / "volery", "bench", "--help"))
    names = [name for name in every if name not in LEVELS + FAUNA + MODELS + COLONIES]
    return jobs_per_target(rig, names, rig.boids, rounds=1, turns=rig.turns)


def levels(rig: Rig) -> list[Job]:
    """The cave also runs alone at twice the size, so that the peak memory is its own."""
    jobs = jobs_per_target(rig, LEVELS, rig.boids, rounds=1, turns=3 * rig.turns)
    return [*jobs, jobs_per_target(rig, ["cave"], 2 * rig.boids, rounds=1, turns=rig.turns)[0]]


def fauna(rig: Rig) -> list[Job]:
    names = ("uniform-3d", "level", *FAUNA)
    return jobs_per_target(rig, names, rig.boids, rounds=1, turns=3 * rig.turns)


def models(rig: Rig) -> list[Job]:
    return jobs_per_target(rig, (*UNIFORM, *MODELS), rig.boids, rounds=1, turns=3 * rig.turns)


def graph(rig: Rig) -> list[Job]:
    def measure(boids: int) -> list[Record]:
        text = rig.run(sys.executable, FOLDER / "python" / "graph.py", boids)
        return [Record(s["side"], s["case"], boids, s["ns"]) for s in parse.json_lines(text)]

    def jobs(rig: Rig) -> list[Job]:
        rig.probe("`pip install . scipy`", sys.executable, "-c", "from volery import World")
        sizes = [(rig.boids // 10, 2 * rig.turns), (10 * rig.boids, 1)]
        return [Job(f"{boids:,} boids", partial(measure, boids), turns) for boids, turns in sizes]

    return rig.if_installed("the Python package", jobs)


def edits(rig: Rig) -> list[Job]:
    def from_python() -> list[Record]:
        text = rig.run(sys.executable, FOLDER / "python" / "edits.py", rig.boids, STEPS)
        return [Record("Python", s["case"], rig.boids, s["ns"]) for s in parse.json_lines(text)]

    def python_jobs(rig: Rig) -> list[Job]:
        rig.probe("`pip install .`", sys.executable, "-c", "from volery import World")
        return [Job("Python", from_python, 5 * rig.turns)]

    native = partial(time_workloads, rig, "C++", "auto", ["places", "moving"], rig.boids)
    return [Job("C++", native, 5 * rig.turns), *rig.if_installed("the Python package", python_jobs)]


def frames(rig: Rig) -> list[Job]:
    """The records' sides are the columns of `volery bench`, and their `ns` are in its units."""

    def measure(boids: int, threads: int, turns: int, *flags: str) -> list[Record]:
        size = ["--boids", boids, "--threads", threads, "--turns", turns]
        text = rig.run(rig.build / "volery", "bench", *flags, *size)
        return [
            Record(column, name, boids, value, threads=threads)
            for name, row in parse.volery_tables(text)[0].items()
            for column, value in row.items()
        ]

    return [
        Job("frames", partial(measure, rig.boids, 1, 3 * rig.turns, "--frames"), 1),
        Job("level of detail", partial(measure, rig.boids, 1, 3 * rig.turns, *COLONIES), 1),
        Job("real time", partial(measure, 100 * rig.boids, 2, 3 * rig.turns, "--real-time"), 1),
    ]


def density(rig: Rig) -> list[Job]:
    jobs = []
    sizes = [(rig.boids, neighbors, rig.turns) for neighbors in DENSITIES]
    for boids, neighbors, rounds in [*sizes, (YARDSTICK_FLOCK, NEIGHBORS, 5 * rig.turns)]:
        jobs += jobs_per_target(rig, UNIFORM, boids, rounds, neighbors=neighbors)
        if rig.yardstick:
            name = f"yardstick, {boids:,} boids, neighbors {neighbors}"
            jobs.append(Job(name, partial(time_yardstick, rig, boids, neighbors), rounds))
    return jobs


def scaling(rig: Rig) -> list[Job]:
    jobs = []
    for boids in (*SMALL_FLOCKS, rig.boids, 10 * rig.boids):
        turns = max(1, min(50, rig.boids // boids))  # a small flock's turn is over in a moment
        for threads in (1, 2):
            jobs += jobs_per_target(rig, UNIFORM, boids, threads=threads, turns=turns)
    # Each runs alone, so that the peak memory is its own. One turn is long enough to be steady.
    for name in UNIFORM:
        jobs += jobs_per_target(rig, [name], 100 * rig.boids, rounds=1)
    return jobs


def phases(rig: Rig) -> list[Job]:
    """The records' sides are the phases."""

    def measure(names: Sequence[str], boids: int, threads: int) -> list[Record]:
        size = ["--boids", boids, "--threads", threads, "--turns", rig.turns]
        text = rig.run(rig.build / "volery", "bench", *names, *size, "--phases")
        return [
            Record(phase, name, boids, ns, threads=threads)
            for name, row in parse.volery_tables(text)[-1].items()
            for phase, ns in row.items()
        ]

    runs = [(PHASED, rig.boids, 1), (UNIFORM, 10 * rig.boids, 2)]
    return [Job(f"phases, {run[1]:,} boids", partial(measure, *run), 1) for run in runs]
