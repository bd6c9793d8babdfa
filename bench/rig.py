"""Runs the timed programs, in turns."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench.parse import BenchError
from bench.records import Record, quickest

FOLDER = Path(__file__).resolve().parent
STEPS = 20
"""As in a turn of `volery bench`."""


class MissingError(Exception):
    """A side isn't installed."""


@dataclass
class Job:
    name: str
    measure: Callable[[], list[Record]]
    turns: int | None = None
    """By default, the run's."""


@dataclass
class Rig:
    """Where the programs are, and what one part of a run notes about them."""

    build: Path
    scratch: Path
    boids: int
    turns: int
    gromacs: str = "gmx"
    yardstick: Path | None = None
    versions: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)

    def run(self, *command: object) -> str:
        """Returns the standard output."""
        words = [str(word) for word in command]
        done = subprocess.run(
            words, cwd=self.scratch, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if done.returncode != 0:
            said = (done.stdout + done.stderr)[-2000:]
            raise BenchError(f"{shlex.join(words)} ended with status {done.returncode}:\n{said}")
        return done.stdout

    def probe(self, remedy: str, *command: object) -> str:
        """Runs a command that works wherever a side is installed."""
        try:
            return self.run(*command).strip()
        except (OSError, BenchError) as error:
            raise MissingError(remedy) from error

    def if_installed(self, side: str, make_jobs: Callable[["Rig"], list[Job]]) -> list[Job]:
        try:
            return make_jobs(self)
        except MissingError as remedy:
            self.skipped[side] = str(remedy)
            note(f"Skipping {side}: it needs {remedy}.")
            return []

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text, encoding="utf-8")
        return path


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def take_turns(jobs: Sequence[Job], turns: int) -> list[Record]:
    """Going round spreads a busy spell of the machine over all sides."""
    records: list[Record] = []
    for turn in range(max((job.turns or turns for job in jobs), default=0)):
        for job in jobs:
            if turn < (job.turns or turns):
                start = time.monotonic()
                records += job.measure()
                note(f"  turn {turn + 1}  {time.monotonic() - start:5.1f} s  {job.name}")
    return quickest(records)


def check_neighbors(record: Record) -> Record:
    """A side with fewer neighbors would look quicker than it is, and one with more slower."""
    if not abs(record.found / record.neighbors - 1) <= 0.1:
        raise BenchError(
            f"{record.side} had {record.found:.1f} neighbors on {record.case}, "
            f"and should have about {record.neighbors}"
        )
    return record
