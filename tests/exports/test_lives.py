"""Exports of boids that are born, change state and die, against their table."""

import csv
import io

import ase.io
import numpy as np
import pytest
from flights import volery
from pxr import UsdGeom
from readers import open_usd, over_time, read_glb, usd_transforms

SCENE = """
world = { size = [12, 9, 7], edges = "bounce", dt = 0.05 }
emitters.nest = { at = [2, 2, 2], rate = 9, limit = 99 }
sinks.pit = { at = [6, 5, 3], radius = 2.5 }
[species.bird]
count = 20
look.shape = "bird"
states = { fly = {}, walk.gait = "walk" }
triggers.tire = { to = "walk", rate = 0.5 }
"""
TIMING = ("--steps", 40, "--every", 2)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)

    def run(name, *timing):
        done = volery("run", tmp_path / "scene.toml", *(timing or TIMING), "--out", tmp_path / name)
        assert done.returncode == 0, done.stderr
        return tmp_path / name

    return run


@pytest.fixture
def frames(run):
    """For each frame, each living id's position, velocity and state in one row."""
    frames = [{} for _ in range(21)]
    for row in csv.DictReader(io.StringIO(run("f.csv").read_text())):
        numbers = [row[key] for key in ("x", "y", "z", "vx", "vy", "vz")]
        frames[int(row["step"]) // 2][int(row["id"])] = np.float32(
            [*numbers, row["state"] == "walk"]
        )
    assert frames[0].keys() - frames[-1].keys()
    assert frames[-1].keys() - frames[0].keys()
    assert {row[6] for row in frames[-1].values()} == {0, 1}
    return frames


def test_usd_has_each_frames_own_boids(run, frames):
    _stage, boids = open_usd(run("f.usda"))
    primvars = UsdGeom.PrimvarsAPI(boids)
    phases = ase.io.read(run("f.xyz"), ":")
    for code, frame in enumerate(frames):
        assert list(boids.GetIdsAttr().Get(code)) == list(frame)
        positions = np.array(usd_transforms(boids, code))[:, 3, :3]
        state = primvars.GetPrimvar("state").Get(code)
        found = np.column_stack([positions, boids.GetVelocitiesAttr().Get(code), state])
        np.testing.assert_array_equal(found, list(frame.values()))
        phase = primvars.GetPrimvar("phase").Get(code)
        cycles = np.array(phase) - phases[code].arrays["phase"]
        np.testing.assert_allclose(cycles, np.round(cycles), atol=1.1e-3)
        assert len(usd_transforms(boids, code + 0.5)) == len(frame)


def test_xyz_has_each_frames_own_boids(run, frames):
    for atoms, frame in zip(ase.io.read(run("f.xyz"), ":"), frames, strict=True):
        assert list(atoms.arrays["id"]) == list(frame)
        found = np.column_stack([atoms.positions, atoms.arrays["velo"], atoms.arrays["state"]])
        np.testing.assert_array_equal(np.float32(found), list(frame.values()))


def test_gltf_shows_a_boid_only_while_it_lives(run, frames):
    read = read_glb(run("f.glb"), np.arange(21) + 1e-4)
    for node, track in enumerate(read["tracks"]):
        alive = np.array([track["id"] in frame for frame in frames])
        rows = np.array([frame[track["id"]] for frame in frames if track["id"] in frame])
        np.testing.assert_array_equal(over_time(read, "scales")[:, node], alive)
        np.testing.assert_allclose(
            over_time(read, "positions")[alive, node], rows[:, :3], atol=1e-2
        )
        np.testing.assert_allclose(track["times"], np.flatnonzero(alive) / 10, atol=1e-6)
        np.testing.assert_array_equal(track["velocities"], rows[:, 3:6].ravel())
        np.testing.assert_array_equal(track["states"], rows[:, 6])
    assert len(read["tracks"]) == len(set().union(*frames))


def test_a_state_has_its_own_look(run):
    looks = ["--set", "species.bird.look.size=1", "--set", "species.bird.states.walk.look.size=3"]
    looks += ["--set", "sinks.pit.radius=0.001", "--set", "emitters.nest.rate=0"]
    read = read_glb(run("f.glb", *TIMING, *looks), [0, 20])
    first, last = (moment["shown"] for moment in read["moments"])
    walkers = [i for i, track in enumerate(read["tracks"]) if track["states"][-1] == 1]
    assert 0 < len(walkers) < 20
    for boid in range(20):
        expected = [3 * length for length in first[boid]] if boid in walkers else []
        assert len(expected) == (boid in walkers)
        assert last[boid] == pytest.approx(expected)

    stage, boids = open_usd(run("f.usda", *TIMING, *looks))
    prototypes = [stage.GetPrimAtPath(path) for path in boids.GetPrototypesRel().GetTargets()]
    reach = [UsdGeom.Mesh(each).GetExtentAttr().Get()[1][0] for each in prototypes]
    large = np.flatnonzero([reach[i] > 2 * reach[0] for i in boids.GetProtoIndicesAttr().Get(20)])
    assert large.tolist() == walkers


def test_a_frame_rate_puts_frames_between_steps(run):
    steps = ase.io.read(run("f.xyz", "--steps", 20, "--every", 1), ":")
    film = ase.io.read(run("f.xyz", "--steps", 20, "--rate", 24), ":")
    assert [atoms.info["Time"] for atoms in film] == pytest.approx(np.arange(25) / 24)

    def path(frames):
        return np.array([atoms.positions[list(atoms.arrays["id"]).index(boid)] for atoms in frames])

    boid = steps[-1].arrays["id"][0]
    expected = [np.interp(np.arange(25) / 24, np.arange(21) / 20, axis) for axis in path(steps).T]
    np.testing.assert_allclose(path(film).T, expected, atol=1e-4)
    stage, _ = open_usd(run("f.usda", "--steps", 20, "--rate", 24))
    assert (stage.GetTimeCodesPerSecond(), stage.GetEndTimeCode()) == (24, 24)


def test_an_array_refuses_births_and_names_the_formats_that_take_them(run, tmp_path):
    done = volery("run", tmp_path / "scene.toml", *TIMING, "--out", tmp_path / "f.npy")
    assert done.returncode == 2
    assert "write .csv or .xyz" in done.stderr


def test_traits_go_from_a_start_table_into_usd_xyz_and_csv(tmp_path):
    (tmp_path / "scene.toml").write_text("species.a.speed.max = 7")
    (tmp_path / "start.csv").write_text("x,y,speed.max\n1,1,4.5\n50,50,\n")
    for name in ("f.usda", "f.xyz", "f.csv"):
        flags = ("--start", tmp_path / "start.csv", "--steps", 1, "--out", tmp_path / name)
        assert volery("run", tmp_path / "scene.toml", *flags).returncode == 0
    _stage, boids = open_usd(tmp_path / "f.usda")
    assert list(UsdGeom.PrimvarsAPI(boids).GetPrimvar("speed_max").Get(0)) == [4.5, 7]
    assert list(ase.io.read(tmp_path / "f.xyz").arrays["speed_max"]) == [4.5, 7]
    rows = csv.DictReader(io.StringIO((tmp_path / "f.csv").read_text()))
    assert [row["speed.max"] for row in rows] == ["4.5", ""]
