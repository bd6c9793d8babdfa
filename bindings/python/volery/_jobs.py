"""The runs of a sweep, and the threads or Dask workers that do them."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from queue import SimpleQueue
from threading import Event
from typing import TYPE_CHECKING

from . import _native
from ._recording import Plan, drive, record
from ._scene import Scene
from ._store import Result
from ._world import World

if TYPE_CHECKING:
    from distributed import Client

# Each job that waits on a cluster holds a copy of its scene, which a mesh can make large.
_MOST_WAITING_JOBS = 10_000
_MOST_WAITING_BYTES = 2**29


@dataclass(frozen=True)
class Fingerprint:
    """Of a whole scene, with the contents of its meshes and terrains."""

    digest: str
    size: int

    @classmethod
    def of(cls, scene: Scene) -> Fingerprint:
        content = scene._native.to_bytes()
        return cls(hashlib.sha256(content).hexdigest(), len(content))


@dataclass(frozen=True)
class Job:
    """All that decides one run's result. A worker needs nothing else."""

    release: str
    scene: Scene
    fingerprint: Fingerprint
    seed: int
    warmup: int
    plan: Plan
    average: bool
    label: str | None

    def key(self) -> str:
        """Names the result in a store. The label stands for the plan's functions."""
        plan = vars(self.plan) | {"reporters": list(self.plan.reporters)}
        plan["force"] = self.plan.force is not None
        facts = vars(self) | {"scene": None, "fingerprint": self.fingerprint.digest, "plan": plan}
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def run(self, threads: int = 1, stop: Event | None = None) -> Result:
        if self.release != _native.version():
            raise RuntimeError(f"a worker has Volery {_native.version()}, not {self.release}")

        def advance(_steps: int) -> None:
            if stop and stop.is_set():
                raise InterruptedError

        scene = Scene(self.scene, {"world.seed": self.seed})
        world = World._of(_native.World.spawn(scene._native, threads, "auto"), threads)
        drive(world, replace(self.plan, steps=self.warmup), advance)
        columns = record(world, self.plan, advance)
        result = {name: column.tolist() for name, column in columns.items()}
        return _averaged(result, self.plan.frames) if self.average else result


def _averaged(result: Result, frames: int) -> Result:
    rows = len(result["step"]) // frames
    means: Result = {"species": result["species"][:rows]} if "species" in result else {}
    for name, values in result.items():
        if name not in ("step", "time", "species"):
            means[name] = [_mean(values[row::rows]) for row in range(rows)]
    return means


def _mean(values: list[float]) -> float:
    """Skips what isn't defined. The sum is exact, so that every machine gets the same bits."""
    known = [value for value in values if not math.isnan(value)]
    return math.fsum(known) / len(known) if known else math.nan


Submit = Callable[[Job], "Future[Result]"]


@contextmanager
def on_threads(threads: int, jobs: int) -> Iterator[Submit]:
    """The engine runs without the GIL, so threads use all cores with nothing to fork or pickle."""
    threads = threads or _native.cores()
    threads_per_job = max(threads // max(jobs, 1), 1)
    pool, stop = ThreadPoolExecutor(threads, "volery-sweep"), Event()
    try:
        yield lambda job: pool.submit(job.run, threads_per_job, stop)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop.set()
        pool.shutdown()


@contextmanager
def on_cluster(client: Client) -> Iterator[Submit]:
    """Dask hands the jobs of a worker that is lost to the others."""
    executor: Executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
    try:
        yield lambda job: executor.submit(job.run)
    finally:
        executor.shutdown(wait=False)


def as_finished(jobs: Sequence[Job], submit: Submit) -> Iterator[tuple[int, Future[Result]]]:
    """Gives each job's place and future once it is done."""
    largest = max((job.fingerprint.size for job in jobs), default=1)
    most_waiting = max(min(_MOST_WAITING_JOBS, _MOST_WAITING_BYTES // largest), _native.cores())
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    waiting: dict[Future[Result], int] = {}
    started = 0
    while waiting or started < len(jobs):
        if started < len(jobs) and len(waiting) < most_waiting and finished.empty():
            future = submit(jobs[started])
            waiting[future] = started
            future.add_done_callback(finished.put)
            started += 1
        else:
            future = finished.get()
            yield waiting.pop(future), future
