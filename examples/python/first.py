import volery

world = volery.World("classic", {"species.boid.count": 5000})
run = world.run(600, every=10)
print(run.positions.shape, world.measure()["polarization"])  # frames × boids × axes

# A force of your own, from NumPy: a current that flows to the right.
world.run(600, every=10, force=lambda w: (10, 0) - w.velocities)
print(world.velocities.mean(axis=0))
