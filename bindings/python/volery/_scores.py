"""How much of the held-out turning and speeding a model explains, beside simpler predictors."""

from __future__ import annotations

import math

import numpy as np

from ._prediction import Predictor
from ._scene import Scene
from ._space import Doubles, in_own_frame
from ._tracks import Tracks

_PAST = 6  # the accelerations that the baseline knows


def explained_share(predicted: Doubles, observed: Doubles) -> float:
    residuals = predicted - observed
    known = ~np.isnan(residuals)
    total = (observed[known] ** 2).sum()
    return float(1 - (residuals[known] ** 2).sum() / total) if total else math.nan


def _own_past(tracks: Tracks, scene: Scene) -> Doubles:
    """A constant, the speed, and the parts of the last accelerations, along a last axis."""
    velocities = tracks.velocities - scene.get("world.wind")
    parts = in_own_frame(tracks.accelerations, velocities)
    padded = np.pad(parts, [(_PAST, 0), (0, 0), (0, 0)], constant_values=np.nan)
    speeds = np.linalg.norm(velocities, axis=-1, keepdims=True)
    past = [padded[k : k + len(parts)] for k in range(_PAST)]
    return np.concatenate([np.ones_like(speeds), speeds, *past], axis=-1)


def _regressed(features: Doubles, observed: Doubles, training: range) -> Doubles:
    """The linear function of the features that fits the training frames best."""
    known = ~np.isnan(features[training].sum(axis=-1) + observed[training].sum(axis=-1))
    if not known.any():
        return np.full_like(observed, np.nan)
    weights = np.linalg.lstsq(features[training][known], observed[training][known], rcond=None)[0]
    predicted: Doubles = features @ weights
    return predicted


def scores(
    tracks: Tracks, scenes: dict[str, Scene], horizon: int, training: range, held_out: range
) -> dict[str, dict[str, float]]:
    """By predictor, and then by part. All are scored on the same animals in the same frames."""
    predictors = {
        name: Predictor(tracks, scene, speeding=True, horizon=horizon)
        for name, scene in scenes.items()
    }
    frames = range(1, len(tracks.times))
    predicted = {name: predictor.predict({}, frames) for name, predictor in predictors.items()}
    observed, past = predictors["model"].observed, _own_past(tracks, scenes["model"])
    predicted["own past"] = _regressed(past, observed, training)
    both = np.concatenate([past, predicted["model"]], axis=-1)
    predicted["own past and model"] = _regressed(both, observed, training)
    observed = np.where(np.isnan(sum(predicted.values())), np.nan, observed)[held_out]
    parts = {"turning": slice(1, None), "speeding": slice(1)}
    return {
        name: {
            part: explained_share(values[held_out][..., axes], observed[..., axes])
            for part, axes in parts.items()
        }
        for name, values in predicted.items()
    }
