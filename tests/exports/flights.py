"""Scenes to export, and the truth about them from their boid tables."""

import csv
import io
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ODD_NAME = '9 "é" \\ {x}'
SECONDS_PER_FRAME = 0.1
FRAMES = 16
SIZES = {2: [12, 9], 3: [12, 9, 7]}

# What each set of flags makes of a scene's point, and the facing and up of its models.
Y_UP = ([0, 0, 1], [0, 1, 0])
Z_UP = ([0, -1, 0], [0, 0, 1])
LAYOUTS = {
    (3, ""): (lambda x, y, z: (x, y, z), Y_UP),
    (3, "--z-up"): (lambda x, y, z: (x, -z, y), Z_UP),
    (2, ""): (lambda x, y, z: (x, y, z), Y_UP),
    (2, "--z-up"): (lambda x, y, z: (x, -z, y), Z_UP),
    (2, "--ground"): (lambda x, y, z: (x, z, -y), Y_UP),
    (2, "--ground --z-up"): (lambda x, y, z: (x, y, z), Z_UP),
}


def volery(*arguments):
    return subprocess.run(["volery", *map(str, arguments)], capture_output=True, text=True)


def turned(rotations, vector):
    """A vector turned by each quaternion x, y, z, w."""
    axis, w = rotations[..., :3], rotations[..., 3:]
    return vector + 2 * np.cross(axis, np.cross(axis, vector) + w * np.array(vector))


@dataclass
class Flight:
    folder: Path
    dimensions: int
    flags: str

    def __post_init__(self):
        (self.folder / "scene.toml").write_text(
            f"""
            world = {{ size = {SIZES[self.dimensions]}, edges = "wrap", dt = 0.05 }}
            species.bird = {{ count = 20, vision.radius = 3, look.shape = "bird", look.size = 2 }}
            species.'{ODD_NAME}' = {{ count = 5, vision.radius = 3, look.shape = "cow" }}
            """,
            encoding="utf-8",
        )
        rows = list(csv.DictReader(io.StringIO(self.run("-"))))
        self.convert, (self.facing, self.up) = LAYOUTS[self.dimensions, self.flags]

        def vectors(prefix):
            flat = [self.convert(*(row_value(row, prefix + k) for k in "xyz")) for row in rows]
            return np.array(flat, dtype=np.float32).reshape(FRAMES, -1, 3)

        self.positions, self.velocities = vectors(""), vectors("v")
        first = rows[: len(rows) // FRAMES]
        self.ids = [int(row["id"]) for row in first]
        self.species = [row["species"] for row in first]
        self.box = np.abs(self.convert(*[*SIZES[self.dimensions], 0][:3]))

    def run(self, out, *more):
        timing = ["--steps", 2 * (FRAMES - 1), "--every", 2]
        flags = [*(more or timing), *self.flags.split(), "--out", out]
        done = volery("run", self.folder / "scene.toml", *flags)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def export(self, extension, *more):
        file = self.folder / f"flock.{extension}"
        self.run(file, *more)
        return file

    def check_headings(self, rotations, tolerance=1e-5):
        headings = self.velocities / np.linalg.norm(self.velocities, axis=-1, keepdims=True)
        np.testing.assert_allclose(turned(rotations, self.facing), headings, atol=tolerance)
        # Players that blend the four numbers would spin a boid whose sign flips.
        assert (np.sum(rotations[1:] * rotations[:-1], axis=-1) >= -tolerance).all()

    def check_no_streaks(self, frames, positions):
        """Between two frames, each boid is close to where it is in one of them."""
        assert (np.abs(np.diff(self.positions, axis=0)) > self.box / 2).sum() > 10, "none wraps"
        move = np.linalg.norm(self.velocities, axis=-1).max() * SECONDS_PER_FRAME
        for frame, between in zip(frames, positions, strict=True):
            ends = self.positions[int(frame) : int(frame) + 2]
            assert np.linalg.norm(ends - between, axis=-1).min(axis=0).max() <= move


def row_value(row, column):
    return float(row.get(column, 0))
