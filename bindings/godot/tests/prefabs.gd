extends "suite.gd"
# What an open world does to flocks: copies, parents that move, switching off, saving and shooting.


func _still(parent, places):
	var flock = made(VoleryFlock3D.new(), {"count": 0, "species": loners()}, parent)
	for place in places:
		flock.add_boid(place, Vector3.ZERO)
	return flock


func _box(size):
	return made(BoxShape3D.new(), {"size": size})


func test_each_copy_of_a_prefab_has_its_own_goal():
	var world = made(VoleryWorld3D.new(), {"size": Vector3(200, 40, 200)})
	var flocks = []
	for side in [-1, 1]:
		var colony = made(Node3D.new(), {"position": Vector3(60 * side, 20, 0)}, world)
		var keys = {"name": "Gulls", "count": 20, "spawn_radius": 30}
		flocks.append(made(VoleryFlock3D.new(), keys, colony))
		made(VoleryGoal3D.new(), {"keys": {"species": ["Gulls"], "weight": 10}}, colony)
	world.step(1200)
	for flock in flocks:
		near(flock.get_center(), flock.global_position, 15)


func test_a_goal_under_a_flock_pulls_no_other():
	var world = made(VoleryWorld3D.new())
	var place = Vector3(10, 10, 0)
	var owning = _still(world, [place])
	var other = _still(world, [place])
	made(VoleryGoal3D.new(), {"position": Vector3(0, 10, 0)}, owning)
	world.step(30)
	check(owning.get_center().x < 9.9)
	near(other.get_center(), place)


func test_a_flock_flees_a_plain_node_by_its_group():
	var world = made(VoleryWorld3D.new())
	var flock = _still(world, [Vector3(2, 10, 0)])
	var flees: Array[VoleryFlee] = [made(VoleryFlee.new(), {"name": "players"})]
	flock.species.flees = flees
	var player = made(Node3D.new(), {"position": Vector3(3, 10, 0)})
	await frames(2)
	expect_logged("players")
	player.add_to_group("players")
	world.step(30)
	check(flock.get_center().x < 1.9)
	same(flock._get_configuration_warnings(), PackedStringArray())


func test_boids_stay_when_their_parent_moves_and_come_along_when_it_jumps():
	var player = made(Node3D.new())
	var place = Vector3(15, 10, 0)
	var flock = _still(player, [place])
	player.position.x = 2
	player.rotate_y(2)
	await frames(3)
	near(flock.get_center(), place)
	player.position.x += 500
	await frames(3)
	near(flock.get_center(), place + Vector3(500, 0, 0))


func test_a_lone_herd_stands_on_a_slope():
	body_of(_box(Vector3(200, 2, 200)), {"rotation": Vector3(0, 0, 0.3)})
	await frames(3)
	var species = made(VolerySpecies.new(), {"keys": {"gait": "walk", "body.radius": 0.3}})
	var herd = made(VoleryFlock3D.new(), {"count": 30, "species": species})
	await frames(3)
	herd.get_world().step(300)
	for place in herd.get_positions():
		near(place.dot(Vector3.UP.rotated(Vector3.BACK, 0.3)), 1.3, 0.1)


func test_the_dead_stay_dead():
	var flock = made(VoleryFlock3D.new(), {"count": 30}, made(VoleryWorld3D.new()))
	flock.remove_boids(flock.get_ids().slice(0, 12))
	var save = flock.get_world().save_boids()
	flock.enabled = false
	await frames(3)
	flock.enabled = true
	await frames(3)
	same(flock.get_boid_count(), 18)
	flock.count = 40
	await frames(3)
	same(flock.get_world().load_boids(save), OK)
	await frames(3)
	same(flock.get_boid_count(), 18)


func test_a_save_has_the_level_only_on_request():
	var shape = SphereMesh.new().create_trimesh_shape()
	body_of(shape)
	var world = made(VoleryFlock3D.new(), {"count": 10}).get_world()
	# Each triangle has three indices of four bytes, as many as its corners.
	var least = shape.get_faces().size() * 4
	check(world.save_boids().size() < least / 10 and world.save_boids(true).size() > least)


func test_a_cast_has_a_mask_and_leaves_out_nodes():
	var eye = Vector3(0, 5, 0)
	body_of(CapsuleShape3D.new(), {"position": eye}, CharacterBody3D.new())
	var glass = body_of(_box(Vector3.ONE), {"position": Vector3(4, 5, 0), "collision_layer": 3})
	var wall = body_of(_box(Vector3.ONE), {"position": Vector3(8, 5, 0)})
	var flock = _still(self, [Vector3(12, 5, 0)])
	var world = flock.get_world()
	var target = Vector3(20, 5, 0)
	var skipped: Array[Node] = [glass]
	same(world.cast(eye, target).node, glass)
	same(world.cast(eye, target, 0, true, 1, skipped).node, wall)
	same(world.cast(eye, target, 0, true, 2, skipped).node, flock)
	glass.process_mode = Node.PROCESS_MODE_DISABLED
	await frames(12)
	same(world.cast(eye, target).node, wall)


func test_a_hidden_boid_has_a_transform_and_no_instance():
	var flock = _still(self, [Vector3(1, 5, 0)])
	var hero = flock.add_boid(Vector3(3, 7, 0), Vector3(1, 0, 0))
	near(flock.get_boid_transform(hero).origin, Vector3(3, 7, 0))
	near(flock.get_boid_transform(hero).basis.z, Vector3(1, 0, 0))
	near(flock.get_center(), Vector3(2, 6, 0))
	for is_drawn in [false, true]:
		flock.set_boid_visible(hero, is_drawn)
		await frames(3)
		var floats = flock.get_view().multimesh.buffer
		same(Vector3(floats[18], floats[22], floats[26]) != Vector3.ZERO, is_drawn)


func test_a_room_is_hollow_and_a_crate_is_solid():
	for is_room in [true, false]:
		var mesh = made(BoxMesh.new(), {"size": Vector3(20, 20, 20), "flip_faces": is_room})
		var body = body_of(mesh.create_trimesh_shape(), {"position": Vector3(0, 12, 0)})
		var flock = made(VoleryFlock3D.new(), {"count": 50, "spawn_radius": 4}, null)
		flock.position.y = 12
		var world = made(VoleryWorld3D.new())
		world.add_child(flock)
		world.step(200)
		var inside = Array(flock.get_positions()).filter(
			AABB(Vector3(-10, 2, -10), mesh.size).has_point
		)
		same(inside.size(), 50 if is_room else 0)
		world.free()
		body.free()


func test_boids_notice_a_streamed_mesh_by_themselves():
	var flock = _still(self, [Vector3(0.5, 10, 0)])
	await frames(3)
	var mesh = made(BoxMesh.new(), {"size": Vector3(4, 4, 4)})
	body_of(mesh.create_trimesh_shape(), {"position": Vector3(0, 10, 0)})
	var deadline = Time.get_ticks_msec() + 20000
	while flock.get_center().x < 2 and Time.get_ticks_msec() < deadline:
		await frames()
	check(flock.get_center().x >= 2)


func test_a_boid_enters_an_area_once():
	for flat in [false, true]:
		var way = Vector2(10, 0) if flat else Vector3(1, 0, 0)
		var start = Vector2(100, 100) if flat else Vector3(0, 10, 0)
		var flock = made(
			VoleryFlock2D.new() if flat else VoleryFlock3D.new(), {"count": 0, "species": loners()}
		)
		var shape = made(
			CircleShape2D.new() if flat else SphereShape3D.new(), {"radius": way.length()}
		)
		var area = body_of(
			shape, {"position": start + 3 * way}, Area2D.new() if flat else Area3D.new()
		)
		flock.add_boid(start, 0 * way)
		var flier = flock.add_boid(start, 6 * way)
		var entries = []
		flock.entered_area.connect(func(id, entered, at): entries.append([id, entered, at]))
		await frames(60)
		same(entries.map(func(entry): return entry.slice(0, 2)), [[flier, area]])
		near(entries[0][2], start + 2 * way, 0.15 * way.length())


func test_boids_turn_back_only_outside_their_home_range():
	var flock = _still(made(VoleryWorld3D.new()), [Vector3(4, 10, 0), Vector3(-12, 10, 0)])
	flock.position.y = 10
	flock.home_radius = 8
	flock.get_world().step(30)
	near(flock.get_boid(0).position, Vector3(4, 10, 0))
	check(flock.get_boid(1).velocity.x > 1)


func test_a_home_holds_a_flock_all_around_its_node_whatever_else_flies():
	var flock = made(VoleryFlock2D.new(), {"count": 100, "position": Vector2(500, 300)})
	flock.home_radius = 10
	near(flock.get_center(), flock.position, 25)
	var ends = []
	for other_speed in [1, 50]:
		var world = made(VoleryWorld3D.new())
		var gulls = _still(world, [Vector3(-12, 10, 0)])
		gulls.home_radius = 2
		var other = made(VolerySpecies.new(), {"speed_min": 0, "speed_max": other_speed})
		made(VoleryFlock3D.new(), {"count": 0, "species": other}, world)
		world.step(20)
		ends.append(gulls.get_boid(0).position)
		world.free()
	same(ends[0], ends[1])


func _colonies(names):
	var world = made(VoleryWorld3D.new())
	for each in names:
		var colony = made(Node3D.new(), {"name": each} if each else {}, world)
		made(VoleryFlock3D.new(), {"name": "Gulls", "count": 20}, colony)
	return world


func _counts(world):
	return world.get_children().map(func(colony): return colony.get_child(0).get_boid_count())


func test_a_save_finds_its_flocks_in_a_level_that_was_built_in_another_order():
	var world = _colonies(["West", "East", ""])
	for i in 3:
		var flock = world.get_child(i).get_child(0)
		flock.remove_boids(flock.get_ids().slice(i + 1))
	var save = world.save_boids()
	world.free()
	world = _colonies(["", "North", "East", "West"])
	same(world.load_boids(save), OK)
	same(_counts(world), [3, 20, 2, 1])


func test_a_save_that_has_only_names_finds_nested_flocks():
	var world = made(VoleryWorld3D.new())
	made(VoleryFlock3D.new(), {"name": "Gulls", "count": 1}, world)
	made(VoleryFlock3D.new(), {"name": "Gulls 2", "count": 2}, world)
	var save = world.save_boids(true)
	world = _colonies(["West", "East"])
	same(world.load_boids(save), OK)
	same(_counts(world), [1, 2])


func test_a_flock_that_is_switched_off_is_saved_and_loaded():
	var flock = made(VoleryFlock3D.new(), {"name": "Gulls", "count": 20})
	flock.remove_boids(flock.get_ids().slice(5))
	flock.enabled = false
	await frames(2)
	var save = flock.get_world().save_boids()
	flock.free()
	flock = made(VoleryFlock3D.new(), {"name": "Gulls", "count": 20, "enabled": false})
	same(flock.get_world().load_boids(save), OK)
	await frames(2)
	same(flock.get_boid_count(), 0)
	flock.enabled = true
	same(flock.get_boid_count(), 5)


func test_a_lone_flock_that_has_moved_loads_where_it_was():
	var place = Vector3(15, 10, 0)
	var flock = _still(self, [place])
	flock.name = "Gulls"
	flock.add_boid(place, Vector3.ZERO)
	for i in 3:
		flock.position.x += 8
		await frames(2)
	var save = flock.get_world().save_boids()
	var keys = {"name": flock.name, "position": flock.position, "species": flock.species}
	flock.free()
	flock = made(VoleryFlock3D.new(), keys)
	same(flock.get_world().load_boids(save), OK)
	near(flock.get_center(), place)


func test_a_lone_flock_can_leave_the_tree_and_come_back():
	var flock = _still(self, [Vector3(15, 10, 0)])
	await frames(3)
	remove_child(flock)
	await frames(3)
	add_child(flock)
	await frames(3)
	near(flock.get_center(), Vector3(15, 10, 0))


func test_in_the_valley_sheep_are_penned_gulls_perch_and_fish_stay_under_water():
	var world = made(load("res://addons/volery/demo/valley.tscn").instantiate()).get_node("World")
	var landings = []
	world.get_node("Gulls").landed.connect(func(_id, on, _at): landings.append(on.name))
	await frames(1500)
	var fold = AABB(Vector3(11, -1, -2), Vector3(12, 4, 12))
	check(Array(world.get_node("Sheep").get_positions()).filter(fold.has_point).size() >= 8)
	check(&"Ridge" in landings)
	check(Array(world.get_node("Fish").get_positions()).all(func(at): return at.y < -0.4))
