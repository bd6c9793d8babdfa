import shutil
from pathlib import Path

import numpy as np
import pytest

import volery

COHESION = "species.bird.cohesion.weight"


class Counter:
    """A reporter that counts the runs that really start, and can cut a sweep short."""

    def __init__(self, most=None):
        self.runs, self.most = 0, most

    def __call__(self, world):
        if world.steps == 0:
            if self.runs == self.most:
                raise KeyboardInterrupt
            self.runs += 1
        return 0


def stored_sweep(scene, values, store, counter=None, **options):
    """The table, and how many runs it took."""
    counter = counter or Counter()
    options = {"steps": 20, "seeds": 2, "label": "v1", "reporters": {"zero": counter}} | options
    return volery.sweep(scene, values, store=store, threads=1, **options), counter.runs


def test_each_row_is_the_mean_of_a_run_made_by_hand(flock):
    values = {COHESION: np.array([0.5, 2]), "world.edges": ["wrap", "bounce"]}
    table = volery.sweep(flock, values, seeds=[4, 9], steps=30, warmup=10, every=5)
    assert list(table) == [*values, "seed", "count", *volery.MEASURES, "error"]
    grid = [[w, e, s] for w in (0.5, 2) for e in ("wrap", "bounce") for s in (4, 9)]
    assert table[[*values, "seed"]].to_numpy().tolist() == grid
    for _, row in table.iterrows():
        world = volery.World(flock, {path: row[path] for path in values} | {"world.seed": row.seed})
        means = world.run(30, every=5).measures.query("step >= 10").mean()
        for name in volery.MEASURES:
            assert row[name] == pytest.approx(means[name], rel=1e-12)
    assert table["polarization"].is_unique


def test_paths_in_a_tuple_change_together(flock):
    sizes = {("species.bird.count", "world.size"): [(10, [5, 5]), (40, [10, 10])]}
    table = volery.sweep(flock, sizes, steps=0)
    assert table[["world.size", "seed", "count"]].to_numpy().tolist() == [
        [(5, 5), 3, 10],
        [(10, 10), 3, 40],
    ]


def test_frames_and_species_can_have_rows_of_their_own(flock):
    scene = volery.Scene(flock, {"species.hawk": {"count": 2}})
    frames = volery.sweep(scene, {}, steps=4, warmup=2, every=2, by_species=True, average=False)
    means = volery.sweep(scene, {}, steps=4, warmup=2, every=2, by_species=True)
    assert frames["step"].tolist() == [2, 2, 4, 4]
    assert means[["species", "count"]].to_numpy().tolist() == [["bird", 60], ["hawk", 2]]
    assert means["speed"].tolist() == frames.groupby("species")["speed"].mean().tolist()


def test_a_force_acts_in_the_warmup_too(drifters):
    scene = volery.Scene(drifters, {"species.dot.spawn": {"heading": [1, 0], "speed": 1}})
    table = volery.sweep(scene, {}, steps=4, warmup=4, force=lambda world: (2, 0))
    assert table["speed"].tolist() == [5]


def test_a_failed_run_is_reported_beside_the_others(flock, tmp_path):
    scene = volery.Scene(flock, {"species.bird.speed.max": 5, "species.bird.spawn.speed": 3})
    for expected_runs in [2, 0]:
        with pytest.warns(RuntimeWarning, match="4 of 6 runs failed"):
            table, runs = stored_sweep(scene, {"species.bird.speed.min": [-1, 1, 9]}, tmp_path)
        assert runs == expected_runs
        assert table["speed"].notna().tolist() == [False, False, True, True, False, False]
        assert ["speed.min" in error for error in table["error"][::2]] == [True, False, True]


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ({"species.bird.cohesoin.weight": [1]}, {}, "did you mean cohesion"),
        ({"species.brid.count": [1]}, {}, "did you mean bird"),
        ({COHESION: 2}, {}, "needs a list"),
        ({COHESION: []}, {}, "has no values"),
        ({(COHESION, "world.dt"): [1, 2]}, {}, "2 values at a time"),
        ({COHESION: [1], (COHESION,): [(2,)]}, {}, "swept twice"),
        ({"world.seed": [1, 2]}, {}, "pass seeds"),
        ({}, {"seeds": [1, 1]}, "none twice"),
        ({}, {"steps": 5, "warmup": 6}, "warmup must be from 0 to 5"),
        ({}, {"store": "runs", "force": lambda world: 0}, "label="),
    ],
)
def test_a_mistake_that_would_spoil_every_run_is_refused(flock, values, options, cause):
    with pytest.raises((volery.Error, TypeError), match=cause):
        volery.sweep(flock, values, **options)


def test_an_interrupted_sweep_resumes_to_the_same_table(flock, tmp_path):
    values = {COHESION: [1, 2, 3]}
    expected, _ = stored_sweep(flock, values, None)
    with pytest.raises(KeyboardInterrupt):
        stored_sweep(flock, values, tmp_path, Counter(most=4))
    table, runs = stored_sweep(flock, values, tmp_path)
    assert runs == 2
    assert table.equals(expected)


def test_a_wider_sweep_does_only_the_new_runs(flock, tmp_path):
    stored_sweep(flock, {COHESION: [1, 2]}, tmp_path)
    assert stored_sweep(flock, {COHESION: [3, 2, 1]}, tmp_path, seeds=3)[1] == 9 - 4


@pytest.mark.parametrize(
    "options",
    [
        {"steps": 21},
        {"every": 2},
        {"link": 1},
        {"label": "v2"},
        {"average": False},
        {"by_species": True},
        {"measures": ["speed"]},
        {"force": lambda world: 1},
    ],
    ids=lambda options: next(iter(options)),
)
def test_other_options_get_no_stored_result(flock, tmp_path, options):
    stored_sweep(flock, {}, tmp_path)
    assert stored_sweep(flock, {}, tmp_path, **options)[1] == 2


def test_another_scene_mesh_warmup_or_release_gets_no_stored_result(
    rocky, write_tetrahedron, tmp_path, monkeypatch
):
    store = tmp_path / "runs"
    stored_sweep(rocky, {}, store)
    stored_sweep(rocky, {}, store)
    stored_sweep(rocky, {}, store, steps=21, warmup=1)
    stored_sweep(rocky | {"world.dt": 0.02}, {}, store)
    write_tetrahedron(11)
    stored_sweep(rocky, {}, store)
    monkeypatch.setattr(volery._native, "version", lambda: "99.0.0")
    stored_sweep(rocky, {}, store)
    assert len(list(store.iterdir())) == 2 * 5


def test_a_store_of_release_0_1_opens_and_keeps_its_runs_apart(tmp_path):
    # That release filled the folder by this very sweep, with other results.
    store = shutil.copytree(Path(__file__).parent / "store_0_1", tmp_path / "runs")
    old = {file: file.read_bytes() for file in store.iterdir()}
    scene = {"world.dt": 0.5, "species.bird.count": 20}
    table, runs = stored_sweep(scene, {}, store)
    assert runs == len(old) == 2
    assert table.equals(stored_sweep(scene, {}, None)[0])
    assert old == {file: file.read_bytes() for file in old}


def test_a_damaged_result_is_done_again(flock, tmp_path):
    expected, _ = stored_sweep(flock, {}, tmp_path, seeds=3)
    first, second, third = tmp_path.iterdir()
    first.write_bytes(first.read_bytes()[:40])
    second.write_bytes(third.read_bytes())
    table, runs = stored_sweep(flock, {}, tmp_path, seeds=3)
    assert runs == 2
    assert table.equals(expected)
