import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def test_the_first_example_turns_the_flock_to_its_current(capsys):
    runpy.run_path(str(ROOT / "examples/python/first.py"))
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith("(61, 5000, 2) 0.")
    assert [float(x) for x in second.strip("[]").split()] == pytest.approx([10, 0], abs=3)


def test_the_manual_shows_that_example_as_it_is():
    example = (ROOT / "examples/python/first.py").read_text("utf-8")
    assert example in (ROOT / "docs/how-to/python.md").read_text("utf-8")
