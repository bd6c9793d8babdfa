"""Finds a scene's keys from tracks, and says how far to trust them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._arrays import read_only, whole
from ._defaults import with_box_of, without_defaults
from ._estimate import BLOCKS, LEAST_LAG, Estimate, Estimator
from ._extras import data_frame, progress_bar, require
from ._keys import key
from ._measures import MEASURES
from ._native import Error
from ._prediction import Predictor, is_random, near_origin, species_prefix, world_at
from ._scene import Scene, SceneLike
from ._scores import explained_share, scores
from ._space import positive
from ._tracks import Tracks

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.animation import FuncAnimation

_RULES = ("cohesion.weight", "alignment.weight", "separation.weight")
_ZONES = ("zones.repulsion", "zones.orientation", "zones.attraction")
_SOCIAL = (
    ".cohesion.",
    ".alignment.",
    ".separation.",
    ".vision.",
    ".zones.",
    ".pairs.",
    ".reaction.",
)
_TRAINING_SHARE = 0.75
_CONFOUNDED = 0.9  # The correlation of two estimates from which they are not told apart.


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What `fit` found. Print it for a report.

    Attributes:
        values, errors: Each key's estimate and its standard error.
        scene: The scene with those values.
        lag: How many frames earlier the instruments were taken.
        explained: The share of the held-out frames' squared acceleration that it predicts.
        explained_alone: The same for animals that ignore each other.
        scores: Those shares for turning and for speeding apart, beside a linear predictor that
            knows the animal's own speed and last six accelerations.
        notes: Reasons for doubt, such as two keys that the data can't tell apart.
        tracks, simulated: The animals, and the scene's flock from their first frame on.
    """

    __module__ = "volery"

    values: dict[str, float]
    errors: dict[str, float]
    scene: Scene
    lag: int
    explained: float
    explained_alone: float
    scores: pd.DataFrame
    notes: list[str]
    tracks: Tracks
    simulated: Tracks

    @property
    def measures(self) -> pd.DataFrame:
        """The mean of each measure, for the animals and for the fitted flock."""
        flocks = {"animals": self.tracks, "fitted": self.simulated}
        return data_frame(
            {name: flock.measures()[list(MEASURES)].mean() for name, flock in flocks.items()}
        )

    def animate(self, most_frames: int = 150) -> FuncAnimation:
        """The two side by side, which `.save("fit.gif")` writes."""
        require("matplotlib", "an animation")
        from ._track_charts import side_by_side

        flocks = {"the animals": self.tracks, "the fitted flock": self.simulated}
        return side_by_side(flocks, whole("most_frames", most_frames, 1))

    def __repr__(self) -> str:
        width = max(map(len, self.values))
        lines = [
            f"{name:{width}}  {self.values[name]:10.4g} ± {error:.2g}"
            for name, error in self.errors.items()
        ]
        shares = (
            f"{self.explained:.3f} of the held-out acceleration, and {self.explained_alone:.3f}"
        )
        lines += ["", f"At a lag of {self.lag} it explains {shares} with no neighbors.", ""]
        lines += [self.scores.to_string(float_format="{:.3f}".format), ""]
        return "\n".join(
            [*lines, self.measures.to_string(float_format="{:.3f}".format), "", *self.notes]
        ).rstrip()


def _paths_of(keys: Sequence[str], scene: Scene) -> list[str]:
    if len(scene.names()) != 1:
        raise Error(f"fit takes a scene of one species, and this has {len(scene.names())}")
    rotation = species_prefix(scene) + "noise.rotation"
    if scene.applies(rotation) and scene.get(rotation) > 0:
        raise Error(
            f"fit can't take {rotation}: cruise then follows a heading that tracks don't show"
        )
    if not keys or len(set(keys)) < len(keys):
        raise Error("keys must name at least one key, and each once")
    whole_paths = ("species.", "world.", "goals.", "obstacles.")
    paths = [
        name if name.startswith(whole_paths) else species_prefix(scene) + name for name in keys
    ]
    for path in paths:
        if (
            key(path).type != "number"
            or path.startswith("world.")
            or not math.isfinite(scene.get(path))
        ):
            raise Error(f"{path} can't be fitted: that takes a finite number that steers the boids")
        if is_random(path):
            raise Error(
                f"{path} can't be fitted: fit predicts each turn, and what that key draws is random"
            )
    return paths


def _alone(scene: Scene) -> dict[str, float | None]:
    """The keys that make boids ignore each other."""
    prefix = species_prefix(scene)
    blind = {"vicsek": ("vision.radius",), "couzin": _ZONES}.get(scene.get(prefix + "steering"))
    return {
        prefix + "pairs": None,
        prefix + "reaction.interval": None,
        **{prefix + name: 1e-6 if blind else 0 for name in blind or _RULES},
    }


def _split(tracks: Tracks, horizon: int) -> tuple[range, range]:
    """The frames to fit and those to hold out. No horizon of the first reaches into the others."""
    split = int(_TRAINING_SHARE * len(tracks.times))
    return range(1, split - horizon + 1), range(split + 1, len(tracks.times))


def _fit_scene(
    tracks: Tracks,
    scene: Scene,
    paths: list[str],
    speeding: bool,
    horizon: int,
    lag: int | None,
    tick: Callable[[int], object],
) -> tuple[Estimate, Scene, float]:
    """The estimate, its scene, and the share that it explains of the frames that it never saw."""
    predictor = Predictor(tracks, scene, speeding=speeding, horizon=horizon)
    training, held_out = _split(tracks, horizon)
    start = np.array([scene.get(path) for path in paths], float)
    estimate = Estimate(start, np.zeros((0, 0)), settled=True, lag=0)
    if paths:
        estimate = Estimator(predictor, paths, start, training, tick).estimate(lag)
    values = dict(zip(paths, estimate.values.tolist(), strict=True))
    explained = explained_share(predictor.predict(values, held_out), predictor.observed)
    return estimate, Scene(scene, values), explained


def _effective(
    tracks: Tracks, scene: Scene, paths: list[str], speeding: bool, horizon: int
) -> list[str]:
    """Without neighbors there may be nothing for a key, such as an inertia, to act on."""
    predictor = Predictor(tracks, scene, speeding=speeding, horizon=horizon)
    start = np.array([scene.get(path) for path in paths], float)
    estimator = Estimator(predictor, paths, start, _split(tracks, horizon)[0], lambda _: None)
    return estimator.effective_paths()


def _doubts(keys: Sequence[str], paths: list[str], estimate: Estimate) -> Iterator[str]:
    errors = np.sqrt(np.diag(estimate.covariance))
    if not estimate.settled:
        yield "The search didn't settle. Start it from other values, or fit fewer keys."
    for name, path, value, error in zip(keys, paths, estimate.values, errors, strict=True):
        if value in (key(path).low, key(path).high):
            yield f"{name} stopped at the end of its range, where its error means little."
        elif abs(value) < 2 * error:
            yield f"The data can't tell {name} from 0."
    for i, j in itertools.combinations(range(len(keys)), 2):
        is_vague = (errors > 0.01 * np.abs(estimate.values))[[i, j]].any()
        if is_vague and abs(estimate.covariance[i, j]) >= _CONFOUNDED * errors[i] * errors[j] > 0:
            yield f"The data can't tell {keys[i]} and {keys[j]} apart: one makes up for the other."


def _misfits(tracks: Tracks, scene: Scene, *, speeding: bool) -> Iterator[str]:
    """What the user has set, and the tracks contradict."""
    prefix = species_prefix(scene)
    speeds = np.linalg.norm(tracks.velocities - scene.get("world.wind"), axis=-1)
    speeds = speeds[~np.isnan(speeds)]
    low, high = scene.get(prefix + "speed.min"), scene.get(prefix + "speed.max")
    if scene.get(prefix + "steering") in ("vicsek", "couzin"):
        return
    for name, share in [
        ("min", (speeds < low / 1.2).mean()),
        ("max", (speeds > high * 1.2).mean()),
    ]:
        if share > 0.05:
            yield f"{share:.0%} of the speeds are far beyond speed.{name}, which biases the fit."

    frames = range(1, len(tracks.times), max(1, len(tracks.times) // 10))
    step = scene.get("world.dt")
    if step < tracks.interval / 1.5:
        own, framewise = (
            np.nan_to_num(
                Predictor(tracks, scene, speeding=speeding, step=seconds).predict({}, frames)
            )
            for seconds in (step, None)
        )
        if np.linalg.norm(own - framewise) > 0.1 * np.linalg.norm(framewise):
            yield (
                f"The values hold for steps of {tracks.interval:g}, as the frames are. "
                "With the scene's shorter world.dt they steer differently."
            )


def _simulate(tracks: Tracks, scene: Scene) -> Tracks:
    first = int(np.isfinite(tracks.velocities[..., 0]).any(axis=1).argmax())
    every = max(1, round(tracks.interval / scene.get("world.dt")))
    stepped, origin = near_origin(tracks, Scene(scene, {"world.dt": tracks.interval / every}))
    world = world_at(tracks, first, stepped, origin)
    flock = Tracks(world.run((len(tracks.times) - 1 - first) * every, every=every))._unwrapped()
    paths = np.pad(flock + origin, [(first, 0), (0, 0), (0, 0)], constant_values=np.nan)
    simulated = tracks._along(paths, tracks.times)
    simulated.scene, simulated.ids, simulated.summary = scene, np.arange(paths.shape[1]), ""
    return simulated


def fit(
    tracks: Tracks,
    scene: SceneLike,
    keys: Sequence[str] = _RULES,
    *,
    horizon: float | None = None,
    lag: int | None = None,
    progress: bool | None = None,
) -> Fit:
    """Finds the values of keys with which a scene best predicts each animal's next turn.

    Args:
        tracks: Evenly spaced in time, in the scene's units, and not smoothed.
        scene: Of one species. The search starts from its values. Speed limits and a box that it
            leaves unset come from the tracks, and other unset numbers that steer are fitted too.
        keys: Paths, or the part after the species, as in "vision.radius". With a key of `cruise`
            or `speed`, changes of speed are predicted too.
        horizon: The seconds over which the turn is predicted. Default: one frame.
        lag: The frames that a tracker's error takes to fade. Default: as many as the residuals
            take. 0 gives plain least squares.
        progress: Whether to show a bar. Default: if someone watches.
    """
    require("scipy", "fitting")
    require("pandas", "fitting")
    if not isinstance(tracks, Tracks):
        raise TypeError(f"tracks must be a volery.Tracks, not a {type(tracks).__name__}")
    scene, keys = Scene(scene), [keys] if isinstance(keys, str) else list(keys)
    paths, scene = _paths_of(keys, scene), with_box_of(tracks, scene)
    is_timed = tracks._timed
    # Frames within the jitter of even spacing count as evenly spaced.
    tracks = tracks._in(scene)
    tracks.times, tracks._timed = (
        read_only(np.arange(len(tracks.times), dtype=float) * tracks.interval),
        True,
    )
    usable = np.isfinite(tracks.accelerations[..., 0]).any(axis=1).sum()
    ahead = 1 if horizon is None else round(positive("horizon", horizon) / tracks.interval)
    least = 2 * (BLOCKS + (LEAST_LAG if lag is None else whole("lag", lag)))
    if usable < least:
        raise Error(f"fit needs {least} frames in which an acceleration is known, not {usable}")
    if not 1 <= ahead <= (most := 1 + (usable - least) // 8):
        raise Error(
            f"horizon is in seconds, and for these tracks must be from {tracks.interval:g} to "
            f"{most * tracks.interval:g}, not {horizon:g}"
        )
    speeding = any(".cruise." in path or ".speed." in path for path in paths)
    scene, further = without_defaults(tracks, scene, paths, speeding=speeding)
    names = [*keys, *(path.removeprefix(species_prefix(scene)) for path in further)]
    paths += further
    own = [path for path in paths if not any(section in path for section in _SOCIAL)]
    loners = Scene(scene, _alone(scene))
    with progress_bar(None, " passes", progress) as tick:
        estimate, fitted, explained = _fit_scene(tracks, scene, paths, speeding, ahead, lag, tick)
        own = own and _effective(tracks, loners, own, speeding, ahead)
        _, loners, explained_alone = _fit_scene(
            tracks, loners, own, speeding, ahead, estimate.lag, tick
        )
    shares = scores(
        tracks, {"model": fitted, "no neighbors": loners}, ahead, *_split(tracks, ahead)
    )

    values, errors = estimate.values.tolist(), np.sqrt(np.diag(estimate.covariance)).tolist()
    notes = [
        f"The scene leaves {name} unset, so it was fitted too: {value:.4g} ± {error:.2g}."
        for name, value, error in list(zip(names, values, errors, strict=True))[len(keys) :]
    ]
    notes += [*_doubts(names, paths, estimate), *_misfits(tracks, fitted, speeding=speeding)]
    if not explained > explained_alone + 0.02:
        notes.append(
            "Neighbors add little to the prediction: the data has noise, or rules of its own."
        )
    if not is_timed:
        notes.append("The tracks have no times, so the values are per frame.")
    if explained < 0.5:
        notes.append(
            "Most of the acceleration is unexplained, and the errors assume the model is right."
        )
    by_key = [dict(zip(keys, numbers, strict=False)) for numbers in (values, errors)]
    return Fit(
        by_key[0],
        by_key[1],
        fitted,
        estimate.lag,
        explained,
        explained_alone,
        data_frame(shares),
        notes,
        tracks,
        _simulate(tracks, fitted),
    )
