"""The runs of a sweep, and the threads or Dask workers that do them."""

from __future__ import annotations

import hashlib
import inspect
import json
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, Any

from . import _native
from ._recording import Plan, drive, record
from ._scene import Scene
from ._start import Start
from ._store import Result
from ._world import World

if TYPE_CHECKING:
    from distributed import Client

# Each job that waits on a cluster holds a copy of its scene, which a mesh can make large.
_MOST_WAITING_JOBS = 10_000
_MOST_WAITING_BYTES = 2**29

_NAMED_IN_JOB = ("release", "seed", "warmup", "average", "label")
_NAMED_IN_PLAN = ("steps", "every", "measures", "by_species", "link")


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
    own_values: dict[str, Any]
    """The swept values that are no keys of the scene."""
    setup: Callable[..., object] | None
    start: Start | None

    @property
    def size(self) -> int:
        """About how many bytes it takes to send."""
        return self.fingerprint.size + (len(self.start.content) if self.start else 0)

    def key(self) -> str:
        """Names the result in a store. The label stands for the functions."""
        plan = {name: getattr(self.plan, name) for name in _NAMED_IN_PLAN}
        plan |= {"reporters": list(self.plan.reporters), "force": self.plan.force is not None}
        facts = {name: getattr(self, name) for name in _NAMED_IN_JOB}
        facts |= {"scene": None, "fingerprint": self.fingerprint.digest, "plan": plan}
        facts |= {
            "own_values": self.own_values,
            "setup": self.setup is not None,
            "start": self.start and [self.start.digest, *self.start.reading],
            "schedule": self.plan.schedule.paths and vars(self.plan.schedule),
        }
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()

    def run(self, threads: int = 1, stop: Event | None = None) -> Result:
        if self.release != _native.version():
            raise RuntimeError(f"a worker has Volery {_native.version()}, not {self.release}")

        def advance(_steps: int) -> None:
            if stop and stop.is_set():
                raise InterruptedError

        world, plan = self._world(threads), self._bound_plan()
        drive(world, replace(plan, steps=self.warmup, first_step=0), advance)
        result = {name: column.tolist() for name, column in record(world, plan, advance).items()}
        if not self.average:
            return result
        measured = {name: result[name] for name in result if name not in plan.schedule.paths}
        return _averaged(measured, plan.frames)

    def _world(self, threads: int) -> World:
        scene = Scene(self.scene, {"world.seed": self.seed})
        if self.start:
            world = World._of(self.start.world(scene, threads)[0], threads)
        else:
            world = World._of(_native.World.spawn(scene._native, threads, "auto"), threads)
        if self.setup:
            self._bound(self.setup)(world)
        return world

    def _bound_plan(self) -> Plan:
        reporters = {name: self._bound(each) for name, each in self.plan.reporters.items()}
        force = self._bound(self.plan.force) if self.plan.force else None
        return replace(self.plan, reporters=reporters, force=force)

    def _bound(self, function: Callable[..., Any]) -> Callable[..., Any]:
        taken = names_taken(function, self.own_values)
        return partial(function, **{name: self.own_values[name] for name in taken})


def names_taken(function: Callable[..., Any], names: Collection[str]) -> list[str]:
    """Those that a function takes as keywords, after the world."""
    if not names:
        return []
    _world, *parameters = inspect.signature(function).parameters.values()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return list(names)
    return [parameter.name for parameter in parameters if parameter.name in names]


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
    largest = max((job.size for job in jobs), default=1)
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
