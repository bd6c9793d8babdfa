"""The Geometry Nodes example, in Blender itself, against the same run read with ASE."""

import runpy
import subprocess
from pathlib import Path

import ase.io
import bpy
import numpy as np
import pytest

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples/blender/flock_on_points.py"))


def flapping_model():
    """Its last vertex rises from 0 to 1 between the frames 1 and 17, and so tells the phase."""
    mesh = bpy.data.meshes.new("Bird")
    mesh.from_pydata([(0, -1, 0), (-1, 0, 0), (1, 0, 0)], [], [(0, 1, 2)])
    model = bpy.data.objects.new("Bird", mesh)
    bpy.context.scene.collection.objects.link(model)
    model.shape_key_add()
    raised = model.shape_key_add()
    raised.data[2].co.z = 1
    for frame in range(1, 18):
        raised.value = (frame - 1) / 16
        raised.keyframe_insert("value", frame=frame)
    return model


@pytest.fixture
def flock(tmp_path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for name in ("flock.usda", "flock.xyz"):
        flags = ["--skip", "60", "--steps", "60", "--rate", "24", "--z-up"]
        subprocess.run(["volery", "run", "geese", *flags, "--out", tmp_path / name], check=True)
    points = EXAMPLE["import_flock"](str(tmp_path / "flock.usda"), flapping_model(), 1, 17)
    return points, ase.io.read(tmp_path / "flock.xyz", ":")


def test_each_boid_has_the_model_at_its_place_heading_and_phase(flock):
    _, frames = flock
    for frame in (0, 7, 24):
        bpy.context.scene.frame_set(frame)
        shown = [
            (np.array(each.matrix_world), each.object.data.vertices[2].co.z)
            for each in bpy.context.evaluated_depsgraph_get().object_instances
            if each.is_instance
        ]
        matrices, lifts = map(np.array, zip(*shown, strict=True))
        expected = frames[frame].arrays
        np.testing.assert_allclose(matrices[:, :3, 3], expected["positions"], atol=1e-3)
        headings = expected["velo"] / np.linalg.norm(expected["velo"], axis=1, keepdims=True)
        np.testing.assert_allclose(-matrices[:, :3, 1], headings, atol=0.02)
        assert np.abs((expected["phase"] - lifts + 0.5) % 1 - 0.5).max() < 1 / 16 + 0.002


def test_the_phase_rises_between_frames_and_the_other_primvars_arrive(flock):
    points, frames = flock
    points.modifiers["Boids"].show_viewport = False
    phases = []
    for half in range(40):
        bpy.context.scene.frame_set(half // 2, subframe=half % 2 / 2)
        attributes = points.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.attributes
        phases.append([each.value for each in attributes["phase"].data])
    assert 0 < np.diff(phases, axis=0).min() <= np.diff(phases, axis=0).max() < 0.2
    assert {"state", "species", "effort"} <= set(attributes.keys())
    velocities = [each.vector[:] for each in attributes["velocity"].data]
    np.testing.assert_allclose(velocities, frames[19].arrays["velo"], atol=1)
