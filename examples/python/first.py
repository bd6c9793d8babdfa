import volery

world = volery.World("classic", {"species.boid.count": 10_000})
run = world.run(600, every=10)
print(run.positions.shape, world.measure()["polarization"])  # frames × boids × axes

world.run(300, force=lambda w: (100, 60) - w.positions)  # your own force, from NumPy
print(world.positions.mean(axis=0))
