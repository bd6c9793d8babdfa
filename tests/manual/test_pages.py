"""The manual's examples run as they are written, in the order of their page."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*/*.md"))]

# There is no display for the window, and filming at full size would take minutes.
PROGRAM = """
volery() {
  case $1 in
    view) command volery render "${@:2}" --steps 1 --size 96x54 --out view.png ;;
    render) command volery "$@" --size 96x54 ;;
    *) command volery "$@" ;;
  esac
}
build/volery() { volery "$@"; }
"""


def blocks_of(page):
    blocks = re.findall(r"^```(\w+) ?(.*?)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)
    return [
        (language, mark, code)
        for language, mark, code in blocks
        if (language in ("sh", "python", "js", "toml") and mark != "norun") or mark == "output"
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.stem
)
def test_each_example_runs(tmp_path, page):
    def run(*command, code=None):
        environment = {**os.environ, "MPLBACKEND": "Agg"}
        return subprocess.check_output(
            command, input=code, cwd=tmp_path, encoding="utf-8", env=environment
        )

    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/three").symlink_to(ROOT / "tests/exports/node_modules/three")
    (tmp_path / "node_modules/volery").symlink_to(ROOT / "bindings/web")
    blocks = blocks_of(page)
    printed = None
    script = [code for language, _, code in blocks if language == "python"]
    for language, mark, code in blocks:
        if mark == "output":
            assert printed == code
        elif language == "toml":
            name = mark.split('"')[1] if mark else "block.toml"
            with (tmp_path / name).open("a" if mark else "w", encoding="utf-8") as file:
                file.write(code)
            run("volery", "run", name, "--steps", "1")
        elif language == "sh":
            printed = run("bash", "-e", "-o", "pipefail", code=PROGRAM + code)
        elif language == "js":
            printed = run("node", "--input-type=module", code=code)
        elif code == script[-1]:  # A page's Python blocks are one script.
            printed = run(sys.executable, code="\n".join(script))


def test_the_site_has_the_references_and_can_find_their_calls():
    site = Path(os.environ["VOLERY_BUILD"]) / "site"
    index = (site / "searchindex.js").read_text("utf-8")
    for page, name in [
        ("c", "volery_world_step"),
        ("cpp", "step_keeping_events"),
        ("python", "plot_sweep"),
    ]:
        assert name in (site / f"docs/site/{page}.html").read_text("utf-8")
        assert name in index


def test_the_index_links_every_page():
    index = (ROOT / "docs/README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if f"({page.parent.name}/{page.name})" not in index] == []


def test_the_scenes_of_the_examples_and_the_benchmark_run():
    scenes = [*ROOT.glob("examples/models/*.toml"), *ROOT.glob("bench/models/*.toml")]
    assert scenes
    for scene in scenes:
        subprocess.check_call(["volery", "run", scene, "--steps", "1"])
