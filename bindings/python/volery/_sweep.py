"""Many runs of one scene, over values and seeds."""

from __future__ import annotations

import contextlib
import functools
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _native
from ._arrays import whole
from ._extras import data_frame, progress_bar, require
from ._jobs import Fingerprint, Job, as_finished, names_taken, on_cluster, on_threads
from ._measures import MEASURES
from ._native import Error
from ._points import Point, Values, cell, independent, is_path, points_of, seeds_of
from ._recording import OWN_COLUMNS, Plan
from ._scene import FilePath, Scene, SceneLike, plain_value
from ._schedule import ScheduleLike
from ._side_effects import side_effects, some_of
from ._start import Start
from ._store import Result, Store
from ._tables import ColumnChoices

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client


def sweep(
    scene: SceneLike,
    values: Values,
    *,
    seeds: int | Iterable[int] | None = None,
    independent_seeds: bool = False,
    steps: int = 1000,
    warmup: int = 0,
    every: int = 1,
    average: bool = True,
    measures: Iterable[str] = MEASURES,
    reporters: Mapping[str, Callable[..., float]] | None = None,
    by_species: bool = False,
    link: float | None = None,
    force: Callable[..., ArrayLike] | None = None,
    setup: Callable[..., object] | None = None,
    schedule: ScheduleLike | None = None,
    start: FilePath | pd.DataFrame | None = None,
    fps: float | None = None,
    columns: ColumnChoices = None,
    resample: float | None = None,
    store: FilePath | None = None,
    label: str | None = None,
    client: Client | None = None,
    threads: int = 0,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Runs a scene for each combination of values and each seed, and gives a row for each run.

    The columns are the paths, `seed`, `count`, the measures and `error`. A run that fails has its
    reason in `error`, and the others go on. What is not described here is as in `World.run`.

    Args:
        scene: A built-in scene's name, a TOML file, a dict of keys or a `Scene`.
        values: The values to try for each path. Paths in a tuple change together, and take a
            tuple of values at a time. Or a list of dicts, or a DataFrame, with one combination
            each. A name without a dot is passed to those of `setup`, `force` and `reporters`
            that have an argument of that name.
        seeds: The seeds, or a number n for 0 to n - 1. Default: the scene's own.
        independent_seeds: Whether each combination draws its own seeds from those, so that no
            two runs share their noise. The column `seed` has the drawn ones.
        steps: The length of each run, with its warmup.
        warmup: The step at which measuring starts.
        average: Whether a row is the mean over a run's frames. If not, each frame has a row.
        setup: Called with each new world, as for setting traits.
        schedule: Its steps count from the start of the warmup.
        start, fps, columns, resample: A boid table that each run starts from, as for `World`.
        store: A folder that keeps each run as it ends. Runs that it holds are not done again.
        label: Stands for your functions in the store, which can't tell when their code
            changes. Change it when they do.
        client: A Dask client, whose workers then do the runs. They need no shared files.
        threads: The local threads, without a client. 0 uses all cores.
    """
    require("pandas", "a sweep")
    steps, warmup = whole("steps", steps), whole("warmup", warmup, most=steps)
    plan = Plan.checked(
        steps - warmup, every, measures, reporters, by_species, link, force, schedule, warmup
    )
    functions = [each for each in (setup, plan.force, *plan.reporters.values()) if each is not None]
    if store is not None and label is None and functions:
        raise Error('a store can\'t tell when a function changes; name yours, as with label="v1"')
    base, points, table = Scene(scene), points_of(values), Start.of(start, fps, columns, resample)
    _check_names(list(points[0]), plan, functions, starts_from_table=table is not None)
    variants = _variants(base, points, plan)
    for note in dict.fromkeys(_notes([v for v in variants if isinstance(v, Scene)], plan, table)):
        warnings.warn(note, stacklevel=2)

    shared = seeds_of(seeds, base)
    all_seeds = independent(shared, points) if independent_seeds else [shared] * len(points)
    job = functools.partial(
        Job,
        release=_native.version(),
        warmup=warmup,
        plan=plan,
        average=bool(average),
        label=label,
        setup=setup,
        start=table,
    )
    runs: list[Point] = []
    outcomes: list[Job | Error] = []
    for point, variant, own_seeds in zip(points, variants, all_seeds, strict=True):
        cells = {name: cell(value) for name, value in point.items()}
        runs += [cells | {"seed": seed} for seed in own_seeds]
        if isinstance(variant, Error):
            outcomes += [variant] * len(own_seeds)
            continue
        own = {name: plain_value(name, x) for name, x in point.items() if not is_path(name)}
        fingerprint = Fingerprint.of(variant)
        outcomes += [
            job(scene=variant, fingerprint=fingerprint, seed=seed, own_values=own)
            for seed in own_seeds
        ]
    kept = None if store is None else Store(store)
    results = _finish(outcomes, kept, client, whole("threads", threads), progress)

    _report_failures(runs, results)
    if table:
        _report_twins(results, len(shared))
    return _table(runs, results, _result_columns(plan, average))


def _check_names(
    names: list[str], plan: Plan, functions: list[Callable[..., Any]], *, starts_from_table: bool
) -> None:
    if not all(map(callable, functions)):
        raise TypeError("setup must be a function of the world")
    own = [name for name in names if not is_path(name)]
    taken = {name for function in functions for name in names_taken(function, own)}
    for name in names:
        if (name in OWN_COLUMNS and name in own) or name in plan.reporters:
            raise Error(
                f"a swept value can't be called {name!r}, like a reporter or built-in column"
            )
        if name in own and name not in taken:
            raise Error(f"{name} is no key's path, nor an argument of setup, force or a reporter")
        if name in plan.schedule.paths:
            raise Error(f"{name} is both swept and scheduled")
        if starts_from_table and name.endswith(".count"):
            raise Error(f"{name} can't be swept, since the start table says which boids there are")


def _variants(base: Scene, points: list[Point], plan: Plan) -> list[Scene | Error]:
    """Each point's scene. If none can be made, as with a misspelled path, that is an error."""
    variants: list[Scene | Error] = []
    for point in points:
        try:
            variant = Scene(base, {path: x for path, x in point.items() if is_path(path)})
            if not any(isinstance(earlier, Scene) for earlier in variants):
                plan.schedule.check(variant)
            variant.warnings()  # fails if its keys don't go together
            variants.append(variant)
        except Error as error:
            variants.append(error)
    if isinstance(variants[0], Error) and all(isinstance(other, Error) for other in variants):
        raise variants[0]
    return variants


def _notes(scenes: list[Scene], plan: Plan, start: Start | None) -> Iterator[str]:
    for scene in scenes:
        yield from scene.warnings()
    counts_groups = "groups" in plan.measures and plan.link is None
    yield from side_effects(scenes, counts_groups=counts_groups)
    yield from side_effects(plan.schedule.scenes(scenes[0]), counts_groups=counts_groups)
    if start:
        yield from _start_notes(start, some_of(scenes))


def _start_notes(start: Start, scenes: list[Scene]) -> list[str]:
    """A table that fits none of the scenes is an error."""
    for scene in scenes[:-1]:
        with contextlib.suppress(Error):
            return start.world(scene, 1)[1]
    return start.world(scenes[-1], 1)[1]


def _report_twins(results: list[Result | Exception], seeds: int) -> None:
    texts = [repr(result) for result in results]
    groups = [set(texts[first : first + seeds]) for first in range(0, len(texts), seeds)]
    if seeds > 1 and all(len(group) == 1 for group in groups):
        warnings.warn(
            "all seeds gave the same run, since the start is given and the scene has no noise",
            stacklevel=3,
        )


def _finish(
    outcomes: list[Job | Error],
    store: Store | None,
    client: Client | None,
    threads: int,
    progress: bool | None,
) -> list[Result | Exception]:
    """Replaces each job with what came of it."""
    results: dict[int, Result | Exception] = {}
    jobs: dict[int, Job] = {}
    for row, outcome in enumerate(outcomes):
        if not isinstance(outcome, Job):
            results[row] = outcome
        elif store and (stored := store.get(outcome.key())):
            results[row] = stored
        else:
            jobs[row] = outcome

    rows = list(jobs)
    workers = on_threads(threads, len(jobs)) if client is None else on_cluster(client)
    with progress_bar(len(jobs), "run", progress) as advance, workers as submit:
        for place, future in as_finished(list(jobs.values()), submit):
            row = rows[place]
            try:
                results[row] = result = future.result()
            except Exception as error:
                results[row] = error.with_traceback(None)
            else:
                if store:
                    store.put(jobs[row].key(), result)
            advance(1)
    return [results[row] for row in range(len(outcomes))]


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"


def _report_failures(runs: list[Point], results: list[Result | Exception]) -> None:
    failed = [(run, r) for run, r in zip(runs, results, strict=True) if isinstance(r, Exception)]
    if failed:
        run, error = failed[0]
        warnings.warn(
            f"{len(failed)} of {len(runs)} runs failed; see the column 'error'. "
            f"The first was {run}: {_reason(error)}",
            RuntimeWarning,
            stacklevel=3,
        )


def _result_columns(plan: Plan, average: bool) -> list[str]:
    names, scheduled = ((), ()) if average else (("step", "time"), plan.schedule.paths)
    return [
        *names,
        *["species"] * plan.by_species,
        "count",
        *plan.measures,
        *plan.reporters,
        *scheduled,
    ]


def _table(runs: list[Point], results: list[Result | Exception], names: list[str]) -> pd.DataFrame:
    columns: dict[str, list[Any]] = {name: [] for name in [*runs[0], *names, "error"]}
    for run, result in zip(runs, results, strict=True):
        if isinstance(result, Exception):
            result = {name: [math.nan] for name in names} | {"error": [_reason(result)]}
        length = len(result["count"])
        repeated = {name: [value] * length for name, value in (run | {"error": ""}).items()}
        for name, cells in (repeated | result).items():
            columns[name] += cells
    return data_frame(columns)
