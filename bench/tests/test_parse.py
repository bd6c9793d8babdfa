"""The samples are shortened from the programs' real output."""

import pytest

from bench import parse
from bench.parse import BenchError

VOLERY = """\
workload      ns/boid/step    seen   vs-uniform-3d
uniform-2d            41.5    22.4            0.50
uniform-3d            83.0    25.7            1.00
peak memory of the process: 19 MiB

workload build_index steer_and_move
uniform-2d       4.5    37.0
uniform-3d       6.0    77.0
"""

GROMACS = """\
 Neighbor search           1    1          2       0.529          1.373  33.6
 Force                     1    1         80       0.871          2.261  55.4
               Core t (s)   Wall t (s)        (%)
       Time:        3.200        1.600      200.0
"""


def test_volerys_times_and_phases_are_separate_tables():
    times, phases = parse.volery_tables(VOLERY)
    assert times["uniform-3d"] == {"ns/boid/step": 83, "seen": 25.7, "vs-uniform-3d": 1}
    assert list(times) == ["uniform-2d", "uniform-3d"]
    assert phases["uniform-2d"] == {"build_index": 4.5, "steer_and_move": 37}
    assert parse.volery_mebibytes(VOLERY) == 19


def test_gromacs_is_timed_by_the_wall_over_the_steps_that_it_counted():
    assert parse.gromacs_ns(GROMACS, 100_000) == pytest.approx(200)


def test_gro_columns_may_touch():
    gro = "gas\n1\n    1LJ      LJ99999   1.5001000.250  -0.125\n 9 9 9\n"
    assert parse.gro_positions(gro) == [[1.5, 1000.25, -0.125]]


def test_json_lines_are_found_among_chatter():
    assert parse.json_lines('warning\n{"ns": 1}\n{"ns": 2}\n') == [{"ns": 1}, {"ns": 2}]


@pytest.mark.parametrize("reader", [parse.json_lines, parse.volery_tables, parse.gromacs_version])
def test_unexpected_output_is_an_error_that_quotes_it(reader):
    with pytest.raises(BenchError, match="out of memory"):
        reader("out of memory\n")


def test_a_step_on_a_gpu_is_read_and_one_that_stayed_on_the_cpu_is_an_error():
    table = "\non Card:\nworkload  ms/step  bytes/boid\nuniform-3d  2.500  81.2  steer 2.000\n"
    assert parse.volery_gpu(VOLERY + table) == ("Card", 2.5, 81.2, "steer 2.000")
    with pytest.raises(BenchError, match="GPU"):
        parse.volery_gpu(VOLERY)
