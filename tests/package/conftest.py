import pytest
from support import BUILD, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was moved afterward, so that a path written into it would be wrong."""
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")
