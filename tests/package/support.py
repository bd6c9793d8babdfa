import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VOLERY_BUILD", ROOT / "build"))
EXAMPLES = {"C": ROOT / "examples/c/first_flock.c", "CXX": ROOT / "examples/cpp/first_flock.cpp"}
COMPILERS_LIBRARIES = {"libc", "libm", "libgcc_s", "libstdc++"}


def run(*command, cwd=None, **variables):
    """The standard output of a command that must succeed."""
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def find(folder, name):
    """The one file of that name, wherever this system puts it."""
    [file] = folder.rglob(name)
    return file


def needed(binary):
    """The shared libraries that a binary names, such as `libc`, without the loader."""
    return set(re.findall(r"\(NEEDED\).*\[(lib.+?)\.so", run("readelf", "-d", binary, LC_ALL="C")))


def build_project(name, source, folder, *options):
    """Builds a copy of one of the projects here outside the checkout, and returns its folder."""
    project = shutil.copytree(Path(__file__).parent / name, folder / name)
    shutil.copy(source, project)
    run("cmake", "-S", project, "-B", project / "build", *options)
    run("cmake", "--build", project / "build")
    return project / "build"


def expected_output(language, folder):
    """What an example prints when the project's own build has compiled it."""
    name = {"C": "c", "CXX": "cpp"}[language]
    output = run(BUILD / f"tests/example_{name}_first_flock", cwd=folder)
    assert output
    return output
