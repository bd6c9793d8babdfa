"""Exports and films of a run that Python steers, against the program's of the same run."""

import subprocess

import numpy as np
import pytest
from matplotlib import image

import volery

SCENE = """
world = { size = [40, 20], dt = 0.1, look.guides = false }
species.bird = { count = 20, look.size = 3 }
cues.closer = { over = 1, set.world.camera.zoom = 1.5 }
"""


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path / "scene.toml"


@pytest.mark.parametrize("extension", ["usda", "glb", "xyz", "npy"])
def test_an_export_has_the_bytes_of_the_programs(scene, tmp_path, extension):
    ours, theirs = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    world = volery.World(scene)
    with volery.Recorder(world, ours, rate=24, z_up=True) as recorder:
        world.run(10, every=5, recorder=recorder)
    flags = ["--steps", "10", "--rate", "24", "--z-up", "--out", theirs]
    subprocess.run(["volery", "run", scene, *flags], check=True)
    assert recorder.frames == 25
    assert ours.read_bytes() == theirs.read_bytes()


def test_an_export_shows_the_steering_and_skip_is_a_head_start(scene, tmp_path):
    world, positions = volery.World(scene), []
    world.step(7)
    flags = ["--skip", "7", "--steps", "0", "--out", tmp_path / "b.npy"]
    subprocess.run(["volery", "run", scene, *flags], check=True)
    np.testing.assert_array_equal(np.load(tmp_path / "b.npy"), [world.positions])
    with volery.Recorder(world, tmp_path / "a.npy", rate=10) as recorder:
        for _ in range(5):
            world.set_forces([20, 10] - world.positions)
            world.step()
            recorder.capture()
            positions.append(world.positions)
    np.testing.assert_allclose(np.load(tmp_path / "a.npy")[1:], positions, atol=1e-4)


def test_a_film_has_the_frames_of_the_programs(scene, tmp_path):
    world = volery.World(scene)
    with volery.Recorder(world, tmp_path / "a%d.png", rate=4, size=(160, 80)) as recorder:
        world.run(10, recorder=recorder)
    flags = ["--steps", "10", "--rate", "4", "--size", "160x80", "--out", tmp_path / "b%d.png"]
    subprocess.run(["volery", "render", scene, *flags], check=True)
    ours, theirs = (
        np.array([image.imread(tmp_path / f"{name}{i}.png") for i in range(1, 6)]) for name in "ab"
    )
    assert np.abs(ours - theirs).mean() < 0.1 * np.abs(theirs[1:] - theirs[:-1]).mean()


def test_bad_requests_name_their_cause(scene, tmp_path, monkeypatch):
    world = volery.World(scene)
    for file, options, cause in [
        ("a.fbx", {}, "must end in"),
        ("a.png", {}, "frame number"),
        ("a.usda", {"rate": 0}, "above 0"),
        ("a.mp4", {"size": (101, 100)}, "even width"),
    ]:
        with pytest.raises(volery.Error, match=cause):
            volery.Recorder(world, tmp_path / file, **options).close()
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FileNotFoundError, match="volery program"):
        volery.Recorder(world, tmp_path / "a.gif")


def test_a_schedule_is_cues_for_as_long_as_its_run(scene):
    world = volery.World(scene)
    schedule = {"world.dt": {2: 0.25}, "species.bird.mass": {3: 2, 5: 3}}
    reporters = {"mass": lambda world: world.scene.get("species.bird.mass")}
    run = world.run(6, schedule=schedule, reporters=reporters)
    assert run.columns["mass"].tolist() == [1, 1, 1, 1, 2, 2, 3]
    assert world.scene.names("cues") == ["closer"]
