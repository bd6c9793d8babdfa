import numpy as np
import pytest

import volery


def test_a_ring_mills_and_is_not_polarized(flock):
    world = volery.World(flock, {"species.bird.count": 4})
    world.positions = [[13, 10], [10, 13], [7, 10], [10, 7]]
    world.velocities = [[0, 2], [-2, 0], [0, -2], [2, 0]]
    expected = {"count": 4, "polarization": 0, "milling": 1, "nearest": 18**0.5, "speed": 2}
    assert world.measure() == pytest.approx(expected | {"groups": 1}, abs=1e-5)
    assert world.measure(link=4)["groups"] == 4
    assert world.polarization() == 0
    world.remove(world.ids)
    assert np.isnan(world.polarization())


def test_a_runs_arrays_measure_as_its_world_did(flock):
    world = volery.World(flock)
    run = world.run(20, every=10)
    tracked = volery.measure(run.positions, run.velocities, scene=flock)
    for name in ["count", *volery.MEASURES]:
        assert tracked[name].tolist() == pytest.approx(run.measures[name].tolist())
    ours = volery.correlation(world.positions, world.velocities, bins=5, scene=flock)
    assert ours.pairs.sum() == 60 * 59 / 2
    assert ours.correlation == pytest.approx(world.correlation(bins=5).correlation)


def test_tracks_with_gaps_keep_their_detail_far_from_the_origin():
    tracks = np.array([[[0, 0], [0, 0.25]], [[0.1, 0], [np.nan, np.nan]]]) + 5e6
    table = volery.measure(tracks, fps=10)
    assert table[["step", "time", "count"]].to_numpy().tolist() == [[0, 0, 2], [1, 0.1, 1]]
    assert table["speed"].tolist() == pytest.approx([np.nan, 1], nan_ok=True)
    assert table["nearest"].tolist() == pytest.approx([0.25, np.nan], nan_ok=True)


def test_an_array_and_its_files_measure_alike(tmp_path):
    tracks = np.array([[[0, 0], [3, 4]], [[1, 0], [3, 5]]], np.float32)
    np.save(tmp_path / "tracks.npy", tracks)
    (tmp_path / "tracks.csv").write_text("frame;track;x;y\n0;a;0;0\n0;b;3;4\n1;a;1;0\n1;b;3;5\n")
    for fps in [None, 4]:
        expected = volery.measure(tracks, fps=fps)
        assert volery.measure(tmp_path / "tracks.npy", fps=fps).equals(expected)
        assert volery.measure(tmp_path / "tracks.csv", fps=fps).equals(expected)


def test_tracks_of_the_wrong_shape_are_refused():
    with pytest.raises(volery.Error, match=r"frames, animals, 2 or 3\), not \(5, 2\)"):
        volery.measure(np.zeros((5, 2)))
    with pytest.raises(volery.Error, match="velocities must have the positions' shape"):
        volery.measure(np.zeros((1, 5, 2)), np.zeros((1, 4, 2)))


def test_worlds_and_runs_are_not_tracks(flock):
    world = volery.World(flock)
    run = world.run(1)
    for given in [world, run]:
        with pytest.raises(TypeError, match=f"not a {type(given).__name__}"):
            volery.measure(given)


def test_real_fish_have_the_figures_of_a_separate_computation(zebrafish):
    table = volery.measure(np.load(zebrafish / "tracks.npy"))
    means = table.loc[1:, ["count", "polarization", "milling", "nearest"]].mean()
    assert means.tolist() == pytest.approx([94.177, 0.67885, 0.36573, 102.556], rel=2e-5)


@pytest.mark.parametrize("dimensions", range(1, 9))
def test_the_tree_finds_what_brute_force_does(dimensions):
    points, queries = np.random.default_rng(dimensions).random((2, 300, dimensions), np.float32)
    distances = np.linalg.norm(queries[:, None] - points, axis=2)
    order = np.argsort(distances, axis=1, kind="stable")
    tree = volery.Tree(points)
    found, found_distances = tree.nearest(queries, 4)
    assert np.array_equal(found, order[:, :4])
    assert found_distances == pytest.approx(np.sort(distances, axis=1)[:, :4])
    assert np.array_equal(tree.nearest(queries[0], 999)[0][:4], order[0, :4])
    radius = distances[0, order[0, 9:11]].mean()
    assert np.array_equal(tree.within(queries[0], radius)[0], order[0, :10])


def test_the_tree_names_what_it_cannot_take():
    with pytest.raises(volery.Error, match="9"):
        volery.Tree(np.zeros((4, 9)))
    with pytest.raises(volery.Error, match=r"\(n, 2\), not \(3,\)"):
        volery.Tree(np.zeros((4, 2))).nearest([1, 2, 3])
