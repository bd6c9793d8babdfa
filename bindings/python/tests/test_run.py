import pickle
import subprocess
import sys

import numpy as np
import pytest

import volery


def test_frames_are_those_of_stepping_by_hand(flock):
    world, by_hand = volery.World(flock), volery.World(flock)
    world.step(2)
    run = world.run(10, every=4)
    assert (run.steps.tolist(), world.steps) == ([2, 6, 10], 12)
    for frame, step in enumerate(run.steps):
        by_hand.step(step - by_hand.steps)
        assert np.array_equal(run.positions[frame], by_hand.positions)
        assert np.array_equal(run.velocities[frame], by_hand.velocities)
        expected = {"step": step, "time": by_hand.time, **by_hand.measure()}
        assert run.measures.iloc[frame].to_dict() == expected


def test_measures_are_the_same_without_trajectories_and_one_by_one(flock):
    whole = volery.World(flock).run(3000, every=7).measures
    lean = volery.World(flock).run(3000, every=7, trajectories=False)
    cheap = volery.World(flock).run(3000, every=7, measures=["polarization"])
    assert lean.measures.equals(whole)
    assert cheap.measures.equals(whole[["step", "time", "count", "polarization"]])
    with pytest.raises(volery.Error, match="trajectories=False"):
        _ = lean.positions


def test_a_force_is_asked_for_before_each_step_and_ends_with_the_run(drifters):
    world = volery.World(drifters)
    world.velocities = (1, 0)
    run = world.run(4, every=2, force=lambda w: 2 * w.velocities)
    assert run.velocities[:, 0, 0].tolist() == [1, 4, 16]
    world.step()
    assert world.velocities[0].tolist() == [16, 0]


def test_reporters_and_species_shape_the_table(flock):
    world = volery.World(flock, {"species.hawk": {"count": 2}})
    table = world.run(1, by_species=True, measures=[], reporters={"twice": lambda w: 2 * w.steps})
    assert table.measures.drop(columns="time").to_dict("list") == {
        "step": [0, 0, 1, 1],
        "species": ["bird", "hawk"] * 2,
        "count": [60, 2] * 2,
        "twice": [0, 0, 2, 2],
    }


def test_a_boid_is_nan_before_its_birth_and_after_its_death(drifters):
    def replace_the_oldest(world):
        world.remove(world.ids[0])
        world.add([50, 50])
        return 0

    run = volery.World(drifters).run(2, force=replace_the_oldest)
    alive = [[1, 1, 1, 0, 0], [0, 1, 1, 1, 0], [0, 0, 1, 1, 1]]
    assert np.array_equal(np.isfinite(run.positions).all(axis=2), alive)
    assert run.positions[2, 3:].tolist() == [[50, 50]] * 2
    assert run.boid_table()["id"].tolist() == [0, 1, 2, 1, 2, 3, 2, 3, 4]


def test_the_boid_table_starts_a_world_at_its_last_frame(flock, tmp_path):
    run = volery.World(flock).run(4, every=2)
    table = pickle.loads(pickle.dumps(run)).boid_table()
    assert ",".join(table) == "step,time,id,species,x,y,vx,vy"
    table.to_csv(tmp_path / "table.csv", index=False)
    world = volery.World(flock, start=tmp_path / "table.csv")
    assert np.array_equal(world.positions, run.positions[-1])
    assert np.array_equal(world.velocities, run.velocities[-1])


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"steps": 2.5}, TypeError, "steps must be a whole number"),
        ({"steps": 10**15}, MemoryError, "trajectories=False"),
        ({"every": 0}, volery.Error, "every"),
        ({"measures": ["order"]}, volery.Error, "polarization.*'order'"),
        ({"force": lambda w: None}, TypeError, "force must return"),
        ({"force": lambda w: np.zeros(5)}, volery.Error, r"forces.*\(60, 2\)"),
        ({"force": lambda w: 1 / 0}, ZeroDivisionError, "division"),
        ({"reporters": {"speed": len}}, volery.Error, "built-in column"),
        ({"reporters": {"all": lambda w: w.positions}}, TypeError, "'all'.*one number"),
    ],
)
def test_a_bad_request_is_named(flock, options, kind, cause):
    with pytest.raises(kind, match=cause):
        volery.World(flock).run(**{"steps": 3} | options)


def test_the_progress_bar_counts_the_steps_and_stays_out_of_logs(flock, capsys):
    volery.World(flock).run(40)
    assert capsys.readouterr().err == ""
    volery.World(flock).run(40, progress=True)
    assert "40/40" in capsys.readouterr().err


def test_numpy_is_enough_and_a_missing_extra_is_named():
    program = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "matplotlib", "tqdm", "distributed"]))
import volery
run = volery.World("classic").run(2)
print(run.columns["step"])
run.measures
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[0 1 2]\n"
    assert done.stderr.endswith("ImportError: a table needs pandas: pip install pandas\n")
