"""`make test-full` repeats only what has not passed on the present files."""

import subprocess
import sys
from pathlib import Path

TOOL = Path(__file__).resolve().parents[2] / "tools/resume_tests.py"
MAKEFILE = """
.PHONY: base flaky last
base:
\techo base >> out/ran
flaky:
\techo flaky >> out/ran; test -e out/mended
last: base
\techo last >> out/ran
"""


def test_it_resumes_after_a_failure_and_starts_over_after_an_edit(tmp_path):
    def run():
        (tmp_path / "out/ran").write_text("")
        command = [sys.executable, TOOL, "out", "base", "flaky", "last"]
        status = subprocess.call(command, cwd=tmp_path)
        return status, (tmp_path / "out/ran").read_text().split()

    (tmp_path / "out").mkdir()
    (tmp_path / ".gitignore").write_text("out\n")
    (tmp_path / "Makefile").write_text(MAKEFILE)
    setup = "git init -q && git -c user.name=t -c user.email=t commit -qm t --allow-empty"
    subprocess.check_call(setup, shell=True, cwd=tmp_path)

    assert run() == (1, ["base", "flaky", "last"])
    (tmp_path / "out/mended").touch()
    assert run() == (0, ["flaky"])
    assert run() == (0, [])
    (tmp_path / "new.cpp").touch()
    assert run() == (0, ["base", "flaky", "last"])
