"""Prints how time and memory grow. Usage: python3 tests/limits/scaling.py build/volery"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (100_000, 1_000_000)
TASKS = {
    "20 steps": "flock.toml --steps 20",
    "Writing a table": "flock.toml --steps 0 --out flock.csv",
    "Reading it": "flock.toml --steps 0 --start flock.csv",
    "Writing a checkpoint": "flock.toml --steps 0 --save flock.volery",
    "Reading it back": "flock.volery --steps 0",
    "Reading and preparing a mesh": "mesh.toml --steps 0",
}


def write_inputs(folder, size):
    """A flock of `size` boids at a fixed density, and a bumpy sheet of `size` triangles."""
    side = 3 * size ** (1 / 3)
    (folder / "flock.toml").write_text(f"world.size = {[side] * 3}\nspecies.bird.count = {size}")
    (folder / "mesh.toml").write_text("species.bird.count = 1\nobstacles.sheet.file = 'sheet.obj'")
    row = round((size / 2) ** 0.5) + 1
    with (folder / "sheet.obj").open("w") as mesh:
        mesh.writelines(f"v {i % row} {i * i % 7 / 10} {i // row}\n" for i in range(row * row))
        corners = (i for i in range(1, row * (row - 1)) if i % row)
        mesh.writelines(f"f {i} {i + 1} {i + row + 1} {i + row}\n" for i in corners)


def cost(command, folder):
    """CPU seconds and the peak of resident MiB."""
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    program = Path(sys.argv[1]).resolve()
    cells = {task: [] for task in TASKS}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(Path(folder), size)
            for task, flags in TASKS.items():
                command = [program, "run", *flags.split(), "--threads", "1"]
                seconds, memory = min(cost(command, folder) for _ in range(3))
                cells[task].append(f"{seconds:.3f} s, {memory:.0f} MiB")
    for task, row in cells.items():
        print(f"| {task} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
