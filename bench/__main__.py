"""Times Volery and its peers, and rewrites the tables and the chart of the manual's page."""

import argparse
import datetime
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench import engine, machine, page, peers, records, tables
from bench.parse import BenchError
from bench.records import Part, Results
from bench.rig import FOLDER, Job, Rig, note, take_turns

PAGE = FOLDER.parent / "docs" / "reference" / "performance.md"

PARTS: dict[str, Callable[[Rig], list[Job]]] = {
    "peers": peers.peers,
    "node": peers.node,
    "python": peers.python,
    "tree": peers.tree,
    "workloads": engine.workloads,
    "levels": engine.levels,
    "fauna": engine.fauna,
    "models": engine.models,
    "graph": engine.graph,
    "edits": engine.edits,
    "frames": engine.frames,
    "density": engine.density,
    "scaling": engine.scaling,
    "phases": engine.phases,
}
SCRIPTED = ("node", "python", "levels", "edits", "frames")
"""These take a tenth of the boids, since their peers are slow, or as a game would have."""


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all), or none")
    add("--boids", type=int, default=100_000, help="the usual size (default: %(default)s)")
    add("--turns", type=int, default=3, help="timings of each side (default: %(default)s)")
    add(
        "--out",
        type=Path,
        default=PAGE.parent,
        help="the folder to write to (default: docs/reference)",
    )
    add("--build", type=Path, default=Path("build"), help="the build folder (default: build)")
    add("--gromacs", default="gmx", help="the GROMACS program (default: %(default)s)")
    add("--yardstick", type=Path, help="a program to compare with in the printed report alone")
    arguments = parser.parse_args()
    for name in set(arguments.parts) - {*PARTS, "none"}:
        parser.error(f"there is no part {name!r} (expected {', '.join(PARTS)} or none)")
    if arguments.boids < 10_000 or arguments.turns < 1:
        parser.error("--boids must be 10000 or more, and --turns 1 or more")
    return arguments


def run_part(name: str, arguments: argparse.Namespace) -> Part:
    note(f"{name}:")
    with tempfile.TemporaryDirectory(prefix="volery-bench-") as scratch:
        rig = Rig(
            build=arguments.build.resolve(),
            scratch=Path(scratch),
            boids=arguments.boids // 10 if name in SCRIPTED else arguments.boids,
            turns=arguments.turns,
            gromacs=str(Path(shutil.which(arguments.gromacs) or arguments.gromacs).absolute()),
            yardstick=arguments.yardstick and arguments.yardstick.resolve(),
        )
        bystanders = machine.Bystanders()
        found = take_turns(PARTS[name](rig), rig.turns)
        simd = next(iter(engine.simd_targets(rig).values()))
    return Part(
        found,
        boids=rig.boids,
        turns=rig.turns,
        date=datetime.date.today().isoformat(),
        machine=f"{machine.describe(simd)}, {machine.compiler(rig.build)}",
        busy_cores=bystanders.busy_cores(),
        versions=rig.versions,
        skipped=rig.skipped,
    )


def publish(results: Results, folder: Path) -> None:
    from bench import chart

    public = {name: tables.without_yardstick(results[name]) for name in PARTS if name in results}
    folder.mkdir(parents=True, exist_ok=True)
    page.replace_file(folder / "performance.json", records.to_json(public))
    page.replace_file(folder / "performance.svg", chart.to_svg(public))
    text = page.fill(PAGE.read_text(encoding="utf-8"), tables.all_blocks(public))
    page.replace_file(folder / PAGE.name, text)


def main() -> None:
    arguments = read_arguments()
    start = time.monotonic()
    results = records.load(arguments.out / "performance.json")
    chosen = [name for name in PARTS if name in (arguments.parts or PARTS)]
    publish(results, arguments.out)  # so that a fault in the page shows before the long wait
    for name in chosen:
        results[name] = run_part(name, arguments)
        publish(results, arguments.out)

    fresh = {name: results[name] for name in chosen}
    blocks = tables.all_blocks(fresh)
    if arguments.yardstick and "density" in fresh:
        blocks["yardstick"] = tables.yardstick(fresh["density"])
    for name, text in blocks.items():
        if text != tables.NOT_MEASURED:
            print(f"\n{name}\n\n{text}")
    note(f"\nWrote {arguments.out / PAGE.name}, in {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted. The parts that had finished are written.")
