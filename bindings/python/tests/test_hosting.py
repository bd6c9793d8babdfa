"""What a game or an editor uses: frames, poses, rollback, handles and the schema."""

import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import tomllib

import volery

ROOT = Path(__file__).parents[3]


@pytest.fixture
def meadow():
    species = {"bee": {"count": 30}, "wasp": {"count": 4, "mass": 2}}
    return volery.World({"world.dt": 0.1, "species": species, "goals.hive.at": [5, 5]})


def test_poses_lie_between_the_last_two_steps():
    scene = {"world": {"size": [9, 9, 9], "dt": 0.1}, "species.a.speed": {"min": 2, "max": 2}}
    world = volery.World.from_boids(scene, [1, 2, 3], [2, 0, 0])
    world.poses()
    assert world.advance(0.15) == 1
    poses = world.poses(scale=3, convention=volery.Convention(z_up=True))
    np.testing.assert_allclose(poses.positions, [[1.1, -3, 2]], atol=1e-6)
    # Such a host's models face -y.
    np.testing.assert_allclose(poses.matrices[0] @ [0, -1, 0, 1], [4.1, -3, 2, 1], atol=1e-5)
    assert volery.Convention(z_up=True).to_scene([1, -3, 2]).tolist() == [1, 2, 3]


def test_a_rollback_repeats_the_run(meadow):
    checkpoint = meadow.to_bytes()
    meadow.step(3)
    later = meadow.positions
    meadow.restore(checkpoint)
    assert meadow.steps == volery.World.from_bytes(checkpoint).steps == 0
    meadow.step(3)
    assert np.array_equal(meadow.positions, later)


def test_boids_change_species_and_handles_last(meadow):
    hive = meadow.handle("goals.hive")
    meadow.set("species.ant", {"count": 1})
    assert meadow.path(hive) == "goals.hive"
    assert (meadow.boid(31).species, meadow.boid(31).mass) == ("wasp", 2)
    meadow.species = np.where(meadow.species == "wasp", "ant", meadow.species)
    assert [meadow.count_of(name) for name in ("ant", "bee", "wasp")] == [5, 30, 0]
    with pytest.raises(volery.Error, match="did you mean bee"):
        meadow.species = "bea"


@pytest.mark.parametrize("at", [[1, 2.0], (1, 2), np.array([1, 2]), [np.float32(1), np.int8(2)]])
def test_a_place_takes_any_kind_of_numbers(meadow, at):
    meadow.set("goals.hive.at", at)
    assert meadow.scene.get("goals.hive.at") == [1, 2]


def test_the_schema_says_what_keys_take(meadow):
    assert volery.key("species.bee.vision.angle") in list(volery.keys())
    assert volery.key("world.index").choices == ("auto", "grid", "tree", "brute")
    scene = meadow.scene
    assert [path for path in scene.paths() if scene.is_set(path) and "bee" in path] == [
        "species.bee.count"
    ]
    assert not scene.applies("goals.hive.speed")


def test_a_mesh_from_memory_goes_through_toml(meadow):
    scene = meadow.scene.with_mesh("wall", [[0, 0, 0], [1, 0, 0], [0, 0.1, 0]], [[0, 1, 2]])
    assert "f 1 2 3" in tomllib.loads(scene.to_toml())["obstacles"]["wall"]["file"]
    assert volery.Scene.from_text(scene.to_toml()).to_toml() == scene.to_toml()


def test_the_json_schema_takes_the_built_in_scenes_and_refuses_slips():
    schema = json.loads((ROOT / "docs/scene.schema.json").read_text(encoding="utf-8"))
    for name in volery.scenes():
        jsonschema.validate(tomllib.loads(volery.Scene(name).to_toml()), schema)
    for slip in ["species.a.vison.radius = 1", "species.a.vision.angle = 400", "world.size = [1]"]:
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(tomllib.loads(slip), schema)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda world: world.set_trait("speed.max", -1),
        lambda world: world.set_trait("speed.max", [1, 2]),
        lambda world: world.set_forces(np.nan),
        lambda world: world.pairs(-1),
        lambda world: setattr(world, "positions", np.nan),
        lambda world: setattr(world, "velocities", np.inf),
        lambda world: setattr(world, "masses", -1),
        lambda world: setattr(world, "species", "none"),
    ],
)
def test_a_refused_call_leaves_the_edits_waiting(mistake):
    scene = {"species.bird.count": 200, "obstacles.rock": {"at": [10, 10], "radius": 8}}
    world, peer = volery.World(scene), volery.World(scene)
    for each in world, peer:
        each.set("obstacles.rock.at", [50, 50])
    with pytest.raises(volery.Error):
        mistake(world)
    for each in world, peer:
        each.set("obstacles.rock.at", [10, 10])
    assert world.checksum() == peer.checksum()
