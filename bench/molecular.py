"""GROMACS, on a Lennard-Jones gas whose cutoff is the vision radius.

Mass and well depth are 1, the temperature is 2, and the time step is the usual 0.005 in the gas's
own units.
"""

import functools
import random

from bench import parse
from bench.records import Record
from bench.rig import STEPS, Job, Rig
from bench.uniform import Uniform

KEPT = ", lists kept"


def sigma(case: Uniform) -> float:
    """An atom's diameter: half the mean spacing."""
    return float(0.5 * case.side / case.boids ** (1 / case.dimensions))


@functools.cache
def scatter(case: Uniform) -> list[list[float]]:
    """Random places with no overlap: some sites of a fine lattice, shaken."""
    draw = random.Random(1)
    across = int(case.side / (1.2 * sigma(case)))
    pitch = case.side / across
    play = (pitch - sigma(case)) / 2

    def place(site: int, axis: int) -> float:
        return float(site // across**axis % across + 0.5) * pitch + draw.uniform(-play, play)

    sites = sorted(draw.sample(range(across**case.dimensions), case.boids))
    return [[place(site, axis) for axis in range(3)] for site in sites]


def gromacs_atoms(case: Uniform) -> str:
    atoms = "".join(
        f"    1LJ      LJ{i % 100_000:5}{x:8.3f}{y:8.3f}{z:8.3f}\n"
        for i, (x, y, z) in enumerate(scatter(case), 1)
    )
    return f"gas\n{case.boids}\n{atoms}{case.side} {case.side} {case.side}\n"


def gromacs_topology(case: Uniform) -> str:
    return f"""\
[defaults]
1 2
[atomtypes]
LJ 1 0 A {sigma(case)} 1
[moleculetype]
LJ 0
[atoms]
1 LJ 1 LJ LJ 1 0
[system]
gas
[molecules]
LJ {case.boids}
"""


def gromacs_settings(case: Uniform, life: int) -> str:
    """Lists that live several steps get the buffer that GROMACS itself works out."""
    no_buffer = "verlet-buffer-tolerance = -1\nrlist = 1\n"
    return f"""\
dt = {0.005 * sigma(case)}
rvdw = 1
rcoulomb = 1
gen-vel = yes
gen-temp = 240.5
gen-seed = 1
nstcalcenergy = 1000
nstcomm = 1000
nstlist = {life}
{no_buffer * (life == 1)}"""


def gromacs_job(rig: Rig, case: Uniform, life: int) -> Job:
    side = "GROMACS" + KEPT * (life > 1)
    settings = rig.write("gas.mdp", gromacs_settings(case, life))
    run = f"gas{life}.tpr"
    rig.run(rig.gromacs, "grompp", "-f", settings, "-c", "gas.gro", "-p", "gas.top", "-o", run)
    # The first list's steps are a warm-up, and the timed ones are whole lives of a list.
    last_step = life + max(STEPS, 2 * life) - 1
    mdrun = [rig.gromacs, "mdrun", "-s", run, "-nt", 1, "-nobackup", "-nsteps", last_step]

    @functools.cache
    def neighbors() -> float:
        rig.run(*mdrun, "-c", "last.gro")
        return case.count_neighbors(parse.gro_positions((rig.scratch / "last.gro").read_text()))

    def measure() -> list[Record]:
        rig.run(*mdrun, "-noconfout", "-resetstep", life, "-g", "gas.log")
        ns = parse.gromacs_ns((rig.scratch / "gas.log").read_text(), case.boids)
        return [case.record(side, ns, neighbors())]

    return Job(f"{side}, {case.name}", measure)


def gromacs_jobs(rig: Rig) -> list[Job]:
    about = rig.probe("the package gromacs", rig.gromacs, "--version")
    rig.versions["GROMACS"] = parse.gromacs_version(about)
    case = Uniform(3, rig.boids)
    rig.write("gas.gro", gromacs_atoms(case))
    rig.write("gas.top", gromacs_topology(case))
    return [gromacs_job(rig, case, life) for life in (1, 40)]
