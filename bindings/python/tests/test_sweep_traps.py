"""What keeps a sweep from misleading: seeds, own values, starts, schedules and warnings."""

import numpy as np
import pandas as pd
import pytest

import volery

COHESION, RADIUS = "species.bird.cohesion.weight", "species.bird.vision.radius"
CRUISE = "species.dot.cruise.speed"
START = pd.DataFrame({"x": [1, 5], "y": 1, "vx": [1, 3], "vy": 0})


def test_independent_seeds_differ_everywhere_and_replay_their_runs(flock):
    sets = [{COHESION: 1}, {COHESION: 2}, {COHESION: 1}]
    table = volery.sweep(flock, sets, seeds=2, independent_seeds=True, steps=5, warmup=5)
    assert table["seed"].nunique() == table["polarization"].nunique() == 6
    world = volery.World(flock, {COHESION: 2, "world.seed": table["seed"][3]})
    world.step(5)
    assert world.polarization() == table["polarization"][3]
    wider = pd.DataFrame({COHESION: [3, 2]})
    other = volery.sweep(flock, wider, seeds=3, independent_seeds=True, steps=0)
    assert other["seed"][3:5].tolist() == table["seed"][2:4].tolist()


def test_own_values_reach_the_functions_that_name_them(drifters, tmp_path):
    def setup(world, first):
        world.velocities = (first, 0)

    options = {"steps": 4, "warmup": 4, "setup": setup, "store": tmp_path, "label": "v1"}
    options |= {"force": lambda world, push: (push, 0)}
    options |= {"reporters": {"both": lambda world, **own: sum(own.values()), "one": lambda w: 1}}
    table = volery.sweep(drifters, {"push": [1, 2], "first": [10, 20]}, **options)
    assert table["speed"].tolist() == [12, 22, 14, 24]
    assert table["both"].tolist() == [11, 21, 12, 22]


def test_a_start_table_is_read_for_each_run_and_known_to_the_store(drifters, tmp_path):
    for scale in (1, 2):
        table = volery.sweep(drifters, {}, steps=2, start=START * scale, store=tmp_path)
        assert table[["count", "speed"]].to_numpy().tolist() == [[2, 2 * scale]]
    with pytest.warns(UserWarning, match="all seeds gave the same run"):
        volery.sweep(drifters, {}, steps=2, start=START, seeds=2)


@pytest.mark.parametrize("course", [{1: 2, 3: 7}, lambda step: [1, 2, 2, 7, 7][step]])
def test_a_schedule_changes_keys_from_its_steps_on(drifters, course, tmp_path):
    # With this weight a dot takes the cruising speed within one step.
    scene = volery.Scene(drifters, {"species.dot.cruise": {"weight": 1e8, "speed": 1}})
    run = volery.World(scene).run(5, schedule={CRUISE: course})
    assert run.columns[CRUISE].tolist() == [1, 1, 2, 2, 7, 7]
    assert run.columns["speed"][1:] == pytest.approx([1, 2, 2, 7, 7], abs=1e-3)
    options = {"steps": 5, "warmup": 3, "every": 2, "store": tmp_path}
    volery.sweep(scene, {}, schedule={CRUISE: {0: 9}}, average=False, **options)
    frames = volery.sweep(scene, {}, schedule={CRUISE: course}, average=False, **options)
    assert frames[CRUISE].tolist() == [2, 7]
    means = volery.sweep(scene, {}, schedule={CRUISE: course}, **options)
    assert means["speed"][0] == pytest.approx(4.5, abs=1e-3)


def test_it_says_what_a_swept_key_drags_along(flock):
    with pytest.warns(UserWarning) as caught:
        volery.sweep(flock, {RADIUS: [2, 4]}, steps=0)
    defaults, link = (str(each.message) for each in caught)
    assert "species.bird.separation.weight, species.bird.separation.radius;" in defaults
    assert "pass link" in link
    held = volery.Scene(flock, {"species.bird.separation.radius": 1})
    volery.sweep(held, {RADIUS: [2, 4]}, steps=0, link=2)
    with pytest.warns(UserWarning, match="pass link"):
        volery.sweep(held, {}, steps=2, schedule={RADIUS: {1: 2}})


def test_it_says_when_a_radius_stretches_a_curve(flock):
    rule = "species.bird.pairs.own"
    scene = volery.Scene(flock, {rule: {"radius": 1, "pull": np.cos}})
    with pytest.warns(UserWarning, match="stretches"):
        volery.sweep(scene, {f"{rule}.radius": [1, 2]}, steps=0)
    volery.sweep(scene, {f"{rule}.radius": [1, 2], f"{rule}.pull": [np.cos]}, steps=0)


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([{COHESION: 1}, {}], {}, "give it in all"),
        ([1, 2], {}, "a list of dicts"),
        ({"pusj": [1]}, {"force": lambda world, push: 0}, "pusj is no key's path, nor"),
        ({"speed": [1]}, {"force": lambda world, speed: 0}, "built-in column"),
        ({COHESION: [1]}, {"schedule": {COHESION: {1: 2}}}, "both swept and scheduled"),
        ({}, {"schedule": {COHESION: {1000: 2}}}, "only 1000 steps"),
        ({}, {"schedule": {500: {COHESION: 2}}}, "500 is no path"),
        ({}, {"schedule": {RADIUS: {7: -1}}}, "step 7: .*must be"),
        ({"species.bird.count": [1]}, {"start": START}, "start table says"),
        ({}, {"start": START[["x", "vx"]]}, "^DataFrame"),
        ({}, {"fps": 30}, "there is none"),
        ({}, {"setup": print, "store": "runs"}, "label="),
    ],
)
def test_a_mistake_is_refused_before_any_run(flock, values, options, cause):
    with pytest.raises((volery.Error, TypeError), match=cause):
        volery.sweep(flock, values, **options)


def test_a_run_in_the_wind_has_the_measures_of_its_tracks(flock):
    run = volery.World(flock, {"world.wind": [20, 0]}).run(30)
    table = run.boid_table().drop(columns=["vx", "vy"])
    for measured in (
        volery.Tracks(run).measures(),
        volery.measure(run.positions, fps=60, scene=run.scene),
        volery.measure(table, scene=run.scene),
    ):
        for name in ("speed", "polarization"):
            np.testing.assert_allclose(measured[name][1:], run.columns[name][1:], atol=1e-3)
    with pytest.warns(UserWarning, match="wind stays"):
        volery.measure(run.positions, scene=run.scene)


def test_tracks_on_a_torus_ask_for_their_scene(flock):
    with pytest.warns(UserWarning, match="pass the scene"):
        volery.measure(volery.World(flock).run(120, every=5).positions)
