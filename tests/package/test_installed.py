import re
import shlex
import shutil

import pytest
from support import BUILD, EXAMPLES, ROOT, build_project, expected_output, find, needed, run


@pytest.mark.parametrize("language", EXAMPLES)
def test_a_program_finds_the_package_and_runs_with_either_library(prefix, tmp_path, language):
    source = EXAMPLES[language]
    options = [f"-DLANGUAGE={language}", f"-DSOURCE={source.name}", f"-DCMAKE_PREFIX_PATH={prefix}"]
    built = build_project("installed", source, tmp_path, *options)
    assert "libvolery" in needed(built / "with_volery")
    assert "libvolery" not in needed(built / "with_static")
    for program in ["with_volery", "with_static"]:
        assert run(built / program, cwd=tmp_path) == expected_output(language, tmp_path)


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_gives_a_c_compiler_all_it_needs(prefix, tmp_path, static):
    libraries = find(prefix, "libvolery.a").parent
    command = ["pkg-config", "--cflags", "--libs", *["--static"] * static, "volery"]
    flags = shlex.split(run(*command, PKG_CONFIG_PATH=str(libraries / "pkgconfig")))
    if static:
        flags[flags.index("-lvolery")] = "-l:libvolery.a"
    run("cc", shutil.copy(EXAMPLES["C"], tmp_path), *flags, "-o", "game", cwd=tmp_path)
    assert ("libvolery" in needed(tmp_path / "game")) != static
    output = run("./game", cwd=tmp_path, LD_LIBRARY_PATH=str(libraries))
    assert output == expected_output("C", tmp_path)


def check_program(program, folder):
    """Runs a built-in scene in an empty folder, to the same bytes as the build's own program."""
    folder.mkdir()
    for command, file in [(program, "found.csv"), (BUILD / "volery", "expected.csv")]:
        run(command, "run", "classic", "--steps", "5", "--out", file, cwd=folder)
    assert (folder / "found.csv").read_bytes() == (folder / "expected.csv").read_bytes()
    assert len((folder / "found.csv").read_text().splitlines()) > 100


def test_the_installed_program_runs_a_built_in_scene_from_any_folder(prefix, tmp_path):
    check_program(prefix / "bin/volery", tmp_path / "elsewhere")


def test_no_installed_build_file_names_the_checkout_or_this_machines_libraries(prefix):
    files = [*prefix.rglob("*.cmake"), find(prefix, "volery.pc")]
    for file in files:
        assert f"{ROOT}/" not in file.read_text()
        assert f"{BUILD}/" not in file.read_text()
        assert not re.search(r"/lib(?!volery)\w+\.(so|a)\b", file.read_text())


def test_the_deb_and_the_tarball_hold_the_whole_installation(prefix, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [deb], [tarball] = tmp_path.glob("volery_*.deb"), tmp_path.glob("volery-*.tar.gz")
    run("dpkg-deb", "--extract", deb, tmp_path / "deb")
    run("tar", "-xf", tarball, cwd=tmp_path)

    def listing(folder):
        return {file.relative_to(folder) for file in folder.rglob("*")}

    for unpacked in [tmp_path / "deb/usr", tmp_path / tarball.name.removesuffix(".tar.gz")]:
        assert listing(unpacked) == listing(prefix)
        check_program(unpacked / "bin/volery", unpacked / "elsewhere")
    assert "libstdc++6" in run("dpkg-deb", "--field", deb, "Depends")
