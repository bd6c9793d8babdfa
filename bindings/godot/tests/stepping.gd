extends "suite.gd"
# Steps in the background, and the level of detail. Frames last 1/60 s.


func _flock_in(world_properties, flock_properties = {}):
	return made(VoleryFlock3D.new(), flock_properties, made(VoleryWorld3D.new(), world_properties))


func test_another_thread_gives_the_same_flock_at_the_same_time():
	for dt in [1.0 / 60, 0.1, 1.0 / 120]:
		var flocks = [false, true].map(func(on): return _flock_in({"in_background": on, "dt": dt}))
		await frames(60)
		same(
			flocks.map(func(each): return each.get_world()._stepping.is_in_background),
			[false, true]
		)
		near(flocks[1].get_world().get_time(), 1.0)
		check(flocks[1].get_positions() == flocks[0].get_positions())
		for flock in flocks:
			flock.get_world().free()


func test_a_few_boids_are_not_worth_a_thread():
	var flock = _flock_in({}, {"count": 20})
	await frames(5)
	check(not flock.get_world()._stepping.is_in_background)


func test_edits_are_read_and_drawn_at_once():
	var flock = _flock_in({"dt": 0.1}, {"species": loners()})
	await frames(20)
	check(flock.get_world()._stepping.is_in_background)
	var id = flock.add_boid(Vector3(1, 12, 3))
	flock.remove_boids([0, 1, 2])
	same([flock.get_boid_count(), flock.get_boid(0)], [998, {}])
	same(flock.get_boid(id).position, Vector3(1, 12, 3))
	await frames(1)
	same(flock._view.multimesh.visible_instance_count, 998)
	await frames(20)
	same([flock.get_boid_count(), flock.get_boid(id).position], [998, Vector3(1, 12, 3)])


func test_step_follows_the_edits_before_it():
	var flock = _flock_in({"dt": 0.1}, {"species": loners()})
	await frames(20)
	var id = flock.add_boid(Vector3(0, 12, 0), Vector3(3, 0, 0))
	flock.get_world().step(10)
	near(flock.get_boid(id).position, Vector3(3, 12, 0))


func test_a_save_and_a_checksum_are_of_the_step_on_show():
	var flock = _flock_in({"dt": 0.1})
	var world = flock.get_world()
	await frames(20)
	flock.remove_boids([7])
	var saved = [world.get_time(), flock.get_boid(3), flock.get_ids(), world.get_checksum()]
	var bytes = world.save_boids()
	await frames(30)
	check(world._stepping.is_in_background)
	same(world.load_boids(bytes), OK)
	check([world.get_time(), flock.get_boid(3), flock.get_ids(), world.get_checksum()] == saved)


func test_a_checksum_in_each_frame_changes_nothing():
	var flocks = range(2).map(func(_i): return _flock_in({"dt": 0.1}, {"name": "Twin"}))
	for frame in 61:
		await frames(1)
		flocks[0].get_world().get_checksum()
	near(flocks[0].get_world().get_time(), 1.0)
	same(flocks[0].get_world().get_checksum(), flocks[1].get_world().get_checksum())


func test_each_event_is_signaled_once():
	var flock = _flock_in({"dt": 0.1})
	made(VoleryEmitter3D.new(), {"position": Vector3(0, 12, 0), "rate": 20.0, "limit": 2000}, flock)
	var heard = []
	flock.born.connect(func(id, _emitter, _at): heard.append(id))
	await frames(30)
	flock.get_world().save_boids()
	await frames(31)
	same(heard, range(1000, 1020))


func test_a_script_meets_a_collider_where_it_is_between_steps():
	var world = _flock_in({"dt": 0.5}, {"count": 0}).get_world()
	await frames(3)
	var ball = body_of(SphereShape3D.new(), {}, CharacterBody3D.new())
	for x in 3:
		ball.position = Vector3(x, 12, 0)
		await frames(1)
		near(world.cast(Vector3(9, 12, 0), Vector3(-9, 12, 0)).position.x, x + 0.5)


func _two_boids_apart(world_properties):
	var flock = _flock_in(
		world_properties.merged({"size": Vector3(400, 40, 400), "dt": 0.1}),
		{"count": 0, "species": loners({"lod_far": 50.0})}
	)
	for x in [-100, 100]:
		flock.add_boid(Vector3(x, 20, 0), Vector3(0, 0, 2))
	return flock


func _travels(flock):
	return [0, 1].map(func(id): return snappedf(flock.get_boid(id).position.z, 0.5))


func test_boids_sleep_far_from_the_camera():
	var camera = made(Camera3D.new(), {"position": Vector3(-90, 20, 0)})
	camera.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	var flock = _two_boids_apart({})
	await frames(61)
	same(_travels(flock), [2.0, 0.0])
	camera.position.x = 90
	await frames(60)
	same(_travels(flock), [2.0, 2.0])
	check("lod_far" not in VoleryState.new())


func test_peers_can_observe_by_nodes_alone():
	made(Camera3D.new(), {"position": Vector3(-90, 20, 0)})
	made(VoleryObserver3D.new(), {"position": Vector3(90, 60, 0)})
	var flock = _two_boids_apart({"cameras_observe": false})
	await frames(61)
	same(_travels(flock), [0.0, 2.0])


func test_in_2d_the_middle_of_the_screen_observes():
	made(Camera2D.new(), {"position": Vector2(900, 300), "process_callback": 0})
	var flock = made(VoleryFlock2D.new(), {"count": 0, "species": loners({"lod_far": 20.0})})
	await frames(2)
	for x in [650, 750]:
		flock.add_boid(Vector2(x, 300), Vector2(0, 20))
	flock.get_world().step(60)
	near(flock.get_boid(0).position.y, 300.0)
	near(flock.get_boid(1).position.y, 320.0, 0.02)


func test_observers_are_imported_and_exported_but_cameras_are_not():
	made(Camera3D.new())
	FileAccess.open("user://in.toml", FileAccess.WRITE).store_string(
		(
			"species.a.lod = { near = 10, far = 30 }\n"
			+ "observers.tower.at = [4, 5, 6]\nworld.size = [50, 50, 50]"
		)
	)
	var file = "user://in.toml"
	for i in 2:
		var world = made(VoleryWorld3D.new())
		same(world.import_scene(file), OK)
		same(world.get_child_count(), 2)
		same(world.get_node("tower").position, Vector3(4, 5, 6))
		same(
			[world.get_node("a").species.lod_near, world.get_node("a").species.lod_far],
			[10.0, 30.0]
		)
		await frames(2)
		file = "user://out.toml"
		same(world.export_scene(file), OK)
		world.free()


func test_the_first_boid_to_be_born_arrives_at_its_speed():
	var flock = _flock_in({"dt": 0.1}, {"count": 0, "species": loners({"speed_min": 3.0})})
	made(VoleryEmitter3D.new(), {"position": Vector3(0, 12, 0), "rate": 10.0}, flock)
	await frames(7)
	var before = flock.get_positions()[0]
	await frames(3)
	near(flock.get_positions()[0] - before, flock.get_boid(0).velocity * 3 / 60)
	check(flock.get_boid(0).velocity.length() >= 2.9)
