"""A start table that travels with a sweep's runs."""

from __future__ import annotations

import hashlib
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._native import Error
from ._scene import Scene
from ._tables import ColumnChoices, as_files, is_table, table_options


@dataclass(frozen=True)
class Start:
    """A table's bytes and how to read them, so that a worker needs no file."""

    name: str
    content: bytes = field(repr=False)
    digest: str
    reading: tuple[float | None, ColumnChoices, float | None]

    @classmethod
    def of(
        cls, table: Any, fps: float | None, columns: ColumnChoices, resample: float | None
    ) -> Start | None:
        if table is None:
            if fps or columns or resample:
                raise Error("fps, columns and resample are for a start table, and there is none")
            return None
        if not is_table(table) or isinstance(table, list | tuple):
            raise TypeError(f"start must be a boid table's path or a DataFrame, not {table!r}")
        with as_files(table) as [file]:
            content = file.read_bytes()
        return cls(
            file.name, content, hashlib.sha256(content).hexdigest(), (fps, columns, resample)
        )

    def world(self, scene: Scene, threads: int) -> tuple[_native.World, list[str]]:
        """With the reader's warnings."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = Path(folder, self.name)
            file.write_bytes(self.content)
            try:
                world, notes = _native.World.start_from(
                    scene._native, file, table_options(*self.reading), threads, "auto"
                )
            except Error as error:
                raise Error(str(error).replace(folder + os.sep, "")) from None
        return world, [note.replace(folder + os.sep, "") for note in notes]
