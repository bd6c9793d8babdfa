"""A species' `look.model`, ready for a renderer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats

_WRAPS = ("repeat", "clamp", "mirror")
_ALPHA_MODES = ("opaque", "mask", "blend")


@dataclass(frozen=True, eq=False)
class ModelPart:
    """The triangles of one material.

    Attributes:
        indices: (n, 3). Their fronts wind counterclockwise.
        far_indices: Fewer triangles, for boids that are far away.
        color: Linear RGBA.
        image: (height, width, 4) in sRGB, or None.
        wrap: "repeat", "clamp" or "mirror", for u and for v.
        nearest: Whether the image is magnified without smoothing.
        alpha_mode: "opaque", "mask" or "blend".
    """

    material: str
    indices: NDArray[np.uint32]
    far_indices: NDArray[np.uint32]
    color: Floats
    image: NDArray[np.uint8] | None
    wrap: tuple[str, str]
    nearest: bool
    alpha_mode: str
    alpha_cutoff: float
    double_sided: bool


@dataclass(frozen=True)
class ModelClip:
    """A clip and its duration in seconds. One that the species doesn't play has 0 frames."""

    name: str
    duration: float
    frames: int


@dataclass(frozen=True, eq=False)
class BakedModel:
    """What `Scene.model` gives. It is centered, 1 long, and faces +Z with +Y up.

    Attributes:
        positions: (vertices, 3) in the rest pose, with their `normals`, `uvs` and linear `colors`.
        clips: The rest pose, and then the file's clips.
        poses: (height, 4096, 4): the vertex animation texture.
        bounds: (2, 3): the corners of the box around all baked frames.
    """

    __module__ = "volery"

    positions: Floats
    normals: Floats
    uvs: Floats
    colors: Floats
    parts: list[ModelPart]
    clips: list[ModelClip]
    poses: Floats
    bounds: Floats


def _part_of(native: tuple[Any, ...], images: list[NDArray[np.uint8]]) -> ModelPart:
    name, indices, far_indices, color, image, wrap, nearest, alpha_mode, *rest = native
    pixels = images[image].reshape(len(images[image]), -1, 4) if image >= 0 else None
    wraps = (_WRAPS[wrap[0]], _WRAPS[wrap[1]])
    return ModelPart(
        name, indices, far_indices, color, pixels, wraps, nearest, _ALPHA_MODES[alpha_mode], *rest
    )


def baked_model_of(native: tuple[Any, ...]) -> BakedModel:
    vertices, parts, images, clips, poses, bounds = native
    positions, normals, uvs, colors = np.hsplit(vertices, [3, 6, 8])
    return BakedModel(
        positions,
        normals,
        uvs,
        colors,
        [_part_of(part, images) for part in parts],
        [ModelClip(*clip) for clip in clips],
        poses.reshape(len(poses), -1, 4),
        bounds,
    )
