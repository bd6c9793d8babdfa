import numpy as np
import pytest

import volery

BOX = {"world.size": [100, 40, 100], "world.edges": "bounce", "species.bird": {"count": 1}}


def one_bird():
    scene = volery.Scene(BOX).with_heights("ground", [[0, 0, 1], [0, 0, 1]])
    return volery.World.from_boids(scene, [[20, 30, 50]], [[0, 0, 3]])


def test_a_cast_meets_a_boid_or_a_terrain_whose_columns_run_along_x():
    world = one_bird()
    assert world.cast([20, 40, 50], [20, -9, 50]).boid == 0
    hit = world.cast([75, 40, 10], [75, -9, 10], targets="solids")
    assert (hit.boid, hit.obstacle) == (None, "obstacles.ground")
    assert hit.point == pytest.approx([75, 5, 10], abs=1e-4)
    assert world.cast([20, 40, 50], [20, 35, 50]) is None
    with pytest.raises(volery.Error, match="targets"):
        world.cast([0, 0, 0], [1, 1, 1], targets="birds")


def test_a_solid_moves_by_itself_is_teleported_and_is_shifted():
    world = volery.World({"species.bird": {}, "obstacles.ball": {"at": [9, 9], "velocity": [6, 0]}})
    world.step(30)
    assert world.placement("obstacles.ball").position == pytest.approx([12, 9])
    world.teleport("obstacles.ball", [9, 9])
    before = world.positions
    world.shift_origin([4, 5])
    assert world.placement("obstacles.ball").position == pytest.approx([5, 4])
    np.testing.assert_allclose(world.positions, before - [4, 5], atol=1e-4)


def test_a_run_warns_of_a_goal_that_is_out_of_reach():
    world = volery.World(
        {
            "world": {"size": [100, 100], "edges": "bounce"},
            "species.bird": {},
            "goals.nut": {"at": [90, 50], "route": True},
            "obstacles.wall": {"at": [70, 50], "size": [2, 120]},
        }
    )
    with pytest.warns(UserWarning, match="goals.nut can't be reached"):
        world.run(2)
