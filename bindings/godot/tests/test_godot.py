"""Unzips the add-on into a new project, and runs the GDScript tests beside this file in Godot."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
GODOT = Path(shutil.which(os.environ["GODOT"]))
PLUGIN = 'name=""\ndescription=""\nauthor=""\nversion=""\nscript="plugin.gd"\n'


def run(project, *command):
    home = {f"XDG_{kind}_HOME": str(project.parent) for kind in ("CONFIG", "DATA", "CACHE")}
    return subprocess.run(
        command,
        cwd=project,
        env=os.environ | home,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )


def check_passed(done):
    assert re.search(r"^(\d+) of \1 tests passed", done.stdout, re.MULTILINE), done.stdout
    assert done.returncode == 0, done.stdout


def add_settings(project, text):
    with (project / "project.godot").open("a") as settings:
        settings.write(text)


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    project = tmp_path_factory.mktemp("godot") / "project"
    zipfile.ZipFile(os.environ["VOLERY_ZIP"]).extractall(project)
    shutil.copy(HERE.parent / "project.godot", project)
    shutil.copytree(HERE, project / "tests", ignore=shutil.ignore_patterns("*.py", "__*"))
    for file in (HERE.parents[2] / "tests/checkpoint").glob("released.*"):
        shutil.copy(file, project / "tests" / f"{file.name}.txt")
    for name in ("hen.glb", "hens.toml"):
        shutil.copy(HERE.parents[2] / "examples/models" / name, project / "tests")
    first = run(project, GODOT, "--headless", "--import", "--frame-delay", "1000")
    assert "ERROR" not in first.stdout
    assert first.returncode == 0
    return project


@pytest.fixture
def project(imported, tmp_path):
    return shutil.copytree(imported, tmp_path / "project")


@pytest.mark.parametrize(
    "suite", ["nodes", "levels", "scripts", "files", "stepping", "culling", "prefabs", "streaming"]
)
def test_in_a_game(project, suite):
    done = run(project, GODOT, "--headless", "--fixed-fps", "60", "-s", "tests/run.gd", "--", suite)
    check_passed(done)
    assert "leaked" not in done.stdout


@pytest.mark.parametrize("method", ["gl_compatibility", "forward_plus"])
@pytest.mark.parametrize("suite", ["drawing", "models"])
def test_on_a_display(project, method, suite):
    flags = ["--resolution", "160x120", "--audio-driver", "Dummy", "-s", "tests/run.gd"]
    check_passed(
        run(project, "xvfb-run", "-a", GODOT, "--rendering-method", method, *flags, "--", suite)
    )


def test_in_the_editor(project):
    (project / "tests/plugin.cfg").write_text(f"[plugin]\n{PLUGIN}")
    add_settings(project, '[editor_plugins]\nenabled=PackedStringArray("res://tests/plugin.cfg")\n')
    check_passed(run(project, GODOT, "--headless", "--editor"))


def test_without_its_library_a_flock_is_a_warning(project):
    (project / "addons/volery/volery.gdextension").unlink()
    (project / ".godot/extension_list.cfg").unlink()
    done = run(project, GODOT, "--headless", "--quit-after", "10")
    assert done.stdout.count("no library for this platform") == 1
    assert "ERROR" not in done.stdout
    assert done.returncode == 0


def test_an_export_for_another_platform_names_the_missing_library(project):
    (project / "export_presets.cfg").write_text(
        '[preset.0]\nname="Web"\nplatform="Web"\nexport_filter="all_resources"\n'
        'include_filter=""\nexclude_filter=""\n[preset.0.options]\n'
    )
    done = run(project, GODOT, "--headless", "--export-pack", "Web", project.parent / "game.pck")
    assert re.search(r"WARNING.* library found .*volery.gdextension", done.stdout), done.stdout


def test_the_asset_library_finds_no_lone_top_folder_to_strip():
    tops = {name.split("/")[0] for name in zipfile.ZipFile(os.environ["VOLERY_ZIP"]).namelist()}
    assert tops > {"addons"}


def test_in_an_exported_game(project):
    template = GODOT.parent / "usr/bin/godot-template-release"
    if not template.exists():
        pytest.skip("needs the export template that comes with Debian's Godot")
    (project / "game.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="Script" path="res://tests/game.gd" id="1"]\n'
        '[node name="Game" type="Node"]\nscript = ExtResource("1")\n'
    )
    add_settings(project, '[application]\nrun/main_scene="res://game.tscn"\n')
    (project / "export_presets.cfg").write_text(
        '[preset.0]\nname="Linux"\nplatform="Linux"\nexport_filter="all_resources"\n'
        'include_filter=""\nexclude_filter=""\n'
        f'[preset.0.options]\ncustom_template/release="{template}"\n'
    )
    game = project.parent / "game" / "game.x86_64"
    game.parent.mkdir()
    done = run(project, GODOT, "--headless", "--export-release", "Linux", game)
    assert game.exists(), done.stdout
    shutil.rmtree(project)
    flags = ["--headless", "--fixed-fps", "60"]
    # Godot finds its pack by its own path, and here it is started by another program's loader.
    loader = next(GODOT.parent.glob("usr/lib/*/ld-linux-*.so.?"))
    libraries = f"{loader.parent}:{loader.parent}/pulseaudio"
    starter = shutil.copy(loader, game.with_name("game"))
    done = run(game.parent, starter, "--library-path", libraries, game, *flags)
    assert re.search(r"exported: true, took off: \d\d\d", done.stdout), done.stdout
    assert done.returncode == 0
