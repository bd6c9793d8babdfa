from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import volery
from volery import Tracks

ROOT = Path(__file__).parents[3]
TRACKERS = ROOT / "tests/cli/trackers"
TORUS = {"world.size": [10, 10], "world.edges": "wrap", "species.a.count": 1}


def test_files_and_their_data_frames_read_alike():
    for name, options in [
        ("particle.csv", {}),
        ("sleap.csv", {}),
        ("deeplabcut.csv", {"header": [0, 1, 2, 3], "index_col": 0}),
        ("particle.csv", {"index_col": "frame"}),
    ]:
        for source in [TRACKERS / name, pd.read_csv(TRACKERS / name, **options)]:
            tracks = Tracks(source, fps=2)
            assert tracks.positions.tolist() == [[[0, 0], [0, 10]], [[1, 0], [1, 10]]]
            assert tracks.times.tolist() == [0, 0.5]
            assert tracks.measures().speed[1] == volery.measure(source, fps=2).speed[1] == 2
    assert Tracks(TRACKERS / "deeplabcut.csv").ids.tolist() == ["left", "right"]
    with pytest.warns(UserWarning, match="skipped 1 row"):
        assert Tracks(sorted(TRACKERS.glob("trex*"))).positions.shape == (3, 2, 2)


def test_an_unknown_id_is_refused_until_it_is_named():
    table = pd.read_csv(TRACKERS / "particle.csv").rename(columns={"particle": "guppy"})
    with pytest.raises(volery.Error, match=r"^DataFrame.*guppy"):
        Tracks(table)
    assert "guppy" in Tracks(table, columns={"id": "guppy"}).summary


def test_a_world_starts_from_chosen_columns():
    start = {"start": TRACKERS / "sleap.csv", "columns": "x=head.x,y=head.y"}
    assert volery.World("classic", **start).positions.tolist() == [[1.5, 0], [1.5, 10]]


def test_a_parabola_across_a_seam():
    times = np.arange(9) / 2
    path = np.stack([times**2, times], axis=-1)[:, None]
    tracks = Tracks(path % 10, fps=2, scene=TORUS)
    assert tracks.accelerations[1:-1, 0] == pytest.approx(np.tile([2, 0], (7, 1)))
    assert np.isnan(tracks.accelerations[[0, -1]]).all()
    # The mean of t² at t and half a second to each side is t² + 1/6.
    assert tracks.smooth(1).positions[1:-1] == pytest.approx(
        (path[1:-1] + np.array([1 / 6, 0])) % 10
    )
    assert tracks.resample(0.25).positions[1::2] == pytest.approx((path[1:] + path[:-1]) / 2 % 10)


def test_resampling_bridges_no_long_gap():
    table = pd.DataFrame({"time": [0, 1, 2, 8, 9], "id": 0, "x": [0, 1, 2, 8, 9], "y": 0})
    with pytest.raises(volery.Error, match="evenly spaced"):
        Tracks(table).smooth(4)
    x = Tracks(table).resample(1).positions[:, 0, 0]
    assert x == pytest.approx([0, 1, 2, *[np.nan] * 5, 8, 9], nan_ok=True)


def test_a_run_gives_its_own_velocities_back():
    run = volery.World("classic", {"species.boid.count": 50}).run(30)
    assert Tracks(run).velocities[1:] == pytest.approx(run.velocities[1:], abs=0.01)


@pytest.mark.parametrize("every", [2, 13, 20, 50])
def test_a_run_knows_its_laps_of_a_torus(every):
    kind = {
        "count": 30,
        "steering": "vicsek",
        "vision.radius": 1,
        "speed.max": 0.5,
        "noise.amount": 2,
    }
    scene = {"world": {"size": [10, 6], "dt": 1, "wind": [0.3, 0]}, "species.p": kind}
    # The sum of the steps' velocities is the true move.
    steps = volery.World(scene).run(4 * every).velocities[1:] + np.array([0.3, 0])
    expected = steps.reshape(4, every, 30, 2).mean(axis=1)
    tracks = Tracks(volery.World(scene).run(4 * every, every=every))
    assert tracks.velocities[1:] == pytest.approx(expected, abs=1e-4)
    assert tracks.resample(every / 2).velocities[1::2] == pytest.approx(expected, abs=1e-4)
    assert tracks.smooth(2 * every).velocities[2] == pytest.approx(
        expected[:3].mean(axis=0), abs=1e-4
    )


def test_laps_follow_boids_that_are_born_and_speed_up():
    drifter = {
        "count": 1,
        "steering": "none",
        "spawn.speed": 0,
        "prefers": {"direction": [1, 0], "weight": 1},
    }
    scene = {"world": {"size": [10, 10], "dt": 0.1}, "species.a": drifter}
    source = {"emitters.e": {"species": "a", "at": [5, 5], "rate": 0.3, "limit": 9}}
    run = volery.World(scene | source).run(150, every=50)
    assert len(run.ids) > 3
    # At a steady acceleration of 1, the mean over 50 steps is 2.45 below the last step's velocity.
    moves = Tracks(run).velocities[1:, :, 0]
    known = ~np.isnan(moves)
    assert moves[known] == pytest.approx(run.velocities[1:, :, 0][known] - 2.45, abs=1e-3)


def test_a_table_whose_frames_alias_is_refused():
    run = volery.World(TORUS | {"species.a.speed": {"min": 9, "max": 9}}).run(120, every=60)
    with pytest.raises(volery.Error, match="moves can't be told"):
        Tracks(run.boid_table(), scene=run.scene)


def test_reshaped_data_frames_keep_their_animals_and_frames():
    rows = [(frame, id, frame, 10 * id) for frame in (0, 2, 4) for id in (1, 5)]
    pivot = pd.DataFrame(rows, columns=["frame", "id", "x", "y"]).pivot(index="frame", columns="id")
    for table in [pivot, pivot.swaplevel(axis=1).sort_index(axis=1)]:
        tracks = Tracks(table)
        assert (tracks.ids.tolist(), tracks.times.tolist()) == ([1, 5], [0, 2, 4])
        assert tracks.positions[2].tolist() == [[4, 10], [4, 50]]
        assert tracks.summary.startswith("DataFrame:")
    unindexed = pd.read_csv(TRACKERS / "deeplabcut.csv", header=[0, 1, 2, 3])
    assert Tracks(unindexed).ids.tolist() == ["left", "right"]
    timed = pd.DataFrame({"x": [0, 3], "y": 0}, index=pd.to_datetime([0, 1.5], unit="s"))
    assert Tracks(timed).velocities[1].tolist() == [[2, 0]]


def test_clock_times_of_a_data_frame_are_seconds():
    for time in [pd.to_timedelta([0, 1.5], unit="s"), pd.to_datetime([0, 1.5], unit="s", utc=True)]:
        tracks = Tracks(pd.DataFrame({"time": time, "x": [0, 3], "y": 0}))
        assert tracks.velocities[1].tolist() == [[2, 0]]


def test_an_altitude_is_up_in_a_force_map():
    # One flies north and turns west, which is to its left. The other is ahead and to its right.
    rows = [(0, 0, 0, -1), (1, 0, 0, 0), (2, 0, -1, 1), (1, 1, 3, 1)]
    table = pd.DataFrame(rows, columns=["frame", "id", "x", "y"]).assign(altitude=50)
    assert Tracks(table).force_map(4, bins=2).turning[1, 0] == 1


def test_a_follower_is_found_at_its_lag():
    angles = np.cumsum(np.random.default_rng(0).normal(0, 0.3, 307))
    path = np.cumsum(np.stack([np.cos(angles), np.sin(angles)], axis=-1), axis=0)
    delays = Tracks(np.stack([path[:-7], path[7:] + 5], axis=1), fps=10).delays(2)
    assert delays.lag == pytest.approx(np.array([[0, -0.7], [0.7, 0]]))
    assert delays.correlation == pytest.approx(1)
    assert [label.get_text() for label in delays.plot().get_yticklabels()] == ["1", "0"]


def test_groups_keep_their_labels_through_a_split_and_a_merge():
    x = np.array([[0, 1, 2], [0, 5, 6], [0, 5, np.nan], [3, 4, 5]])
    groups = Tracks(np.stack([x, 0 * x], axis=-1)).groups(1.5)
    assert groups.labels.tolist() == [[0, 0, 0], [1, 0, 0], [1, 0, -1], [1, 1, 1]]
    assert (groups.splits, groups.merges) == ([(1, 0, (0, 1))], [(3, 1, (0, 1))])
    assert len(groups.plot().collections) == 2


def test_a_force_map_is_in_the_animal_s_own_frame():
    # One swims up, speeding by 2 and turning left by 1. The other is ahead and to its right.
    positions = [[[0, -1], [np.nan] * 2], [[0, 0], [3, 1]], [[-1, 3], [np.nan] * 2]]
    forces = Tracks(positions).force_map(4, bins=2)
    assert forces.counts.tolist() == [[0, 0], [1, 0]]
    assert (forces.speeding[1, 0], forces.turning[1, 0]) == (2, 1)
    assert [ax.get_title() for ax in forces.plot()] == ["speeding up", "turning left"]


def test_real_fish_agree_with_plain_numpy(zebrafish):
    places = np.load(zebrafish / "tracks.npy")
    tracks = Tracks(zebrafish / "tracks.npy", fps=32)
    assert tracks.groups(250).counts.mean() == pytest.approx(2.743, abs=0.001)

    z = places[..., 0] + 1j * places[..., 1]
    move = z[1:-1] - z[:-2]
    with np.errstate(invalid="ignore"):
        back = np.conj(move) / np.abs(move)
    turning = ((z[2:] - 2 * z[1:-1] + z[:-2]) * back).imag * 32**2
    others = (z[1:-1, None] - z[1:-1, :, None]) * back[..., None]
    ahead_left = (np.abs(others) <= 300) & (others.real > 0) & (others.imag > 0)
    expected = np.nanmean(np.broadcast_to(turning[..., None], others.shape)[ahead_left])
    assert tracks.force_map(300, bins=2).turning[1, 1] == pytest.approx(expected, rel=1e-3)
