"""Draws the order of Vicsek's model against its noise, for four sizes at one density."""

import matplotlib.pyplot as plt
import numpy as np

import volery

particle = {"steering": "vicsek", "vision.radius": 1, "speed.max": 0.03, "spawn.heading": [1, 0]}
scene = {"world.dt": 1, "species.particle": particle}
count, noise = "species.particle.count", "species.particle.noise.amount"
sizes = [(n, [(n / 4) ** 0.5] * 2) for n in (40, 100, 400, 4000)]
table = volery.sweep(
    scene,
    {(count, "world.size"): sizes, noise: np.linspace(0, 6, 16)},
    seeds=6,
    steps=3000,
    warmup=1000,
    every=10,
    measures=["polarization"],
)

ax = volery.plot_sweep(table, noise, band="std")
ax.set(xlabel="noise η (radians)", ylim=(0, 1.02))
ax.legend(ax.lines, [f"{n:,} particles" for n in table[count].unique()], frameon=False)
plt.savefig("vicsek.png", dpi=120)
