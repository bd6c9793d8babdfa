import math

import numpy as np
import pytest
from scipy.spatial import cKDTree

import volery

RULE = "species.dot.pairs.own"


def dots(rule, **keys):
    species = {"count": 80, "steering": "none", "speed.max": 100, "spawn.speed": 1, **keys}
    return {"world": {"size": [9, 9], "dt": 0.01}, "species.dot": species, RULE: rule}


@pytest.mark.parametrize("axes", [2, 3])
def test_the_graph_is_scipys(axes):
    world = volery.World({"world.size": [20] * axes, "species.bird.count": 2000})
    world.remove(world.ids[::7])
    rows, others, offsets = world.pairs(1.5)
    points = world.positions.astype(float)
    theirs = cKDTree(points, boxsize=20).query_pairs(1.5)
    assert sorted(zip(rows.tolist(), others.tolist(), strict=True)) == sorted(
        theirs | {(j, i) for i, j in theirs}
    )
    np.testing.assert_allclose(offsets, (points[others] - points[rows] + 10) % 20 - 10, atol=1e-5)


def test_too_large_a_graph_is_refused():
    with pytest.raises(MemoryError, match="shorten the radius"):
        volery.World({"species.bird": {"count": 300_000, "vision.radius": 0.1}}).pairs(math.inf)


def test_functions_of_the_distance_act_as_the_same_force_from_the_graph():
    rule = {"pull": lambda d: math.sin(d) if d > 1 else d * math.sin(1), "radius": 3}
    ruled = volery.World(dots(rule | {"align": lambda d: np.exp(-d)}))
    hosted = volery.World(dots({"pull": 0, "radius": 3}))

    def force(world):
        rows, others, offsets = world.pairs()
        d, v = np.linalg.norm(offsets, axis=1, keepdims=True), world.velocities
        parts = np.where(d > 1, np.sin(d) / d, np.sin(1)) * offsets
        total = np.zeros(v.shape)
        np.add.at(total, rows, parts + np.exp(-d) * (v[others] - v[rows]))
        return total

    ruled.step()
    hosted.run(1, force=force)
    np.testing.assert_allclose(ruled.velocities, hosted.velocities, atol=2e-5)


def test_a_function_with_no_value_at_0_takes_the_next():
    for function in (lambda d: 1 / d, lambda d: math.pow(d, -1)):
        world = volery.World(dots({"radius": 2, "pull": 1}))
        world.set(f"{RULE}.pull", function)
        assert world.scene.get(f"{RULE}.pull")[:3] == [512, 512, 256]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"pull": np.exp}, "radius must be given"),
        ({"pull": lambda d: d**-12, "radius": 1}, "np.clip"),
        ({"pull": lambda d: np.log(d - 0.5), "radius": 1}, "at a distance of 0.5"),
        ({"radius": np.exp}, "can't be a function"),
    ],
)
def test_a_function_that_makes_no_table_is_refused(rule, cause):
    with pytest.raises((volery.Error, TypeError), match=cause):
        volery.Scene(dots(rule))


def test_traits_go_through_a_table_and_come_back(flock, tmp_path):
    world = volery.World(flock)
    world.set_trait("speed.max", np.linspace(4, 5, 60))
    world.set_trait("cohesion.weight", 0, ids=[3, 4])
    table = world.run(3).boid_table()
    assert table["cohesion.weight"].notna().sum() == 2 * 4
    table.rename(columns={"speed.max": "Speed_Max"}).to_csv(tmp_path / "boids.csv", index=False)
    again = volery.World(flock, start=tmp_path / "boids.csv")
    for each in (world, again):
        each.step(5)
    assert (again.positions == world.positions).all()
    assert (np.linalg.norm(again.velocities, axis=1) <= again.trait("speed.max") + 1e-5).all()
    assert again.trait("cohesion.weight")[2:6].tolist() == [1, 0, 0, 1]


def test_a_trait_that_can_do_nothing_says_so(flock, tmp_path):
    with pytest.warns(UserWarning, match="needs a prefers.direction"):
        volery.World(flock).set_trait("prefers.weight", 1)
    (file := tmp_path / "boids.csv").write_text("x,y,vision.radius,speed.max\n1,1,2,3\n")
    with pytest.warns(UserWarning, match='"vision.radius", which is no trait'):
        volery.World(flock, start=file)
    file.write_text("x,y,speed.max\n1,1,-3\n")
    with pytest.raises(volery.Error, match=r"boids.csv:2: speed.max must be"):
        volery.World(flock, start=file)


def test_a_bad_force_names_its_boid_and_changes_nothing(drifters):
    world = volery.World(drifters)
    world.remove([0])
    with pytest.raises(volery.Error, match="boid 2: its force has y = nan"):
        world.set_forces([[1, 1], [0, np.nan]])
    assert "host" not in world.explain(1).shares
