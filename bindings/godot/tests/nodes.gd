extends "suite.gd"


func test_a_lone_flock_flies_in_its_box():
	var flock = made(VoleryFlock3D.new(), {"position": Vector3(500, 0, 0), "mesh": BoxMesh.new()})
	var before = flock.get_positions()
	await frames(30)
	same(flock.get_boid_count(), 1000)
	check(flock.get_positions() != before)
	var box = AABB(Vector3(475, 0, -25), Vector3(50, 25, 50)).grow(0.01)
	check(Array(flock.get_positions()).all(box.has_point))
	same(flock.get_view().multimesh.visible_instance_count, 1000)
	same(flock.get_child_count(), 0)


func test_instances_are_where_boids_are_and_face_their_way():
	var world = made(VoleryWorld3D.new(), {"rotation": Vector3(0, 1, 0), "unit": 2.0})
	var flock = made(
		VoleryFlock3D.new(), {"count": 0, "species": loners(), "position": Vector3.ONE}, world
	)
	flock.add_boid(Vector3(3, 20, 5), Vector3(6, 0, 0))
	world.step(60)
	near(flock.get_boid(0).position, Vector3(9, 20, 5))
	var floats = flock.get_view().multimesh.buffer
	var to_global = flock.get_view().global_transform
	near(to_global * Vector3(floats[3], floats[7], floats[11]), Vector3(9, 20, 5))
	near((to_global.basis * Vector3(floats[2], floats[6], floats[10])).normalized(), Vector3.RIGHT)


func test_in_2d_a_unit_is_ten_pixels():
	var flock = made(
		VoleryFlock2D.new(), {"count": 0, "species": loners(), "position": Vector2(7, 0)}
	)
	flock.add_boid(Vector2(300, 200), Vector2(0, 50))
	flock.get_world().step(60)
	near(flock.get_positions()[0], Vector2(300, 250), 0.02)
	var floats = flock.get_view().multimesh.buffer
	near(flock.get_view().global_transform * Vector2(floats[3], floats[7]), Vector2(300, 250), 0.02)
	near(Vector2(floats[0], floats[4]).normalized(), Vector2.DOWN)


func test_it_follows_pausing_and_the_time_scale():
	var world = made(VoleryFlock3D.new(), {"count": 5}).get_world()
	await frames(2)
	var start = world.get_time()
	get_tree().paused = true
	await frames(10)
	same(world.get_time(), start)
	get_tree().paused = false
	Engine.time_scale = 0.25
	await frames(121)
	Engine.time_scale = 1
	near(world.get_time() - start, 0.5, 0.03)


func test_a_goal_follows_a_node_until_that_is_freed():
	var flock = made(VoleryFlock3D.new(), {"count": 1, "species": loners()})
	var player = made(Node3D.new())
	made(
		VoleryGoal3D.new(),
		{"follow": player, "arrive": 4.0, "weight": 9.0, "position": Vector3(0, 15, 0)}
	)
	await frames(2)
	player.position = Vector3(8, 12, -6)
	await frames(900)
	near(flock.get_positions()[0], player.position, 1)
	player.free()
	await frames(900)
	near(flock.get_positions()[0], Vector3(0, 15, 0), 1)
	expect_logged("is gone")


func test_a_goal_travels_a_path_and_a_perch_lies_along_one():
	var path = made(Path3D.new(), {"curve": Curve3D.new(), "position": Vector3(0, 12, 0)})
	for x in [-8, 8]:
		path.curve.add_point(Vector3(x, 0, 3))
	var led = made(VoleryFlock3D.new(), {"count": 1, "species": loners()})
	made(VoleryGoal3D.new(), {"follow": path, "loop": false, "arrive": 4.0, "weight": 9.0}, led)
	var sitters = made(VoleryFlock3D.new(), {"count": 5, "species": loners({"gait": "perch"})})
	made(VoleryPerch3D.new(), {"along": path, "spacing": 4.0}, sitters)
	for flock in [led, sitters]:
		flock.get_world().step(1500)
	near(led.get_positions()[0], Vector3(8, 12, 3), 1)
	var seats = Array(sitters.get_positions())
	seats.sort()
	for i in 5:
		near(seats[i], Vector3(4 * i - 8, 12, 3), 0.01)


func test_an_obstacle_can_be_a_tank():
	var flock = made(VoleryFlock3D.new(), {"count": 100})
	var ball = made(SphereShape3D.new(), {"radius": 8.0})
	made(
		VoleryObstacle3D.new(),
		{"shape": ball, "inside": true, "position": Vector3(0, 12, 0)},
		flock
	)
	flock.get_world().step(200)
	check(Array(flock.get_positions()).all(func(at): return at.distance_to(Vector3(0, 12, 0)) < 8))


func test_a_bad_value_is_a_warning_on_its_node_and_the_rest_goes_on():
	var world = made(VoleryWorld3D.new())
	var good = made(VoleryFlock3D.new(), {"name": "Good", "count": 5, "species": loners()}, world)
	var bad = made(VoleryFlock3D.new(), {"name": "Bad", "count": -1}, world)
	await frames(2)
	expect_logged("species.Bad.count")
	check("count" in bad._get_configuration_warnings()[0])
	same(
		[good.get_boid_count(), bad.get_boid_count(), world._get_configuration_warnings().size()],
		[5, 0, 0]
	)

	bad.count = 7
	good.species.keys = {"speed.min": 9, "speed.max": 1}
	await frames(2)
	expect_logged("speed.m")
	same(
		[good.get_boid_count(), bad.get_boid_count(), bad._get_configuration_warnings().size()],
		[5, 7, 0]
	)
	for junk in [NAN, "fast", [[[1]]], self, Transform3D(), {}]:
		good.species.keys = {"speed.max": junk}
		await frames(2)
		check("species.Good.speed.max" in good._get_configuration_warnings()[0], junk)
	expect_logged("species.Good")
	good.species = null
	await frames(2)
	same(good._get_configuration_warnings().size(), 0)


func test_an_empty_mesh_is_a_warning():
	var flock = made(VoleryFlock3D.new(), {"mesh": ArrayMesh.new()})
	await frames(2)
	check("no surfaces" in flock._get_configuration_warnings()[0])
	check(flock.get_view().multimesh.mesh.get_surface_count() > 0)


func test_a_pair_rule_pulls_as_far_as_a_trait_allows():
	var species = made(VolerySpecies.new(), {"steering": "none"})
	var spring = {"name": "spring", "radius": 9.0, "pull": PackedFloat64Array([60, 60])}
	species.pairs.assign([made(VoleryPairRule.new(), spring)])
	var flock = made(VoleryFlock3D.new(), {"count": 0, "species": species})
	await frames(2)
	var ids = [flock.add_boid(Vector3(0, 12, 0)), flock.add_boid(Vector3(4, 12, 0))]
	check(flock.set_trait("speed.max", [ids[1]], [0.25]) == OK)
	flock.get_world().step(1)
	check(flock.get_boid(ids[0]).velocity.is_equal_approx(Vector3(1, 0, 0)))
	check(flock.get_boid(ids[1]).velocity.is_equal_approx(Vector3(-0.25, 0, 0)))


func test_a_flock_that_others_name_can_be_freed():
	var world = made(VoleryWorld3D.new())
	var species = VolerySpecies.new()
	species.flees.assign([made(VoleryFlee.new(), {"name": "Hawk"})])
	species.states.assign(
		[made(VoleryState.new(), {"name": "calm"}), made(VoleryState.new(), {"name": "wild"})]
	)
	species.triggers.assign(
		[made(VoleryTrigger.new(), {"name": "go", "to": "wild", "near": "Hawk"})]
	)
	var doves = made(VoleryFlock3D.new(), {"count": 9, "species": species}, world)
	var hawk = made(VoleryFlock3D.new(), {"name": "Hawk", "count": 1}, world)
	await frames(2)
	hawk.free()
	await frames(2)
	expect_logged('named "Hawk"')
	same(doves.get_boid_count(), 9)
	same(doves.get_boid(doves.get_ids()[0]).state in ["calm", "wild"], true)


func test_a_hundred_reloads_leak_nothing():
	var square = load("res://addons/volery/demo/square.tscn")
	var counts = []
	for i in 110:
		var level = made(square.instantiate())
		level.get_node("World").in_background = i % 2 == 0
		await frames(3)
		level.free()
		await frames(1)
		counts.append(
			[
				Performance.get_monitor(Performance.OBJECT_COUNT),
				OS.get_static_memory_usage(),
				_resident_kib()
			]
		)
	same(counts[-1][0], counts[9][0])
	check(
		counts[-1][1] - counts[9][1] < 50_000, "Godot's memory grew: %s" % [[counts[9], counts[-1]]]
	)
	check(counts[-1][2] - counts[9][2] < 8000, "the process grew: %s" % [[counts[9], counts[-1]]])


func _resident_kib():
	return (
		4
		* FileAccess.open("/proc/self/statm", FileAccess.READ).get_line().get_slice(" ", 1).to_int()
	)


func test_boids_stream_along_a_path_and_spawn_on_it():
	var world = made(VoleryWorld3D.new())
	var ring = made(Path3D.new(), {"curve": Curve3D.new(), "position": Vector3(3, 10, 0)})
	for i in 12:
		ring.curve.add_point(Vector3(12, 0, 0).rotated(Vector3.UP, TAU * i / 12))
	var flock = made(VoleryFlock3D.new(), {"count": 60, "spawn_along": "River"}, world)
	made(VoleryGoal3D.new(), {"name": "River", "follow": ring, "width": 4}, flock)
	for steps in [0, 200]:
		world.step(steps)
		for point in flock.get_positions():
			near(point.distance_to(ring.position), 12.0, 2.5)


func test_a_formation_follows_its_node_and_a_leader_may_be_any_node():
	var world = made(VoleryWorld3D.new(), {"unit": 2.0})
	var logo = made(VoleryFlock3D.new(), {"name": "Logo", "count": 40}, world)
	var sheet = made(QuadMesh.new(), {"size": Vector2(30, 20)})
	var place = {"position": Vector3(10, 30, 0), "rotation": Vector3(0, PI / 2, 0)}
	made(VoleryFormation3D.new(), place.merged({"mesh": sheet, "circle": 0}), logo)
	var player = made(Node3D.new(), {"name": "Player", "position": Vector3(-20, 10, 30)})
	var chicks = made(VoleryFlock3D.new(), {"count": 1}, world)
	var line = {"behind": "Player", "spacing": PackedFloat64Array([3, 0])}
	made(VoleryFormation3D.new(), line, chicks)
	world.step(600)
	for point in logo.get_positions():
		check(absf(point.x - 10) < 1 and absf(point.y - 30) < 11 and absf(point.z) < 16, point)
	near(chicks.get_center().distance_to(player.position), 6.0, 0.2)


func test_an_imported_formation_is_where_its_file_has_it():
	for flat in [false, true]:
		var file = FileAccess.open("user://sign.toml", FileAccess.WRITE)
		var depth = "" if flat else ", 5"
		file.store_line("world.size = [50, 50%s]\nspecies.a.count = 1" % ("" if flat else ", 50"))
		file.store_line("[formations.sign]\nat = [20, 10%s]\nscale = 2\ncircle = 0" % depth)
		file.store_line("file = '''data:model/obj,\nv 5 0 0\nv 5.01 0 0\nv 5 0.01 0\nf 1 2 3'''")
		file.close()
		var world = made(VoleryWorld2D.new() if flat else VoleryWorld3D.new())
		same(world.import_scene("user://sign.toml"), OK)
		world.step(600)
		var expected = Vector2(300, 100) if flat else Vector3(30, 10, 5)
		near(world.get_node("a").get_center(), expected, 0.1 * world.unit)
		world.free()
