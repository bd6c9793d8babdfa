import os
from pathlib import Path

import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def flock():
    """A small scene whose boids interact."""
    return {"world": {"size": [30, 20], "seed": 3}, "species": {"bird": {"count": 60}}}


@pytest.fixture
def drifters():
    """Boids that ignore each other and have no speed limits, so that arithmetic predicts them."""
    rules = {f"{rule}.weight": 0 for rule in ["cohesion", "alignment", "separation"]}
    return {
        "world": {"size": [100, 100], "edges": "open", "dt": 0.5},
        "species.dot": {"count": 3, "speed": {"min": 0, "max": 1000}, **rules},
    }


@pytest.fixture
def write_tetrahedron(tmp_path):
    def write(size):
        corners = [(0, 0, 0), (size, 0, 0), (0, size, 0), (0, 0, size)]
        vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
        file = tmp_path / "rock.obj"
        file.write_text(vertices + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        return file

    return write


@pytest.fixture
def rocky(write_tetrahedron):
    """A scene that needs a file."""
    return {
        "world.size": [20, 20, 20],
        "species.bird.count": 60,
        "obstacles.rock": {"file": write_tetrahedron(10), "at": [5, 5, 5]},
    }


@pytest.fixture
def zebrafish():
    """The folder with tracks of real fish."""
    folder = Path(os.environ.get("VOLERY_SHARED", "")) / "data/zebrafish"
    if not folder.exists():
        pytest.skip("VOLERY_SHARED names no folder with the zebrafish")
    return folder
