import numpy as np
import pytest

import volery

WEIGHTS = {"cohesion.weight": 0.4, "alignment.weight": 0.6, "separation.weight": 3.0}


def scene_with(keys):
    fish = {
        "count": 60,
        "steering": "force",
        "vision.radius": 8,
        "separation.radius": 3,
        "separation.falloff": "constant",
        "cruise": {"weight": 2, "speed": 6},
        "speed": {"min": 0, "max": 40},
        "limits.force": 1000,
    }
    world = {"size": [60, 60], "edges": "wrap", "dt": 0.1}
    return volery.Scene({"world": world, "species.fish": fish | keys})


def filmed(error=0.0, frames=120, changes=None):
    """Fish that are kicked at random, and then misplaced by a tracker."""
    random = np.random.default_rng(0)
    world = volery.World(scene_with(WEIGHTS), changes)
    positions = []
    for _ in range(frames):
        if error:
            world.set_forces(random.normal(0, 6, (world.count, 2)))
        world.step()
        positions.append(world.positions + random.normal(0, error, (world.count, 2)))
    return volery.Tracks(positions, fps=10, scene=world.scene)


GUESS = dict.fromkeys(WEIGHTS, 0.5)


def test_clean_tracks_give_the_weights_back():
    fit = volery.fit(filmed(), scene_with(GUESS))
    assert fit.values == pytest.approx(WEIGHTS, rel=0.002)
    assert fit.scene.get("species.fish.cohesion.weight") == pytest.approx(0.4, rel=0.002)
    assert fit.explained > 0.99 > 0.01 > fit.explained_alone
    assert fit.measures.fitted.speed == pytest.approx(fit.measures.animals.speed, rel=0.1)
    assert "held-out" in str(fit)


def test_instruments_remove_the_bias_of_tracking_error(tmp_path):
    larger = {"world.size": [120, 120], "species.fish.count": 240}
    tracks, guess = filmed(0.04, 600, larger), volery.Scene(scene_with(GUESS), larger)
    fit = volery.fit(tracks, guess)
    assert fit.values == pytest.approx(WEIGHTS, rel=0.1)
    for name, truth in WEIGHTS.items():
        assert abs(fit.values[name] - truth) < 3 * fit.errors[name] < 0.2 * truth
    assert volery.fit(tracks, guess, lag=0).values["alignment.weight"] > 2 * 0.6
    fit.animate(most_frames=2).save(tmp_path / "fit.gif", writer="pillow")
    assert (tmp_path / "fit.gif").read_bytes().startswith(b"GIF")


def in_pixels(edges="open"):
    """Tracks that know no scene, 100 times larger and faster than any default, far from 0."""
    truth = scene_with(
        WEIGHTS | {"cruise.weight": None, "cruise.speed": None, "speed.min": 4, "speed.max": 8}
    )
    run = volery.World(truth, {"world.edges": edges}).run(100)
    return volery.Tracks(100 * run.positions.astype(float) + 5000, fps=10)


SHAPE = {"vision.radius": 800, "separation.radius": 300, "separation.falloff": "constant"}
IN_PIXELS = WEIGHTS | {"separation.weight": 300}


def test_no_default_limit_or_box_biases_a_fit():
    tracks = in_pixels()
    fit = volery.fit(tracks, {"species.fish": SHAPE})
    assert fit.values == pytest.approx(IN_PIXELS, rel=0.005)
    fastest = np.linalg.norm(np.diff(tracks.positions, axis=0), axis=-1).max() * 10
    assert fit.scene.get("species.fish.speed.max") == pytest.approx(fastest)
    assert fit.scene.get("world.dt") == pytest.approx(0.1)


def test_map_coordinates_fit_as_well_as_any():
    tracks = volery.Tracks(in_pixels().positions / 100 + [5e5, 6e6], fps=10)
    shape = SHAPE | {"vision.radius": 8, "separation.radius": 3}
    fit = volery.fit(tracks, {"species.fish": shape})
    assert fit.values == pytest.approx(WEIGHTS, rel=0.005)
    assert fit.simulated.positions[1] == pytest.approx(tracks.positions[1], abs=1e-3)


def test_unset_numbers_that_steer_are_fitted_too():
    shape = SHAPE | {"separation.radius": None}
    fit = volery.fit(in_pixels(), {"species.fish": shape}, ["alignment.weight"])
    assert fit.values == pytest.approx({"alignment.weight": 0.6}, rel=0.02)
    for name, truth in (IN_PIXELS | {"separation.radius": 300}).items():
        assert fit.scene.get("species.fish." + name) == pytest.approx(truth, rel=0.03)
    assert any("separation.radius unset" in note for note in fit.notes)


def test_the_reach_is_never_left_to_a_default():
    with pytest.raises(volery.Error, match=r"needs species\.fish\.vision\.radius"):
        volery.fit(in_pixels(), {"species.fish": {}})


def test_settings_that_the_tracks_contradict_are_called_out():
    slow = volery.fit(in_pixels(), {"species.fish": SHAPE | {"speed.max": 200}}, lag=0)
    assert any("beyond speed.max" in note for note in slow.notes)
    stiff = {"species.fish.alignment.weight": 9}
    fine = volery.Scene(scene_with(GUESS), {"world.dt": 0.01})
    fit = volery.fit(filmed(changes=stiff), fine, lag=0)
    assert any("hold for steps of 0.1" in note for note in fit.notes)


def test_a_radius_is_found():
    fit = volery.fit(filmed(), scene_with(WEIGHTS | {"vision.radius": 6.5}), ["vision.radius"])
    assert fit.values["vision.radius"] == pytest.approx(8, rel=0.02)


def test_keys_that_do_the_same_are_called_out():
    # With one radius, a proportional separation is nearly a negative cohesion.
    twins = GUESS | {
        "separation.radius": 8,
        "separation.falloff": "proportional",
        "vision.nearest": 1,
    }
    fit = volery.fit(filmed(error=0.01), scene_with(twins))
    assert any("cohesion.weight and separation.weight apart" in note for note in fit.notes)


@pytest.mark.parametrize(
    ("keys", "frames", "cause"),
    [
        (["steering"], 60, "can't be fitted"),
        (["cohesion.wieght"], 60, "did you mean weight"),
        (["noise.diffusion"], 60, "is random"),
        (["body.radius"], 60, "changes no animal's next step"),
        (["cohesion.weight"], 20, "needs 46 frames"),
    ],
)
def test_what_cannot_be_fitted_is_refused(keys, frames, cause):
    with pytest.raises(volery.Error, match=cause):
        volery.fit(filmed(frames=frames), scene_with(GUESS), keys)


def test_an_angle_is_found_in_3d_with_walls_wind_and_an_empty_frame():
    box = {"world.size": [25, 25, 25], "world.edges": "steer", "world.wind": [1, 0, 0.5]}
    truth = volery.Scene(scene_with(WEIGHTS | {"vision.angle": 240}), box)
    run = volery.World(truth).run(80)
    table = run.boid_table()
    table.loc[table.step == 30, "x"] = np.nan
    with pytest.warns(UserWarning, match="skipped 60 rows"):
        tracks = volery.Tracks(table)
    guess = volery.Scene(truth, {"species.fish": {"vision.angle": 200, "cohesion.weight": 0.5}})
    fit = volery.fit(tracks, guess, ["vision.angle", "cohesion.weight"])
    assert fit.values == pytest.approx({"vision.angle": 240, "cohesion.weight": 0.4}, rel=0.02)


def test_a_horizon_predicts_the_turn_over_several_frames():
    fit = volery.fit(filmed(frames=100), scene_with(GUESS), horizon=0.4, lag=0)
    assert fit.values == pytest.approx(WEIGHTS, rel=0.01)
    assert (fit.scores["model"] > 0.99).all()
    assert (fit.scores["own past"] < 0.9).all()
    assert fit.scores["no neighbors"]["turning"] < 0.01


@pytest.mark.parametrize(
    ("name", "truth", "guess"), [("reaction.interval", 0.4, 0.25), ("turning.inertia", 0.3, 0.1)]
)
def test_an_interval_and_an_inertia_are_recovered(name, truth, guess):
    tracks = filmed(frames=80, changes={f"species.fish.{name}": truth})
    scene = scene_with(WEIGHTS | {"alignment.weight": 0.4, name: guess})
    fit = volery.fit(tracks, scene, ["alignment.weight", name], lag=0)
    assert fit.values == pytest.approx({"alignment.weight": 0.6, name: truth}, rel=0.1)


def test_an_inertia_is_fitted_though_only_neighbors_steer():
    keys = WEIGHTS | {"cruise": {"weight": 0}, "speed": {"min": 3, "max": 9}}
    tracks = volery.Tracks(volery.World(scene_with(keys | {"turning.inertia": 0.3})).run(70))
    fit = volery.fit(tracks, scene_with(keys | {"turning.inertia": 0.1}), "turning.inertia", lag=0)
    assert fit.values["turning.inertia"] == pytest.approx(0.3, rel=0.05)
    with pytest.raises(volery.Error, match="horizon is in seconds"):
        volery.fit(tracks, scene_with(keys), horizon=16)
    with pytest.raises(volery.Error, match="heading that tracks don't show"):
        volery.fit(tracks, scene_with({"noise.rotation": 1}))
