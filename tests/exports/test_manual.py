"""The examples of the manual's pages on exports and measures run as they are written."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
RUNNERS = {
    "sh": ["bash", "-e", "-o", "pipefail"],
    "python": [sys.executable],
    "js": ["node", "--input-type=module"],
}


@pytest.mark.parametrize("page", ["exports.md", "measures.md"])
def test_each_example_runs_and_prints_what_the_page_shows(tmp_path, page):
    (tmp_path / "node_modules").symlink_to(HERE / "node_modules")
    text = (HERE.parents[1] / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    assert blocks
    printed = None
    for language, block in blocks:
        if language == "text":
            assert printed == block
        else:
            printed = subprocess.check_output(
                RUNNERS[language], input=block, cwd=tmp_path, encoding="utf-8"
            )
