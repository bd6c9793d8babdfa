import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import volery


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_sweeps_band_is_one_standard_error_and_skips_failed_runs():
    rows = [
        [size, (size, size), noise, seed, 10 * size + noise + 2 * seed]
        for size in (1, 2)
        for noise in (0, 1)
        for seed in (0, 1)
    ]
    rows.append([1, (1, 1), 0, 2, np.nan])
    table = pd.DataFrame(rows, columns=["a.count", "a.size", "a.noise", "seed", "polarization"])
    ax = volery.plot_sweep(table, "a.noise")
    assert [line.get_ydata().tolist() for line in ax.lines] == [[11, 12], [21, 22]]
    corners = {tuple(corner) for corner in ax.collections[0].get_paths()[0].vertices.round(9)}
    assert corners == {(0, 10), (0, 12), (1, 11), (1, 13)}
    assert [text.get_text() for text in ax.get_legend().texts] == ["1", "2"]
    with pytest.raises(volery.Error, match=r"no column 'noise', only a\.count"):
        volery.plot_sweep(table, "noise")


def test_a_plot_has_each_species_measures_under_its_plain_name(flock):
    run = volery.World(flock, {"species._$\\hawk$": {"count": 3}}).run(5, by_species=True)
    (ax,) = run.plot("speed")
    ax.figure.canvas.draw()
    assert np.array_equal(ax.lines[1].get_ydata(), run.measures.query("species == 'bird'").speed)
    assert len(ax.get_legend().texts) == 2


def test_darts_stand_at_the_boids_and_point_their_way(drifters):
    world = volery.World(drifters)
    world.positions, world.velocities = [[0, 0], [50, 10], [90, 70]], (0, 2)
    darts = world.run(1).draw().collections[0].get_paths()
    for dart, position in zip(darts, world.positions, strict=True):
        offsets = dart.vertices - position
        assert offsets[0, 0] == pytest.approx(0, abs=1e-4)
        assert 0 < offsets[0, 1] < 3


def test_an_animation_plays_in_a_notebook_and_saves_as_a_gif(rocky, tmp_path):
    animation = volery.World(rocky).run(60, every=10).animate(most_frames=3)
    animation.save(tmp_path / "flock.gif", writer="pillow")
    with Image.open(tmp_path / "flock.gif") as gif:
        assert gif.n_frames == 3
    assert animation._repr_html_().count("data:image/jpeg") == 3
    assert not plt.get_fignums()
