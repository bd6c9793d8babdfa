"""What changes in a sweep without having been asked to."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import TypeVar

from . import _native
from ._native import Error
from ._scene import Scene

_Item = TypeVar("_Item")
_MOST_COMPARED = 24
_MOST_NAMED = 6


def some_of(items: Sequence[_Item]) -> list[_Item]:
    """The first few, which differ in a grid's last key, and others from all over."""
    stride = len(items) // _MOST_COMPARED + 1
    return [*items[:3], *items[3::stride], *items[3:][-1:]]


def side_effects(scenes: Sequence[Scene], *, counts_groups: bool) -> Iterator[str]:
    """Warnings about the scenes of one sweep or schedule."""
    scenes = some_of(scenes)
    paths = dict.fromkeys(path for scene in scenes for path in scene.paths())
    dragged = [path for path in paths if _is_dragged(path, scenes)]
    if dragged:
        more = f" and {len(dragged) - _MOST_NAMED} more" if len(dragged) > _MOST_NAMED else ""
        yield (
            f"these keys change too, since their defaults follow what you vary: "
            f"{', '.join(dragged[:_MOST_NAMED])}{more}; set them in the scene, or vary them as well"
        )
    if counts_groups and len({_link_of(scene) for scene in scenes} - {0}) > 1:
        yield "the link that defines groups changes too, as it is the vision radius; pass link"
    for path in paths:
        rule, _, name = path.rpartition(".")
        if name == "radius" and ".pairs." in path and _varies(path, scenes):
            curves = [f"{rule}.{curve}" for curve in ("pull", "align")]
            if not any(_varies(curve, scenes) for curve in curves) and any(
                len(set(scene.get(curve))) > 1 for scene in scenes[:1] for curve in curves
            ):
                yield f"{path} stretches that rule's pull and align; to cut them off, vary them too"


def _link_of(scene: Scene) -> float | None:
    """0 for a scene whose run will fail."""
    with contextlib.suppress(Error):
        return _native.Arena.of(scene._native).link
    return 0


def _having(path: str, scenes: Sequence[Scene]) -> Iterator[Scene]:
    for scene in scenes:
        with contextlib.suppress(Error):  # it lacks the item
            if scene.applies(path):
                yield scene


def _varies(path: str, scenes: Sequence[Scene]) -> bool:
    return len({repr(scene.get(path)) for scene in _having(path, scenes)}) > 1


def _is_dragged(path: str, scenes: Sequence[Scene]) -> bool:
    if ".look." in path or ".camera." in path or ".states." in path:
        return False
    return _varies(
        path, [s for s in _having(path, scenes) if not s.is_set(path) and _acts(s, path)]
    )


def _acts(scene: Scene, path: str) -> bool:
    """Leaves out the keys that apply, but that nothing would notice."""
    table, _, name = path.rpartition(".")
    if path.endswith(".body.radius"):
        return bool(
            scene.names("obstacles") or scene.get(path[: -len("body.radius")] + "vision.rays")
        )
    if name != "weight" and any(urge in path for urge in (".flees.", ".chases.", ".separation.")):
        return bool(scene.get(f"{table}.weight"))
    return True
