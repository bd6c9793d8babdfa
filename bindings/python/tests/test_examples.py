import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import volery

ROOT = Path(__file__).parents[3]


def code_in(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_first_example_turns_the_flock_to_its_current(capsys):
    runpy.run_path(str(ROOT / "examples/python/first.py"))
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith("(61, 5000, 2) 0.")
    assert [float(x) for x in second.strip("[]").split()] == pytest.approx([10, 0], abs=3)


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("docs/python.md", "first.py"),
        ("docs/research.md", "vicsek.py"),
        ("docs/tracks.md", "fit_fish.py"),
    ],
)
def test_the_manual_shows_the_examples_as_they_are(page, example):
    assert (ROOT / "examples/python" / example).read_text("utf-8") in code_in(page)


def test_the_manuals_own_model_runs():
    names = {"np": np, "volery": volery}
    for code in code_in("docs/research.md"):
        if "cell = " in code or code.startswith("def "):
            exec(code, names)
    assert names["run"].positions.shape == (101, 1000, 2)
    assert list(names["table"]["strength"]) == [0, 2]
