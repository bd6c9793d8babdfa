"""Reads what the timed programs print."""

import json
import re
from typing import Any, NamedTuple


class BenchError(Exception):
    """A side failed, or its work wasn't what it was meant to be. No figure can be trusted then."""


def search(pattern: str, text: str, what: str) -> re.Match[str]:
    """The last match, since a program that warms up reports twice."""
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    if not matches:
        raise BenchError(f"found no {what} in this output:\n{text[-1000:]}")
    return matches[-1]


def json_lines(text: str) -> list[dict[str, Any]]:
    search(r"^\{", text, "line of JSON")
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def volery_tables(text: str) -> list[dict[str, dict[str, float]]]:
    """Each table of `volery bench`, by workload and then by column."""
    search(r"^workload\s", text, "table of workloads")
    tables: list[dict[str, dict[str, float]]] = []
    columns: list[str] = []
    for name, *cells in (line.split() for line in text.splitlines() if line.strip()):
        if name == "workload":
            columns = cells
            tables.append({})
        elif tables and cells and all(re.fullmatch(r"[\d.]+", cell) for cell in cells):
            tables[-1][name] = dict(zip(columns, map(float, cells), strict=True))
    return tables


def volery_workloads(help_text: str) -> list[str]:
    listed = search(r"^Workloads:\n((?:.+\n)+)", help_text, "list of workloads")[1]
    return [line.split()[0] for line in listed.splitlines()]


class GpuStep(NamedTuple):
    device: str
    milliseconds: float
    bytes: float
    """On the device, for each boid."""
    phases: str


def volery_gpu(text: str) -> GpuStep:
    """The first row of the table that `volery bench --device gpu` adds."""
    row = search(r"^on (.+):\nworkload.*\n\S+ +([\d.]+) +([\d.]+) *(.*)", text, "GPU's table")
    return GpuStep(row[1], float(row[2]), float(row[3]), row[4])


def volery_mebibytes(text: str) -> float:
    return float(search(r"^peak memory.*: ([\d.]+) MiB", text, "peak memory")[1])


def volery_targets(text: str) -> list[str]:
    return search(r"^SIMD targets: (.+)", text, "SIMD targets")[1].split()


def gromacs_ns(log: str, atoms: int) -> float:
    steps = int(search(r"^ Force +\d+ +\d+ +(\d+) ", log, "count of steps")[1])
    wall = float(search(r"^ +Time: +\S+ +(\S+)", log, "time")[1])
    return 1e9 * wall / (steps * atoms)


def gromacs_version(text: str) -> str:
    version = search(r"^GROMACS version: +([\d.]+)", text, "version")[1]
    simd = search(r"^SIMD instructions: +(\S+)", text, "SIMD instructions")[1]
    return f"{version} for {simd}"


def gro_positions(text: str) -> list[list[float]]:
    """The columns have fixed widths, and may touch."""
    return [[float(line[at : at + 8]) for at in (20, 28, 36)] for line in text.splitlines()[2:-1]]
