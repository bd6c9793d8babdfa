import re
import shutil
from pathlib import Path

import pytest
from support import (
    BUILD,
    COMPILERS_LIBRARIES,
    EXAMPLES,
    ROOT,
    build_project,
    expected_output,
    needed,
    run,
)

# Each library's headers, and the folder of its makers' archive that holds them.
LIBRARIES = {
    "FMT": ("fmt", "include"),
    "TOMLPLUSPLUS": ("toml++", "include"),
    "FAST_FLOAT": ("fast_float", "include"),
    "STB": (".", "."),
    "UTF8CPP": (".", "source"),
    "MESHOPTIMIZER": (".", "."),
}


def commit_checkout(repository):
    """Makes a repository of the checkout as it is now, with its uncommitted changes."""
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")


def stand_in_for_downloads(folder):
    """Copies the libraries' headers, and returns the options that hide the installed ones."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    shutil.copytree(BUILD / "highway", folder / "HIGHWAY")
    options, hidden = [f"-DFETCHCONTENT_SOURCE_DIR_VOLERY_HIGHWAY={folder / 'HIGHWAY'}"], []
    for name, (headers, place) in LIBRARIES.items():
        hidden.append(re.search(f"VOLERY_{name}_INCLUDE_DIR:PATH=(.*)", cache)[1])
        shutil.copytree(Path(hidden[-1]) / headers, folder / name / place / headers)
        options.append(f"-DFETCHCONTENT_SOURCE_DIR_VOLERY_{name}={folder / name}")
    # /include leads to /usr/include on some systems.
    return [*options, f"-DCMAKE_IGNORE_PATH={';'.join(hidden)};/include"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A game that fetched Volery on a machine without its libraries. No optimizing: it's quick."""
    folder = tmp_path_factory.mktemp("game")
    commit_checkout(folder / "volery")
    options = [f"-DURL={(folder / 'volery').as_uri()}"]
    options += ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *stand_in_for_downloads(folder / "copies")]
    return build_project("fetched", EXAMPLES["C"], folder, *options)


def test_a_game_that_fetches_volery_gets_the_same_flock(built):
    assert run(built / "game", cwd=built) == expected_output("C", built)


def test_missing_libraries_are_fetched(built):
    commands = (built / "compile_commands.json").read_text()
    for name in ["HIGHWAY", *LIBRARIES]:
        assert f"copies/{name}" in commands


def test_the_game_builds_the_library_alone(built):
    compiled = {file.relative_to(built).parts[:3] for file in built.rglob("*.o")}
    assert compiled == {
        ("CMakeFiles", "game.dir", "first_flock.c.o"),
        ("_deps", "volery-build", "src"),
    }
    assert not any(built.rglob("libvolery.so*"))


def test_the_game_ships_no_library_of_ours(built):
    assert needed(built / "game") <= COMPILERS_LIBRARIES


def test_the_games_own_installation_gets_nothing_of_ours(built, tmp_path):
    run("cmake", "--install", built, "--prefix", tmp_path)
    assert not any(tmp_path.iterdir())
