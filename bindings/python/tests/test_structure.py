"""The structure and mixing of a flock, against NumPy and SciPy and against a featureless cloud."""

import io
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import ConvexHull, KDTree
from scipy.spatial.distance import pdist, squareform
from scipy.spatial.transform import Rotation

import volery


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def ball(count, axes, seed=0):
    random = np.random.default_rng(seed)
    radii = random.random((count, 1)) ** (1 / len(axes))
    return unit(random.normal(size=(count, len(axes)))) * radii * axes


def structure_of(points, velocities, link=None):
    tracks = volery.Tracks([points - velocities / 100, points], fps=100)
    return {name: values[-1] for name, values in tracks.structure(link).columns.items()}


def first_zero(points, values):
    values = values.reshape(len(points), -1) - values.reshape(len(points), -1).mean(axis=0)
    products = squareform(values @ values.T, checks=False) / (values**2).sum(axis=1).mean()
    distances = pdist(points)
    bins = np.minimum((40 * distances / distances.max()).astype(int), 39)
    table = pd.DataFrame({"r": distances, "c": products}).groupby(bins).mean()
    r, c = np.append(0, table.r), np.append(1, table.c)
    k = np.argmax(c <= 0)
    return np.interp(0, c[[k, k - 1]], r[[k, k - 1]])


@pytest.mark.parametrize("axes", [(12, 5), (12, 2, 5)])
def test_the_structure_is_that_of_a_plain_reference(axes):
    turn = Rotation.from_euler("z", 25, degrees=True).as_matrix()[: len(axes), : len(axes)]
    points = ball(500, axes) @ turn.T
    velocities = np.eye(len(axes))[0] * 5 + np.sin(points / 4) + ball(500, np.ones(len(axes)), 1)
    strays = ball(25, axes) + 60
    found = structure_of(np.vstack([strays, points]), np.vstack([strays, velocities]), link=4)

    variances, directions = np.linalg.eigh(np.cov(points.T, bias=True))
    hull = ConvexHull(points).equations
    by_depth = np.argsort(-(points @ hull[:, :-1].T + hull[:, -1]).max(axis=1))
    distances, neighbors = KDTree(points).query(points, 11)
    diameter, inner = pdist(points).max(), by_depth[100:]
    expected = {
        "count": 500,
        "share": 500 / 525,
        "center_speed": np.linalg.norm(velocities.mean(axis=0)),
        "nearest": distances[:, 1].mean(),
        "polarization": np.linalg.norm(unit(velocities).mean(axis=0)),
        "length": diameter,
        "thickness": variances[0] ** 0.5,
        "width_ratio": (variances[1] / variances[0]) ** 0.5 if len(axes) == 3 else np.nan,
        "length_ratio": (variances[-1] / variances[0]) ** 0.5,
        "level": abs(directions[1, 0]) if len(axes) == 3 else np.nan,
        "edge_spacing": distances[by_depth[:100], 1].mean() / distances[by_depth[-100:], 1].mean(),
        "velocity_range": first_zero(points, velocities) / diameter,
        "speed_range": first_zero(points, np.linalg.norm(velocities, axis=1)) / diameter,
        "time": 0.01,
    }
    for rank in range(1, 11):
        bearings = unit(points[neighbors[inner, rank]] - points[inner])
        rarest = np.linalg.eigh(bearings.T @ bearings)[1][:, 0]
        expected[f"anisotropy{rank}"] = (rarest @ unit(velocities.mean(axis=0))) ** 2
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-4, nan_ok=True)


def test_a_featureless_cloud_shows_no_structure():
    clouds = pd.DataFrame(
        structure_of(ball(600, (9, 9, 9), seed), ball(600, (1, 1, 1), seed + 99) + 5)
        for seed in range(40)
    ).mean()
    assert clouds.length_ratio < 1.15
    assert clouds.level == pytest.approx(0.5, abs=0.12)
    assert 1.05 < clouds.edge_spacing < 1.25
    assert clouds.filter(like="anisotropy").mean() == pytest.approx(1 / 3, abs=0.05)
    assert max(clouds.velocity_range, clouds.speed_range) < 0.08


def test_what_is_not_defined_is_nan():
    for points in (np.zeros((0, 3)), np.zeros((1, 3)), np.zeros((30, 3)), ball(30, (1, 0, 1))):
        scene = {"world": {"size": [9, 9, 9], "edges": "open"}, "species.a": {}}
        found = volery.World.from_boids(scene, points, np.ones_like(points)).structure()
        assert found["count"] == len(points)
        assert np.isnan([found["edge_spacing"], found["anisotropy1"], found["length_ratio"]]).all()


def test_a_flock_across_a_seam_keeps_its_shape():
    scene = {"world": {"size": [50, 50, 50], "edges": "wrap"}, "species.a.vision.radius": 6}
    points, velocities = ball(200, (8, 2, 4)), ball(200, (1, 1, 1), 1) + 2
    whole, cut = (volery.World.from_boids(scene, (points + at) % 50, velocities) for at in (25, 0))
    assert cut.structure("a") == pytest.approx(whole.structure(), rel=0.01, abs=1e-3)
    with pytest.raises(volery.Error, match="hawk"):
        whole.structure("hawk")


def test_mixing_is_diffusive_for_a_random_walk_and_ballistic_for_straight_paths():
    random, start = np.random.default_rng(0), ball(800, (9, 9, 9))
    drift = np.arange(21)[:, None, None] * [3.0, 0, 0]
    walk = start + np.cumsum(random.normal(0, 0.2, (21, 800, 3)), axis=0) + drift
    mixing = volery.Tracks(walk, fps=10).mixing(1)
    assert mixing.displacement2 == pytest.approx(3 * 0.2**2 * np.arange(1, 11), rel=0.06)
    assert mixing.exponent() == pytest.approx(1, abs=0.04)
    near = [KDTree(frame).query(frame, 11)[1][:, 1:] for frame in walk[::10]]
    kept = [np.isin(a, b).mean() for k in (0, 1) for a, b in zip(near[k], near[k + 1], strict=True)]
    assert mixing.kept[-1] == pytest.approx(np.mean(kept), abs=1e-3)
    straight = start + drift * 0.1 * random.normal(size=(800, 1))
    assert volery.Tracks(straight, fps=10).mixing(1).exponent(0.4, 1) == pytest.approx(2, abs=1e-3)
    assert (volery.Tracks(start + drift, fps=10).mixing(1).kept > 0.999).all()
    with pytest.raises(volery.Error, match="length of the tracks"):
        volery.Tracks(walk, fps=10).mixing(3)


def test_the_program_gives_the_same_numbers(tmp_path):
    paths = ball(100, (6, 2, 4)) + np.cumsum(ball(500, (1, 1, 1), 1).reshape(5, 100, 3), axis=0)
    paths[2, :7] = np.nan
    np.save(tmp_path / "a.npy", paths)

    def table(*flags):
        command = ["volery", "measure", tmp_path / "a.npy", "--fps=2", "--link=3", *flags]
        return pd.read_csv(io.BytesIO(subprocess.check_output(command)))

    tracks = volery.Tracks(paths, fps=2)
    ours = pd.DataFrame(tracks.structure(3).columns)
    assert np.allclose(table("--structure")[ours.columns], ours, atol=1e-3, equal_nan=True)
    by_lag, mixing = table("--mixing=1").groupby("lag").mean(), tracks.mixing(1, 3)
    assert np.allclose([by_lag.displacement2, by_lag.kept], [mixing.displacement2, mixing.kept])


def test_animals_that_fill_a_wrapped_box_mix_across_its_edges(tmp_path):
    free = {"count": 200, "steering": "none", "spawn.speed": 9}
    scene = volery.Scene(
        {"world": {"size": [10, 10], "edges": "wrap", "dt": 0.1}, "species.a": free}
    )
    run = volery.World(scene).run(30, measures=[])
    mixing = volery.Tracks(run).mixing(3)
    spread = run.velocities[0].var(axis=0).sum()
    assert mixing.displacement2 == pytest.approx(spread * mixing.lags**2, rel=1e-3)
    a, b = (KDTree(frame, boxsize=10).query(frame, 11)[1][:, 1:] for frame in run.positions[:2])
    kept = np.mean([np.isin(*pair).mean() for pair in zip(a, b, strict=True)])
    assert mixing.kept[0] == pytest.approx(kept, abs=2e-3)
    (tmp_path / "a.toml").write_text(scene.to_toml())
    command = ["volery", "run", tmp_path / "a.toml", "--steps=30", "--measures=-", "--mixing=3"]
    table = pd.read_csv(io.BytesIO(subprocess.check_output(command)))
    assert np.allclose(table.displacement2, mixing.displacement2, rtol=1e-3)


def test_each_has_a_plot():
    world = volery.World("classic", {"species.boid.count": 100})
    tracks = volery.Tracks(world.run(20, every=5))
    axes = [*tracks.structure().plot(), *tracks.mixing(0.2).plot(), world.correlation().plot()]
    assert [bool(ax.lines) for ax in axes] == [True] * 6
