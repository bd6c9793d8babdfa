"""The examples from the literature, against arithmetic and plain NumPy over all pairs."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import volery

FOLDER = Path(__file__).parents[3] / "examples/python/literature"


def example(name):
    return SimpleNamespace(**runpy.run_path(str(FOLDER / f"{name}.py")))


def unit(vectors):
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def all_pairs(positions):
    """The offsets, and the distances with infinity for a boid's own."""
    offsets = positions[None].astype(float) - positions[:, None]
    return offsets, np.linalg.norm(offsets, axis=2) + np.diag([np.inf] * len(positions))


@pytest.mark.parametrize(("parting", "stays"), [(1, 0), (2.5, 2.5 - np.arctan(60))])
def test_two_birds_of_cucker_and_smale_lose_the_integral_of_their_influence(parting, stays):
    # For beta = 1, the speed at which they part plus atan(d) stays the same.
    scene = example("cucker_smale").scene(1, count=2)
    world = volery.World.from_boids(scene, [[0, 0], [0, 0]], [[0, 0], [parting, 0]])
    world.set("world.dt", 0.002)  # Euler's error is about dt times their speed
    world.step(30_000)
    assert np.ptp(world.velocities[:, 0]) == pytest.approx(stays, abs=0.015)
    assert world.velocities[:, 0].sum() == pytest.approx(parting, abs=1e-3)


def test_with_no_decay_the_spread_falls_by_a_fixed_share_in_each_step():
    model = example("cucker_smale")
    world = volery.World(model.scene(0))
    before = model.spread(world)
    world.step(100)
    assert model.spread(world) == pytest.approx(before * 0.98**100, rel=1e-4)


def test_morse_particles_follow_numpy_and_settle_at_their_speed():
    model = example("morse")
    world = model.start([1, 0], count=30)
    positions, velocities = world.positions.astype(float), world.velocities.astype(float)
    for _ in range(200):
        offsets, d = all_pairs(positions)
        pulls = 0.25 * np.exp(-d / 2) - 2 * np.exp(-2 * d)
        thrust = (1.6 - 0.5 * (velocities**2).sum(axis=1, keepdims=True)) * velocities
        velocities += 0.005 * (thrust + (pulls[..., None] * unit(offsets)).sum(axis=1))
        positions += 0.005 * velocities
    world.run(200, every=200, force=model.propulsion)
    np.testing.assert_allclose(world.positions, positions, atol=2e-3)
    world.run(4000, every=4000, force=model.propulsion)
    assert world.measure()["speed"] == pytest.approx(np.sqrt(1.6 / 0.5), rel=0.01)


def zone_directions(world, orientation, attraction, half_angle, *, overlap=False):
    offsets, d = all_pairs(world.positions)
    toward, headings = unit(offsets), unit(world.velocities.astype(float))
    seen = (d < attraction) & (
        np.einsum("ijk,ik->ij", toward, headings) >= np.cos(half_angle) - 1e-9
    )
    aligning = seen & (d < orientation)
    attracting = seen if overlap else seen & ~aligning
    social = aligning @ headings + (attracting[..., None] * toward).sum(axis=1) + overlap * headings
    away = -((d < 1)[..., None] * toward).sum(axis=1)
    return unit(np.where((d < 1).any(axis=1, keepdims=True), away, social))


FREE = {"species.fish.noise.amount": 0, "species.fish.limits.turn": np.inf}


def test_the_zones_follow_numpy_and_remember_where_they_came_from():
    model = example("zones")
    world = volery.World(volery.Scene(model.SCENE, FREE), model.zones(3))
    expected = zone_directions(world, 3, 17, np.radians(135))
    world.step()
    np.testing.assert_allclose(world.velocities, 3 * expected, atol=1e-4)
    table = model.there_and_back([1.5, 2.5, 3, 8], seeds=4, stage=1000)
    means = table[table[model.ORIENTATION] == 3].groupby("zone").mean(numeric_only=True)
    assert means["milling"]["widening"] > means["milling"]["narrowing"] + 0.3
    assert means["polarization"]["narrowing"] > means["polarization"]["widening"] + 0.3


def test_the_informed_follow_numpy_and_a_few_lead_a_large_group():
    model = example("informed")
    world = volery.World(volery.Scene(model.SCENE, FREE), {model.COUNT: 20})
    model.inform(world, 0.25)
    wishes = np.outer(np.arange(20) < 5, [0.5, 0])
    expected = unit(zone_directions(world, 6, 6, np.pi, overlap=True) + wishes)
    world.step()
    np.testing.assert_allclose(world.velocities, expected, atol=1e-4)
    found = model.accuracy([10, 100], [0, 0.1], seeds=16)
    assert found[100][0] < 0.3
    assert found[100][0.1] > max(found[10][0.1], 0.7)


def test_birds_under_attack_follow_numpy_and_the_nearest_hold_together():
    model = example("topological")
    world = volery.World(model.scene({"nearest": 7}))
    world.step(70)
    offsets, d = all_pairs(world.positions)
    headings = unit(world.velocities[:200].astype(float))
    nearest = np.argsort(d[:200, :200], axis=1)[:, :7]
    fear = -0.0025 / np.maximum(d[:200, 200:], 0.02) * unit(offsets[:200, 200])
    expected = 0.25 * unit(0.25 * unit(headings + headings[nearest].sum(axis=1)) + 0.1 * fear)
    world.step()
    np.testing.assert_allclose(world.velocities[:200], expected, atol=1e-4)
    metric, topological = (model.attacks(vision, 24).mean() for vision in model.VISIONS.values())
    assert metric > 1.3 * topological


def test_a_turn_crosses_a_flock_linearly_with_inertia_and_diffuses_without():
    wave = example("turning_wave")
    inertial, plain = (wave.spread(turning) for turning in wave.MODELS.values())
    assert wave.exponent(*inertial) == pytest.approx(1, abs=0.12)
    assert wave.exponent(*plain) == pytest.approx(0.5, abs=0.08)
    assert inertial[0][-1] > 47 > 20 > plain[0][-1]


@pytest.mark.parametrize(("rotation", "low", "high"), [(0.03, 0.15, 1), (1, 0, 0.02)])
def test_active_particles_separate_into_phases_unless_they_turn_quickly(rotation, low, high):
    keys = {"species.particle.count": 1900, "species.particle.noise.rotation": rotation}
    world = volery.World("active", {"world.size": [50, 50], **keys})
    world.step(9000)
    counts = np.histogram2d(*world.positions.T, 10, [[0, 50], [0, 50]])[0]
    assert low <= (counts < 19 / 2).mean() <= high  # the share of the area that is half as dense


def test_the_starlings_pass_most_measures_of_wild_ones():
    starlings = example("starlings")
    values = starlings.mean_over("starlings", 1500, [starlings.FIRST_SEED], seconds=45)
    assert sum(starlings.passes(row, values) for row in starlings.ROWS) >= 10
