import pickle

import numpy as np
import pytest

import volery

TOML = """
[world]
size = [30, 20]
[species.fish]
count = 20
vision.radius = 3
flees.shark = {}
[species.shark]
"""


def test_a_file_a_text_and_both_forms_of_dict_are_one_scene(tmp_path):
    file = tmp_path / "häfen.toml"
    file.write_text(TOML)
    fish = {"count": 20, "vision": {"radius": 3}, "flees": {"shark": {}}}
    nested = {"format": 1, "world": {"size": (30, 20)}, "species": {"fish": fish, "shark": {}}}
    dotted = {
        "world.size": np.array([30, 20]),
        "species.fish.count": np.int64(20),
        "species.fish.vision.radius": np.float32(3),
        "species.fish.flees.shark": {},
        "species.shark": {},
    }
    expected = volery.Scene.from_text(TOML).to_toml()
    assert "flees.shark" in expected
    for source in [file, str(file), nested, dotted]:
        assert volery.Scene(source).to_toml() == expected


def test_changes_leave_their_source_alone_and_none_restores_a_default(flock):
    scene = volery.Scene(flock)
    changed = volery.Scene(scene, {"world.dt": 0.25, "species.bird.count": None})
    assert (changed.get("world.dt"), changed.get("species.bird.count")) == (0.25, 1000)
    assert (scene.get("world.dt"), scene.get("species.bird.count")) == (1 / 60, 60)


def test_only_a_dict_adds_a_species(flock):
    with pytest.raises(volery.Error, match=r"no species\.brid \(did you mean bird"):
        volery.Scene(flock, {"species.brid.count": 5})
    with pytest.raises(volery.Error, match=r"no species\.hawk \(it has bird\)"):
        volery.Scene(flock, {"species.hawk.count": 5})
    assert volery.Scene(flock, {"species.hawk": {"count": 5}}).names() == ["bird", "hawk"]


@pytest.mark.parametrize(
    ("changes", "kind", "cause"),
    [
        ({"species.bird.cohesoin.weight": 1}, volery.Error, "did you mean cohesion"),
        ({"species.bird.count": -1}, ValueError, r"species\.bird\.count"),
        ({"world.dt": float("nan")}, volery.Error, r"world\.dt"),
        ({"world.dt": {}}, volery.Error, r"world\.dt"),
        ({"world.seed": 2**64}, volery.Error, r"world\.seed"),
        ({"world.size": {1, 2}}, TypeError, r"world\.size"),
        ({"format": 2}, volery.Error, "newer Volery"),
        ({3: 1}, TypeError, "path must be a text"),
        (["world.dt"], TypeError, "must be a dict"),
    ],
)
def test_a_bad_key_is_named(flock, changes, kind, cause):
    with pytest.raises(kind, match=cause):
        volery.Scene(flock, changes)


def test_a_missing_scene_is_named(tmp_path):
    with pytest.raises(volery.Error, match="did you mean classic"):
        volery.World("clasic")
    with pytest.raises(volery.Error, match=r"absent\.toml"):
        volery.World(tmp_path / "absent.toml")


def test_a_key_with_no_effect_is_a_warning(flock):
    with pytest.warns(UserWarning, match=r"vision\.hits"):
        volery.World(flock, {"species.bird.vision.hits": 3})


def test_the_built_in_scenes_are_listed_and_load():
    assert {"classic", "vicsek", "mill"} <= set(volery.scenes())
    assert all(volery.Scene(name).names() and about for name, about in volery.scenes().items())


def test_a_pickled_scene_needs_no_files(rocky):
    expected = volery.World(rocky).run(30).positions
    pickled = pickle.dumps(volery.Scene(rocky))
    rocky["obstacles.rock"]["file"].unlink()
    assert np.array_equal(volery.World(pickle.loads(pickled)).run(30).positions, expected)
