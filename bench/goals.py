"""The ratios that the printed report asks for. Each compares timings of one part."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench.engine import MODELS, UNIFORM, YARDSTICK_FLOCK
from bench.molecular import KEPT
from bench.records import NATIVE, NEIGHBORS, VOLERY, Part, Results, ratio

CAVE_TRIANGLES = 50
"""For each boid."""


@dataclass(frozen=True)
class Goal:
    what: str
    side: str
    value: float | None
    limit: float | None
    """None for a figure that is only reported."""
    at_least: bool = False

    @property
    def missed(self) -> bool:
        if self.value is None or self.limit is None:
            return False
        return self.value < self.limit if self.at_least else self.value > self.limit

    @property
    def bound(self) -> str:
        return "" if self.limit is None else f"{'≥' if self.at_least else '≤'} {self.limit:,g}"


def in_dimensions(case: str) -> str:
    return case[-2:].upper()


def ours_and_theirs(part: Part) -> tuple[list[str], list[str]]:
    ours = [side for side in part.sides() if side.startswith(VOLERY)]
    return ours, [side for side in part.sides() if side not in ours]


def peer_goals(part: Part) -> Iterator[Goal]:
    ours, theirs = ours_and_theirs(part)
    for case in UNIFORM:
        rivals = [r for r in part.where(case=case) if r.side in theirs and KEPT not in r.side]
        quickest = min(rivals, key=lambda record: record.ns, default=None)
        for side in ours:
            what = f"Speed over the quickest peer that searches every step, {in_dimensions(case)}"
            value = ratio(quickest, part.find(side, case))
            yield Goal(what, side.removeprefix(f"{VOLERY}, "), value, 3, at_least=True)


def node_goals(part: Part) -> Iterator[Goal]:
    for case in UNIFORM:
        module, space = part.find(VOLERY, case), in_dimensions(case)
        lead = ratio(part.find("Yuka", case), module)
        yield Goal(f"Speed over Yuka under Node, {space}", "", lead, 40, at_least=True)
        lag = ratio(module, part.find(NATIVE, case))
        yield Goal(f"Time under Node over native SSE4, {space}", "", lag, 2)


def python_goals(part: Part) -> Iterator[Goal]:
    lead = ratio(part.find("Mesa", UNIFORM[0]), part.find(VOLERY, UNIFORM[0]))
    yield Goal("Speed over Mesa from Python", "", lead, 2000, at_least=True)


def time_goals(part: Part, limits: list[tuple[str, str, float]]) -> Iterator[Goal]:
    """Takes a workload, another to compare it with, and the highest ratio."""
    for side in part.sides():
        for case, base, limit in limits:
            value = ratio(part.find(side, case), part.find(side, base))
            yield Goal(f"Time of `{case}` over `{base}`", side, value, limit)


def workload_goals(part: Part) -> Iterator[Goal]:
    return time_goals(
        part,
        [
            ("formed-2d", "uniform-2d", 1.5),
            ("formed-3d", "uniform-3d", 1.5),
            ("murmuration", "uniform-3d", 1.5),
            ("collapsed", "uniform-3d", 1.6),
            ("core", "uniform-3d", 2.2),
            ("world", "uniform-3d", 1.5),
            ("pile", "collapsed", 3),
            ("narrow", "nearest", 10),
            ("far-hunt", "hunt", 3),
        ],
    )


def fauna_goals(part: Part) -> Iterator[Goal]:
    return time_goals(
        part,
        [
            ("states", "uniform-3d", 1.3),
            ("walkers", "uniform-3d", 2),
            ("walkers", "level", 2),
            ("perched", "uniform-3d", 0.1),
            ("churn", "uniform-3d", 1.2),
        ],
    )


def model_goals(part: Part) -> Iterator[Goal]:
    limits = [(case, f"uniform-{case[-2:]}", 1.3 if "traits" in case else 1.5) for case in MODELS]
    return time_goals(part, limits)


def graph_goals(part: Part) -> Iterator[Goal]:
    for rival in part.where(side="SciPy"):
        lead = ratio(rival, part.find(VOLERY, rival.case, boids=rival.boids))
        what = f"Speed over SciPy, {rival.boids:,} boids, {in_dimensions(rival.case)}"
        yield Goal(what, "", lead, 2, at_least=True)


def level_goals(part: Part) -> Iterator[Goal]:
    yield from time_goals(
        part,
        [
            ("terrain", "level", 2),
            ("cave", "level", 2),
            ("clutter", "level", 2),
            ("route", "maze", 1.25),
        ],
    )
    for cave in part.where(case="cave", boids=2 * part.boids):
        triangles = CAVE_TRIANGLES * min(cave.boids, 20_000)
        yield Goal(f"Seconds to prepare {triangles:,} triangles", "", cave.start_ms / 1e3, 2)
        yield Goal("Peak bytes for each of them", "", cave.mebibytes * 2**20 / triangles, 200)


def edit_goals(part: Part) -> Iterator[Goal]:
    for side in part.sides():
        value = ratio(part.find(side, "moving"), part.find(side, "places"))
        what = f"Time of `moving` over `places`, {part.boids:,} boids, from {side}"
        yield Goal(what, "", value, 1.25)


def scaling_goals(part: Part) -> Iterator[Goal]:
    large, largest = 10 * part.boids, 100 * part.boids
    for side in part.sides():
        for case in UNIFORM:
            space = in_dimensions(case)
            two = part.find(side, case, boids=large, threads=2)
            gain = ratio(part.find(side, case, boids=large), two)
            what = f"Speed on two threads over one, {large:,} boids, {space}"
            yield Goal(what, side, gain, 1.8, at_least=True)
            what = f"Steps a second on two threads, {large:,} boids, {space}"
            headline = 60 if (large, case) == (1_000_000, UNIFORM[0]) else None
            rate = 1e9 / (two.ns * large) if two else None
            yield Goal(what, side, rate, headline, at_least=True)
            for boids in (large, largest):
                growth = ratio(*(part.find(side, case, boids=n) for n in (boids, boids // 10)))
                what = f"Time per boid at {boids:,} over {boids // 10:,}, {space}"
                yield Goal(what, side, growth, 1.3)
            alone = part.find(side, case, boids=largest)
            what = f"Peak bytes per boid at {largest:,}, {space}"
            yield Goal(what, side, alone.mebibytes * 2**20 / largest if alone else None, 96)


def yardstick_goals(part: Part) -> Iterator[Goal]:
    for boids, neighbors, leeway in [
        (part.boids, NEIGHBORS, 0),
        (part.boids, 15, 0.2),
        (part.boids, 60, 0.2),
        (YARDSTICK_FLOCK, NEIGHBORS, 0.4),
    ]:
        size = {"boids": boids, "neighbors": neighbors}
        for case, with_avx512, with_avx2 in zip(UNIFORM, (0.75, 0.65), (1.0, 0.9), strict=True):
            what = (
                f"Time over `bare`, {boids:,} boids, {neighbors} neighbors, {in_dimensions(case)}"
            )
            for side, limit in [("AVX-512", with_avx512), ("AVX2", with_avx2)]:
                value = ratio(part.find(side, case, **size), part.find("bare", case, **size))
                yield Goal(what, side, value, limit + leeway)


GOALS = {
    "peers": peer_goals,
    "density": yardstick_goals,
    "workloads": workload_goals,
    "levels": level_goals,
    "fauna": fauna_goals,
    "models": model_goals,
    "graph": graph_goals,
    "scaling": scaling_goals,
    "edits": edit_goals,
    "node": node_goals,
    "python": python_goals,
}


def measured_goals(results: Results) -> list[Goal]:
    goals = [goal for name, of in GOALS.items() if name in results for goal in of(results[name])]
    return [goal for goal in goals if goal.value is not None]
