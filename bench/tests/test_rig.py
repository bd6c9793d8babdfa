import math
import sys

import pytest

from bench import molecular
from bench.parse import BenchError
from bench.records import Record
from bench.rig import Job, Rig, take_turns
from bench.uniform import Uniform


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path, tmp_path, boids=10_000, turns=1, gromacs=str(tmp_path / "absent"))


def test_sides_take_turns_and_the_best_turn_counts():
    order = []

    def job(side, timings, turns=None):
        def measure():
            order.append(side)
            return [Record(side, "case", 1, timings.pop(0))]

        return Job(side, measure, turns)

    best = take_turns([job("a", [5, 3, 4]), job("b", [9], turns=1), job("c", [7, 8, 6])], 3)
    assert "".join(order) == "abcacac"
    assert [(record.side, record.ns) for record in best] == [("a", 3), ("b", 9), ("c", 6)]


def test_a_missing_peer_is_skipped_with_a_message(rig, capsys):
    assert rig.if_installed("GROMACS", molecular.gromacs_jobs) == []
    assert rig.skipped == {"GROMACS": "the package gromacs"}
    assert "Skipping GROMACS" in capsys.readouterr().err


def test_a_peer_that_fails_stops_the_run_with_its_words(rig):
    with pytest.raises(BenchError, match=r"status 1:\nno such pair"):
        rig.run(sys.executable, "-c", "import sys; sys.exit('no such ' + 'pair')")


@pytest.mark.parametrize("found", [15, 34, math.nan])
def test_a_peer_with_other_neighbors_stops_the_run(found):
    with pytest.raises(BenchError, match="should have about 30"):
        Uniform(2, 1000).record("Peer", 100, found)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_gas_has_thirty_neighbors_and_no_overlap(dimensions):
    case = Uniform(dimensions, 1000)
    atoms = molecular.scatter(case)

    def distance(a, b):
        return math.hypot(*(math.remainder(x - y, case.side) for x, y in zip(a, b, strict=True)))

    distances = [distance(a, b) for a in atoms[::20] for b in atoms if a is not b]
    assert min(distances) >= molecular.sigma(case)
    assert sum(d < 1 for d in distances) / 50 == pytest.approx(30, rel=0.1)
