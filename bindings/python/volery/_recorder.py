"""Exports and films of a world that Python steps."""

from __future__ import annotations

import contextlib
import math
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from . import _native
from ._native import Error
from ._scene import FilePath

if TYPE_CHECKING:
    from ._world import World

_EXPORTS = (".usda", ".glb", ".xyz", ".npy")
_FILMS = (".mp4", ".gif", ".png")


class _Film:
    """Sends each frame to the `volery` program, as a checkpoint."""

    def __init__(self, world: World, file: str, rate: float, size: tuple[int, int]) -> None:
        if not (program := shutil.which("volery")):
            raise FileNotFoundError(f"drawing {file} needs the volery program on the PATH")
        if Path(file).suffix.lower() == ".png" and "%" not in Path(file).name:
            raise Error(f"{file} needs a frame number in its name, as in f%04d.png")
        self._folder = tempfile.TemporaryDirectory()
        start = Path(self._folder.name, "start.volery")
        world.save(start)
        options = [f"--out={file}", f"--rate={rate}", f"--size={size[0]}x{size[1]}", "--piped"]
        self._log = Path(self._folder.name, "log")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [program, "render", start, *options], stdin=subprocess.PIPE, stderr=log
            )

    def write_at(self, world: _native.World, time: float) -> None:
        share = 1 - (world.time() - time) / world.scene().get("world.dt")
        checkpoint = world.to_bytes()
        assert self._process.stdin
        try:
            self._process.stdin.write(struct.pack("=dQ", share, len(checkpoint)) + checkpoint)
        except BrokenPipeError:
            self.finish()
            raise

    def finish(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.close()
        with self._folder:
            if self._process.wait() != 0 and self._log.exists():
                raise Error(self._log.read_text(errors="replace").strip())


class Recorder:
    """Writes a world to an export or a film, frame by frame, while your own loop steps it.

    Call `capture` after each step, or pass the recorder to `World.run`. It begins with the world
    as it is now. The file is complete after `close`, or at the end of a `with` block.

    Args:
        world: The world to record.
        file: An export (.usda, .glb, .xyz or .npy), a film (.mp4 or .gif), or a sequence of
            pictures such as "f%04d.png". The last two need the `volery` program on the PATH.
        rate: Frames per simulated second.
        z_up, ground: The axes of an export, as for `Convention`.
        size: A film's width and height in pixels.
    """

    __module__ = "volery"

    def __init__(
        self,
        world: World,
        file: FilePath,
        *,
        rate: float = 30,
        z_up: bool = False,
        ground: bool = False,
        size: tuple[int, int] = (1280, 720),
    ) -> None:
        if not 0 < rate < math.inf:
            raise Error(f"rate must be a number above 0, not {rate}")
        name, extension = os.fspath(file), Path(file).suffix.lower()
        if extension not in _EXPORTS + _FILMS:
            raise Error(f"{name} must end in one of {', '.join(_EXPORTS + _FILMS)}")
        world._native.keep_animation()
        self._writer: _native.Export | _Film | None = (
            _native.Export.open(world._native, name, extension, z_up, ground)
            if extension in _EXPORTS
            else _Film(world, name, rate, size)
        )
        self._world, self._rate, self._start = world, rate, world.time
        self.frames = 0
        """How many frames have been written."""
        self.capture()

    def capture(self) -> None:
        """Writes the frames that have come due, with poses from within the last step."""
        if self._writer is None:
            raise Error("the recorder is closed")
        # A frame that is due at a step's end, but for rounding, belongs to that step.
        while (due := self._start + self.frames / self._rate) <= self._world.time * (1 + 1e-12):
            self._writer.write_at(self._world._native, due)
            self.frames += 1

    def close(self) -> None:
        """Completes the file with the frames so far."""
        writer, self._writer = self._writer, None
        if writer:
            writer.finish()

    def __enter__(self) -> Recorder:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
