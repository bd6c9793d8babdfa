import copy
import pickle

import numpy as np
import pytest

import volery


def test_a_step_moves_the_state_that_was_set(drifters):
    world = volery.World(drifters)
    world.positions = [[0, 0], [10, 0], [0, 20]]
    world.velocities = np.asfortranarray([[2.0, 0.0], [0.0, 4.0], [-8.0, 0.0]])
    world.step(2)
    assert world.positions.tolist() == [[2, 0], [10, 4], [-8, 20]]
    assert (world.steps, world.time, world.count, world.dimensions) == (2, 1.0, 3, 2)


def test_a_force_lasts_until_it_is_set_again(drifters):
    world = volery.World(drifters)
    world.velocities = (1, 0)
    world.set_forces([[2, 0], [0, 0], [4, 0]])
    world.step(2)
    world.set_forces(0)
    world.step()
    assert world.velocities.tolist() == [[3, 0], [1, 0], [5, 0]]


def test_arrays_outlive_their_world_unchanged(flock):
    world = volery.World(flock)
    positions = world.positions
    expected = positions.tolist()
    world.set("species.bird.count", 5000)
    world.step()
    del world
    assert positions.tolist() == expected


def test_a_write_that_would_be_lost_fails(flock):
    with pytest.raises(ValueError, match="read-only"):
        volery.World(flock).positions[0] = 0
    with pytest.raises(AttributeError, match="position"):
        volery.World(flock).position = 0


def test_rows_follow_ids_as_boids_come_and_go(flock):
    world = volery.World(flock, {"world.size": [9, 9, 9], "species.hawk": {"count": 1, "mass": 4}})
    world.step(5)
    before = world.positions
    assert world.add([[1, 2, 3], [4, 5, 6]], (0, 0, 7), "bird").tolist() == [61, 62]
    world.remove(range(59))
    assert world.ids.tolist() == [59, 60, 61, 62]
    assert world.species.tolist() == ["bird", "hawk", "bird", "bird"]
    assert world.positions.tolist() == [*before[59:].tolist(), [1, 2, 3], [4, 5, 6]]
    assert world.velocities[2:].tolist() == [[0, 0, 7]] * 2
    assert world.masses.tolist() == [1, 4, 1, 1]
    world.masses = [2, 3, 4, 5]
    assert world.masses.tolist() == [2, 3, 4, 5]


def test_a_world_without_boids_has_empty_arrays(flock):
    world = volery.World(flock, {"species.bird.count": 0})
    world.positions = np.empty((0, 2))
    run = world.run(2, force=lambda w: -w.positions)
    assert (run.positions.shape, world.masses.shape) == ((3, 0, 2), (0,))
    assert np.isnan(world.measure()["polarization"])


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda w: setattr(w, "positions", np.zeros((59, 2))), r"shape \(60, 2\).*\(59, 2\)"),
        (lambda w: setattr(w, "positions", np.zeros((60, 1))), r"shape \(60, 2\)"),
        (lambda w: setattr(w, "positions", [[1, 2], [3]]), "positions must be an array"),
        (lambda w: setattr(w, "velocities", "fast"), "velocities must be real numbers"),
        (lambda w: setattr(w, "velocities", [[1, 1]] * 59 + [[1, np.nan]]), "boid 59.*nan"),
        (lambda w: w.set_forces(1e300), "force.*inf"),
        (lambda w: w.remove([3, 77]), "77"),
        (lambda w: w.remove([-1]), "ids must be from 0"),
        (lambda w: w.remove(w.ids < 3), "ids must be whole numbers"),
        (lambda w: w.add([1, 1], species="hawk"), "hawk"),
        (lambda w: w.explain(77), "77"),
        (lambda w: w.step(-1), "steps"),
        (lambda w: w.set("species.bird.speed", {"min": 5, "max": 2}), r"speed\.m"),
        (lambda w: w.set("species.brid.count", 5), "did you mean bird"),
        (lambda w: w.measure("hawk"), "hawk"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(flock, act, cause):
    world = volery.World(flock)
    before = pickle.dumps(world)
    with pytest.raises(volery.Error, match=cause):
        act(world)
    assert pickle.dumps(world) == before


def test_items_can_be_added_changed_and_erased(drifters):
    world = volery.World(drifters)
    world.positions, world.velocities = (0, 0), (1, 0)
    world.set("goals.roost", {"at": [50, 0], "weight": 2})
    world.step()
    world.set("goals.roost.weight", 6)
    world.step()
    world.erase("goals.roost")
    world.step()
    assert world.velocities.tolist() == [[1 + 1 + 3, 0]] * 3


def test_a_mesh_from_arrays_is_solid():
    world = volery.World({"world.size": [9, 9, 9], "species.bird.count": 0})
    corners = [[0, 0, 0], [8, 0, 0], [0, 8, 0], [0, 0, 8]]
    world.set_mesh("rock", corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    with pytest.raises(volery.Error, match=r"inside.*rock"):
        world.add([1, 1, 1])


def test_queries_measure_across_wrapped_edges(flock):
    world = volery.World(flock, {"species.bird.count": 3})
    world.positions = [[29, 5], [15, 5], [2, 5]]
    assert [part.tolist() for part in world.within((1, 5), 3)] == [[2, 0], [1, 2]]
    assert world.nearest((14, 5))[0].tolist() == [1]


def test_an_explanation_names_the_seen_boids_and_each_share(drifters):
    changes = {"species.dot.vision.radius": 5, "goals.roost": {"at": [50, 0], "weight": 2}}
    world = volery.World(drifters, changes)
    world.positions, world.velocities = [[0, 0], [3, 0], [30, 0]], (1, 0)
    why = world.explain(world.ids[0])
    assert (why.flockmates.tolist(), why.strangers.tolist(), why.rays.shape) == ([1], [], (0, 2))
    assert why.shares["goals.roost"].tolist() == why.acceleration.tolist() == [2, 0]


def test_a_boid_table_starts_a_world(flock, tmp_path):
    table = tmp_path / "start.csv"
    table.write_text("frame,id,x,y\n0,7,1,1\n1,7,2,1\n1,8,,\n")
    with pytest.warns(UserWarning, match="1 row"):
        world = volery.World(flock, start=table, fps=4)
    assert (world.ids.tolist(), world.velocities.tolist()) == ([7], [[4, 0]])
    with pytest.raises(volery.Error, match="fps must be a number above 0"):
        volery.World(flock, start=table, fps=-4)
    with pytest.raises(TypeError, match="start must be the path of a boid table"):
        volery.World(flock, start=np.zeros((3, 2)))


def test_pickles_copies_and_checkpoints_run_on_to_the_same_bits(rocky, tmp_path):
    world = volery.World(rocky)
    world.step(10)
    world.save(tmp_path / "world.volery")
    rocky["obstacles.rock"]["file"].unlink()
    others = [pickle.loads(pickle.dumps(world)), copy.copy(world), copy.deepcopy(world)]
    others.append(volery.World.load(tmp_path / "world.volery"))
    with pytest.raises(volery.Error, match=r"World\.load"):
        volery.World(tmp_path / "world.volery")
    world.step(10)
    for other in others:
        other.step(10)
        assert other.steps == 20
        assert np.array_equal(other.positions, world.positions)


def test_a_file_that_cannot_be_written_is_named(flock, tmp_path):
    with pytest.raises((OSError, volery.Error), match="absent"):
        volery.World(flock).save(tmp_path / "absent" / "world.volery")
