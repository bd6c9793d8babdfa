"""`volery measure` reads arrays as NumPy saves them."""

import numpy as np
import pytest
from flights import volery

TRACKS = np.random.default_rng(1).integers(0, 120, (5, 7, 3))


def measured(file):
    done = volery("measure", file, "--link", 40, "--fps", 5)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_table(tracks, file):
    rows = [[frame, i, *tracks[frame, i]] for frame, i in np.ndindex(tracks.shape[:2])]
    np.savetxt(file, rows, delimiter=",", header="frame,id,x,y,z")
    return file


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["<f4", ">f4", "<f8", ">f8", "i1", ">i2", "<i4", "<i8", "<u2"])
def test_every_type_and_order_reads_as_its_table(tmp_path, kind, order):
    tracks = (TRACKS - (0 if "u" in kind else 60)).astype(kind, order=order)
    if "f" in kind:
        tracks[2, 3] = np.nan
    np.save(tmp_path / "t.npy", tracks)
    assert measured(tmp_path / "t.npy") == measured(as_table(tracks, tmp_path / "t.csv"))


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_later_versions_read_under_any_name(tmp_path, version):
    with (tmp_path / "tracks").open("wb") as file:
        np.lib.format.write_array(file, TRACKS, version)
    assert measured(tmp_path / "tracks") == measured(as_table(TRACKS, tmp_path / "t.csv"))


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (TRACKS[0], "shape is (7, 3)"),
        (TRACKS.transpose(0, 2, 1), "shape is (5, 3, 7)"),
        (TRACKS.astype(complex), "type is <c16"),
        (np.zeros((2, 2, 2), [("x", "f4")]), "type is a record"),
        (np.array({"trajectories": TRACKS}), "pickled"),
        (np.full((2, 2, 2), np.inf), "frame 0: the position of animal 0"),
        (TRACKS[:0], "no rows"),
    ],
)
def test_other_arrays_are_refused_with_the_cause(tmp_path, array, cause):
    np.save(tmp_path / "t.npy", array)
    done = volery("measure", tmp_path / "t.npy")
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_file_cut_anywhere_is_refused(tmp_path):
    file = tmp_path / "t.npy"
    np.save(file, TRACKS)
    whole = file.read_bytes()
    for size in [*range(0, 130, 7), len(whole) - 1]:
        file.write_bytes(whole[:size])
        assert volery("measure", file).returncode == 2
