"""Hands trackers' files and DataFrames to the reader that the program uses too."""

from __future__ import annotations

import math
import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._arrays import check_fps
from ._native import Error

ColumnChoices: TypeAlias = str | Mapping[str, str | int] | None


def table_options(
    fps: float | None, columns: ColumnChoices, resample: float | None, dimensions: int = 0
) -> _native.TableOptions:
    check_fps(fps)
    if resample is not None and not 0 < resample < math.inf:
        raise Error(f"resample must be a number of seconds above 0, not {resample}")
    if isinstance(columns, Mapping):
        columns = ",".join(f"{key}={name}" for key, name in columns.items())
    return _native.TableOptions(dimensions, fps, columns or "", resample)


def is_table(source: object) -> bool:
    """Whether it is a DataFrame, a path or a list of paths."""
    if isinstance(source, list | tuple) and source:
        source = source[0]
    return isinstance(source, str | os.PathLike) or hasattr(source, "to_csv")


@contextmanager
def as_files(source: Any) -> Iterator[list[Path]]:
    if not hasattr(source, "to_csv"):
        yield [Path(file) for file in (source if isinstance(source, list | tuple) else [source])]
        return
    # The reader gets no index without a name, and an index of times is surely the time.
    if source.index.dtype.kind in "mM" and source.index.name is None and "time" not in source:
        source = source.assign(time=source.index)
    own_index = any(name is not None and name not in source for name in source.index.names)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, "DataFrame")
        source.to_csv(file, index=own_index or source.columns.nlevels > 1)
        try:
            yield [file]
        except Error as error:
            raise Error(str(error).replace(str(file), file.name)) from None


@contextmanager
def opened(source: Any, options: _native.TableOptions) -> Iterator[_native.Tracks]:
    """Gives the reader, and issues its warnings afterward."""
    with as_files(source) as files:
        reader = _native.Tracks.open(files, options)
        yield reader
    for note in reader.warnings():
        shown = note.replace(str(files[0]), files[0].name) if hasattr(source, "to_csv") else note
        warnings.warn(shown, stacklevel=5)
