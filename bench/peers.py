"""The parts that time Volery beside other software."""

import csv
import functools
import sys
from dataclasses import replace
from pathlib import Path

from bench import engine, molecular, parse
from bench.records import NATIVE, NEIGHBORS, VOLERY, Record
from bench.rig import FOLDER, STEPS, Job, Rig, check_neighbors
from bench.uniform import Uniform, both_dimensions

NEAREST = 10
TREE_DIMENSIONS = (2, 3, 6)


def scene_file(rig: Rig, case: Uniform) -> Path:
    return rig.write(f"{case.name}.toml", case.toml())


def program_job(rig: Rig, side: str, case: Uniform, *command: object) -> Job:
    """For a program that prints `ns`, and either `neighbors` or its last `positions`."""

    def measure() -> list[Record]:
        [said] = parse.json_lines(rig.run(*command))
        found = (
            said["neighbors"] if "neighbors" in said else case.count_neighbors(said["positions"])
        )
        return [case.record(side, said["ns"], found)]

    return Job(f"{side}, {case.name}", measure)


def volery_jobs(rig: Rig, sides: dict[str, str]) -> list[Job]:
    """`sides` names a side for each SIMD target."""

    @functools.cache
    def neighbors(case: Uniform) -> float:
        run = ["run", scene_file(rig, case), "--steps", STEPS, "--out", "-"]
        rows = csv.DictReader(rig.run(rig.build / "volery", *run).splitlines())
        axes = "xyz"[: case.dimensions]
        return case.count_neighbors([[float(row[axis]) for axis in axes] for row in rows])

    def measure(side: str, simd: str, case: Uniform) -> list[Record]:
        [record] = engine.time_workloads(rig, side, simd, [case.name], case.boids)
        return [case.record(side, record.ns, neighbors(case))]

    return [
        Job(f"{side}, {case.name}", functools.partial(measure, side, simd, case))
        for simd, side in sides.items()
        for case in both_dimensions(rig.boids)
    ]


def native_jobs(rig: Rig, side: str, command: str) -> list[Job]:
    program = rig.build / "bench" / "bench_peers"
    return [
        program_job(rig, side, case, program, command, scene_file(rig, case), STEPS)
        for case in both_dimensions(rig.boids)
    ]


def find_nanoflann(rig: Rig) -> None:
    command = [rig.build / "bench" / "bench_peers", "nanoflann-version"]
    rig.versions["nanoflann"] = rig.probe("the package libnanoflann-dev", *command)


def nanoflann_jobs(rig: Rig) -> list[Job]:
    find_nanoflann(rig)
    return native_jobs(rig, "nanoflann", "nanoflann")


def yuka_jobs(rig: Rig) -> list[Job]:
    script = FOLDER / "node" / "yuka.js"
    version = rig.probe("Node and the npm package yuka", "node", script, "--version")
    rig.versions |= {"Yuka": version, "Node": rig.run("node", "--version").strip("v\n")}
    # A large flock's step takes seconds, so one is enough.
    steps, turns = (3, None) if rig.boids <= 30_000 else (1, 1)
    jobs = []
    for case in both_dimensions(rig.boids):
        size = [case.dimensions, case.boids, case.side_without_wrap, steps]
        jobs.append(replace(program_job(rig, "Yuka", case, "node", script, *size), turns=turns))
    return jobs


def peers(rig: Rig) -> list[Job]:
    sides = {simd: f"{VOLERY}, {name}" for simd, name in engine.wide_targets(rig).items()}
    return [
        *volery_jobs(rig, sides),
        *rig.if_installed("GROMACS", molecular.gromacs_jobs),
        *native_jobs(rig, "Plain grid", "grid"),
        *rig.if_installed("nanoflann", nanoflann_jobs),
        *rig.if_installed("Yuka", yuka_jobs),
    ]


def node(rig: Rig) -> list[Job]:
    def module_jobs(rig: Rig) -> list[Job]:
        script = FOLDER / "node" / "volery.js"
        rig.probe("Node and `make js`", "node", script, "--version")
        return [
            program_job(rig, VOLERY, case, "node", script, scene_file(rig, case), STEPS)
            for case in both_dimensions(rig.boids)
        ]

    sse4 = {"sse4": NATIVE} if "sse4" in engine.simd_targets(rig) else {}
    return [
        *rig.if_installed("the JavaScript module", module_jobs),
        *volery_jobs(rig, sse4),
        *rig.if_installed("Yuka", yuka_jobs),
    ]


def python(rig: Rig) -> list[Job]:
    case = Uniform(2, rig.boids)
    script = [sys.executable, FOLDER / "python" / "flock.py"]

    def package_jobs(rig: Rig) -> list[Job]:
        rig.probe("`pip install .`", sys.executable, "-c", "from volery import World")
        return [program_job(rig, VOLERY, case, *script, "volery", scene_file(rig, case), STEPS)]

    def mesa_jobs(rig: Rig) -> list[Job]:
        code = "import mesa.examples; print(mesa.__version__)"
        rig.versions["Mesa"] = rig.probe("the PyPI package mesa", sys.executable, "-c", code)
        return [program_job(rig, "Mesa", case, *script, "mesa", case.boids, case.side)]

    rig.versions["Python"] = sys.version.split()[0]
    return rig.if_installed("the Python package", package_jobs) + rig.if_installed(
        "Mesa", mesa_jobs
    )


def tree(rig: Rig) -> list[Job]:
    def measure(dimensions: int) -> list[Record]:
        size = [dimensions, rig.boids, NEIGHBORS, NEAREST]
        records = []
        for said in parse.json_lines(rig.run(rig.build / "bench" / "bench_peers", "tree", *size)):
            case = f"{said['job']}-{dimensions}d"
            record = Record(said["side"], case, rig.boids, round(said["ns"], 1), said["neighbors"])
            records.append(check_neighbors(record) if said["job"] == "within" else record)
        return records

    def jobs(rig: Rig) -> list[Job]:
        find_nanoflann(rig)
        return [Job(f"trees in {d}D", functools.partial(measure, d)) for d in TREE_DIMENSIONS]

    return rig.if_installed("nanoflann", jobs)
