"""Runs clang-tidy on what a build folder compiles, the largest files first."""

import argparse
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def sources_in(unit: Path, build: Path) -> list[Path]:
    """The project's files in a translation unit: a unity build's has many, a generated one none."""
    if not unit.is_relative_to(build):
        return [unit]
    if not unit.exists():
        return []
    included = re.findall(r'^#include "(.+\.cpp)"', unit.read_text(), re.MULTILINE)
    return [Path(name).resolve() for name in included]


def tidy(unit: Path, sources: list[Path], build: Path) -> bool:
    """Prints what clang-tidy finds in one translation unit, and returns whether it is clean."""
    command = ["clang-tidy-16", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"-p={build}"]
    command += ["--extra-arg=-Wno-unknown-warning-option"]  # the build's flags are GCC's
    # A kernel is the same text for each SIMD target, so one target is enough.
    command += ["--extra-arg=-DHWY_COMPILE_ONLY_STATIC", str(unit)]
    start = time.monotonic()
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    name = (sources[0] if len(sources) == 1 else sources[0].parent).relative_to(ROOT)
    report = f"{time.monotonic() - start:5.1f} s  {name}\n"
    if run.returncode != 0:
        report += run.stdout + run.stderr
    print(report, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("build", type=Path, help="a folder with a compile_commands.json")
    parser.add_argument("folders", type=Path, nargs="*", help="check only these folders")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    folders = [folder.resolve() for folder in arguments.folders] or [ROOT]

    units: dict[Path, list[Path]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"]).resolve()
        sources = sources_in(unit, build)
        wanted = any(source.is_relative_to(folder) for source in sources for folder in folders)
        # Several programs may share a file.
        if wanted and not any(set(sources) <= set(others) for others in units.values()):
            units[unit] = sources
    if not units:
        parser.error("the build compiles nothing in those folders")

    order = sorted(units, key=lambda unit: -sum(source.stat().st_size for source in units[unit]))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = list(pool.map(lambda unit: tidy(unit, units[unit], build), order))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
