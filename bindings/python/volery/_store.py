"""A folder of finished runs, from which a sweep resumes."""

import json
import os
import uuid
from pathlib import Path
from typing import Any, TypeAlias

Result: TypeAlias = dict[str, list[Any]]


class Store:
    """Holds one file for each run, which appears whole or not at all, so sweeps can share it."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)

    def get(self, key: str) -> Result | None:
        """None for a run that is missing or damaged, which is then done again."""
        try:
            entry = json.loads(self._file(key).read_bytes())
            return dict(entry["result"]) if entry["key"] == key else None
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def put(self, key: str, result: Result) -> None:
        draft = self._folder / f"{uuid.uuid4().hex}.part"
        try:
            draft.write_text(json.dumps({"key": key, "result": result}), encoding="ascii")
            draft.replace(self._file(key))
        finally:
            draft.unlink(missing_ok=True)

    def _file(self, key: str) -> Path:
        return self._folder / f"{key}.json"
