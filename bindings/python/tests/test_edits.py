"""Batches of edits, the details of errors, and the profile."""

import pickle

import pytest

import volery


@pytest.fixture
def hive():
    bee = {"count": 50, "speed": {"min": 1, "max": 4}}
    return volery.World({"world.size": [60, 60], "species.bee": bee, "goals.rose.at": [5, 5]})


def test_a_batch_adds_erases_and_sets_keys_that_depend_on_each_other(hive):
    hive.apply(
        {
            "species.bee.speed": {"min": 8, "max": 9},
            "species": {"ant": {"count": 3}},
            "species.ant.pairs.pull": {"radius": 2, "pull": lambda distance: distance},
            "goals.rose": None,
        }
    )
    assert (hive.count_of("ant"), hive.count_of("bee")) == (3, 50)
    assert hive.scene.get("species.bee.speed.min") == 8
    assert hive.scene.get("species.ant.pairs.pull.pull")[-1] == 2
    assert hive.scene.names("goals") == []


@pytest.mark.parametrize(
    ("path", "value", "code", "culprit"),
    [
        ("species.bee.speed.min", 8, "conflict", "species.bee.speed.min"),
        ("species.bee.speed.mid", 8, "unknown_key", "species.bee.speed.mid"),
        ("world.dt", -1, "bad_value", "world.dt"),
        ("goals.rise.at", [1, 1], "not_found", "goals.rise"),
        ("goals.rise", None, "not_found", "goals.rise"),
    ],
)
def test_a_refused_batch_changes_nothing_and_says_why(hive, path, value, code, culprit):
    before = hive.to_bytes()
    with pytest.raises(volery.Error) as caught:
        hive.apply({"species.bee.count": 3, "goals.rose": None, path: value})
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.path, error.file, error.line) == (code, culprit, None, None)
    assert hive.to_bytes() == before


def test_an_error_names_its_file_and_line(tmp_path):
    file = tmp_path / "flock.toml"
    file.write_text("[species.bee]\ncount = 'many'")
    with pytest.raises(volery.Error) as caught:
        volery.Scene(file)
    assert (caught.value.file, caught.value.line) == (str(file), 2)


def test_the_profile_covers_the_steps_since_its_last_call(hive):
    assert set(hive.profile().values()) == {0}
    hive.step(20)
    assert hive.profile()["steer_and_move"] > 0
    assert set(hive.profile().values()) == {0}


def test_an_obstacle_comes_from_a_prepared_scene():
    world = volery.World({"world.size": [60, 60, 60], "species.bee.count": 0})
    level = world.scene.with_mesh("sail", [[0, 0, 9], [50, 0, 9], [0, 50, 9]], [[0, 1, 2]])
    world.set_obstacle("sail", volery.Scene(level, {"obstacles.sail.at": [0, 0, 1]}).prepared())
    assert world.cast([5, 5, 2], [5, 5, 30]).distance == pytest.approx(8, abs=0.01)
