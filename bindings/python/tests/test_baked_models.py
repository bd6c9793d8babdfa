import pickle
from pathlib import Path

import numpy as np

import volery

MODELS = Path(__file__).parents[3] / "examples/models"


def test_a_model_comes_as_arrays_and_survives_a_pickle():
    scene = pickle.loads(pickle.dumps(volery.Scene(MODELS / "hens.toml")))
    model = scene.model("hen")
    assert [clip.name for clip in model.clips][:3] == ["", "Idle", "Walk"]
    assert np.ptp(model.positions[:, 2]).round(5) == 1
    np.testing.assert_allclose(np.linalg.norm(model.normals, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(model.colors[0], [0.42, 0.11, 0.03, 1], atol=1e-6)
    first, _, count, _ = model.poses[0, 0].astype(int)
    np.testing.assert_array_equal(model.poses.reshape(-1, 4)[first:][:count, :3], model.positions)
    body, feathers = model.parts
    assert (body.image, feathers.alpha_mode, feathers.wrap) == (None, "mask", ("clamp", "clamp"))
    assert feathers.image[0, 0].tolist() == [226, 150, 72, 255]
    assert volery.Scene("classic").model("boid") is None


def test_each_boid_has_its_clips():
    world = volery.World(MODELS / "hens.toml", {"species.hen.start": "peck"})
    assert world.clips.shape == (40, 8)
    assert world.scene.model("hen").clips[int(world.clips[0, 0])].name == "Peck"


def test_a_gltf_is_an_obstacle_too():
    keys = {"world.size": [9, 9, 9], "species.a.count": 0}
    world = volery.World(keys | {"obstacles.hen": {"file": MODELS / "hen.glb", "at": [4, 4, 4]}})
    assert 4.3 < world.cast([4.01, 8, 4], [4.01, 0, 4]).point[1] < 4.4
