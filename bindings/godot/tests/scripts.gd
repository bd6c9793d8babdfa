extends "suite.gd"


func _moods():
	var species = loners()
	species.states.assign(
		[made(VoleryState.new(), {"name": "calm"}), made(VoleryState.new(), {"name": "wild"})]
	)
	species.triggers.assign(
		[made(VoleryTrigger.new(), {"name": "go", "to": "wild", "after": Vector2(2, 2)})]
	)
	return species


func test_signals_name_their_nodes():
	var flock = made(VoleryFlock3D.new(), {"count": 0, "species": _moods()})
	flock.species.avoid_weight = 0
	flock.species.walls_weight = 0
	var nest = {
		"position": Vector3(0, 12, 0),
		"radius": 0.0,
		"heading": Vector3.RIGHT,
		"rate": 2.0,
		"limit": 1
	}
	nest = made(VoleryEmitter3D.new(), nest, flock)
	var wall = body_of(
		made(BoxShape3D.new(), {"size": Vector3(1, 9, 9)}), {"position": Vector3(5, 12, 0)}
	)
	var heard = []
	for event in [flock.born, flock.hit, flock.removed, flock.state_changed]:
		event.connect(func(id, about, _at): heard.append([event.get_name(), id, about]))
	await frames(160)
	var pit = made(VolerySink3D.new(), {"position": flock.get_positions()[0]})
	await frames(2)
	same(
		heard,
		[[&"born", 0, nest], [&"hit", 0, wall], [&"state_changed", 0, "wild"], [&"removed", 0, pit]]
	)


func test_a_receiver_may_remove_boids_and_free_the_flock():
	var flock = made(VoleryFlock3D.new(), {"count": 9, "species": _moods()})
	var heard = []
	flock.state_changed.connect(
		func(id, _state, _at):
			heard.append(id)
			flock.remove_boids([id])
			if id == 8:
				flock.queue_free()
	)
	await frames(130)
	same(heard, range(9))
	check(not is_instance_valid(flock))


func test_queries_know_the_flock_that_is_asked():
	var world = made(VoleryWorld3D.new(), {"position": Vector3(100, 0, 0), "unit": 2.0})
	var ants = made(VoleryFlock3D.new(), {"count": 0, "species": _moods()}, world)
	var bees = made(
		VoleryFlock3D.new(), {"count": 0, "species": loners({"body_radius": 0.25})}, world
	)
	for x in 6:
		(bees if x == 5 else ants).add_boid(Vector3(100 + x, 20, 0))
	same(Array(ants.find_within(Vector3(103.9, 20, 0), 2)), [4, 3, 2])
	same(Array(bees.find_nearest(Vector3(90, 20, 0), 3)), [5])
	var hit = world.cast(Vector3(120, 20, 0), Vector3(90, 20, 0))
	same([hit.node, hit.boid], [bees, 5])
	near(hit.position, Vector3(105.5, 20, 0))

	same([ants.set_state([1], "wild"), ants.remove_boids([0]), bees.adopt([2])], [OK, OK, OK])
	same([ants.get_boid(1).state, ants.get_boid(0), ants.get_boid(2)], ["wild", {}, {}])
	same(Array(bees.get_ids()), [2, 5])
	same(ants.set_state([1], "wilf"), ERR_INVALID_PARAMETER)
	expect_logged("did you mean wild")
	same(ants.remove_boids([-1]), ERR_INVALID_PARAMETER)
	expect_logged("no boid has the id -1")


func test_a_scare_clears_its_place_and_passes():
	var flock = made(VoleryFlock3D.new(), {"count": 0, "species": _moods()})
	flock.add_boid(Vector3(1, 12, 0))
	flock.add_boid(Vector3(9, 12, 5))
	flock.scare(Vector3(0, 12, 0), 4, 0.5, "wild")
	await frames(40)
	same([flock.get_boid(0).state, flock.get_boid(1).state], ["wild", "calm"])
	check(flock.get_boid(0).position.x > 4)
	flock.add_boid(Vector3(1, 12, 0))
	await frames(10)
	same(flock.get_boid(2).velocity, Vector3.ZERO)


func test_a_saved_game_resumes_in_a_new_level():
	var square = load("res://addons/volery/demo/square.tscn")
	var ends = []
	var bytes
	for i in 2:
		var level = made(square.instantiate())
		var world = level.get_node("World")
		await frames(3)
		if i == 0:
			world.get_node("Pigeons").scare(Vector3.ZERO, 5, 0, "circle")
			await frames(2)
			world.step(500)
			bytes = world.save_boids()
		else:
			same(world.load_boids(bytes.slice(0, 900)), ERR_INVALID_DATA)
			expect_logged("cut short")
			same(world.load_boids(bytes), OK)
		world.step(100)
		ends.append([world.get_node("Pigeons").get_positions(), world.get_checksum()])
		level.free()
	check(ends[0] == ends[1])
