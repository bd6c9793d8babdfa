extends "suite.gd"


func _reloaded(node):
	var packed = PackedScene.new()
	packed.pack(node)
	ResourceSaver.save(packed, "user://saved.tscn")
	node.free()
	return made(
		ResourceLoader.load("user://saved.tscn", "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	)


func test_only_keys_that_were_set_are_saved():
	var flock = made(VoleryFlock3D.new(), {"species": VolerySpecies.new()})
	flock.species.vision_radius = 10
	flock.species.cohesion_weight = 0
	await frames(3)
	near(flock.species.separation_radius, 4.0)
	flock = _reloaded(flock)
	check(FileAccess.get_file_as_bytes("user://saved.tscn").size() < 1000)
	same(flock.species.keys, {"vision.radius": 10.0, "cohesion.weight": 0.0})
	flock.species.vision_radius = 2
	near(flock.species.separation_radius, 0.8)
	same(flock.get_boid_count(), 1000)


func _positions_by_the_program(scene):
	var table = []
	same(OS.execute("volery", ["run", scene, "--steps", "3", "--out", "-"], table), 0)
	var rows = Array(table[0].strip_edges().split("\n")).map(func(line): return line.split(","))
	var is_flat = rows[0][6] == "vx"
	return rows.slice(1).map(
		func(row): return Vector3(float(row[4]), float(row[5]), 0.0 if is_flat else float(row[6]))
	)


func _check_import(scene, world):
	same(world.import_scene(scene), OK)
	world = _reloaded(world)
	world.step(3)
	var found = []
	for flock in world.get_children().filter(func(node): return node.has_method("get_positions")):
		found += Array(flock.get_positions()).map(
			func(at): return type_convert(at, TYPE_VECTOR3) / world.unit
		)
	same(world.export_scene("user://out.toml"), OK)
	for file in [scene, ProjectSettings.globalize_path("user://out.toml")]:
		var expected = _positions_by_the_program(file)
		same(found.size(), expected.size())
		var misfits = range(found.size()).filter(
			func(i): return found[i].distance_to(expected[i]) > 0.01
		)
		check(misfits.size() <= found.size() / 200.0, "%s: %d misfits" % [file, misfits.size()])
	world.free()


func test_built_in_scenes_fly_as_in_the_program_after_import_saving_and_export():
	for scene in ["pigeons", "sheep", "roost", "baitball", "school", "bats", "boat", "bees"]:
		_check_import(scene, made(VoleryWorld3D.new()))
	for scene in ["herd", "colors", "cones", "collapse"]:
		var world = made(VoleryWorld2D.new())
		if world.import_scene(scene) != OK:
			expect_logged("not a 2D scene")
			world.free()
			world = made(VoleryWorld3D.new())
		_check_import(scene, world)


func test_meshes_and_terrains_are_imported_with_their_scene():
	var write = func(file, text):
		FileAccess.open("user://" + file, FileAccess.WRITE).store_string(text)
	write.call("a.obj", "v 0 0 -3\nv 9 0 3\nv 0 9 3\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4")
	write.call("a.asc", "ncols 3\nnrows 2\n0 1 2\n3 5 1")
	var rock = "species.a = {}\nobstacles.rock = { file = 'a.obj', %s }\n"
	write.call(
		"3.toml",
		(
			rock % "at = [20, 20, 20], scale = [-2, 1, 2], rotation = [10, 20, 30]"
			+ "obstacles.land.file = 'a.asc'"
		)
	)
	write.call("2.toml", rock % "at = [20, 20], scale = 9, rotation = 30")
	_check_import(ProjectSettings.globalize_path("user://3.toml"), made(VoleryWorld3D.new()))
	_check_import(ProjectSettings.globalize_path("user://2.toml"), made(VoleryWorld2D.new()))


func test_a_bad_file_changes_nothing():
	var world = made(VoleryWorld3D.new())
	var flock = made(VoleryFlock3D.new(), {}, world)
	FileAccess.open("user://bad.toml", FileAccess.WRITE).store_string("[species.a]\ncuont = 3")
	same(world.import_scene("user://bad.toml"), ERR_PARSE_ERROR)
	expect_logged("did you mean count")
	same(world.get_children(), [flock])


# These files are those that the first release wrote.
func test_a_save_of_the_first_release_opens_whole_and_runs_on():
	DirAccess.copy_absolute("res://tests/released.toml.txt", "user://released.toml")
	var world = made(VoleryWorld3D.new())
	same(world.import_scene("user://released.toml"), OK)
	same(world.load_boids(FileAccess.get_file_as_bytes("res://tests/released.volery.txt")), OK)
	var lines = FileAccess.get_file_as_string("res://tests/released.csv.txt").split("\n", false)
	for line in lines.slice(1):
		var row = line.split(",")
		var at = Vector3(float(row[4]), float(row[5]), float(row[6]))
		near(world.get_node(row[3]).get_boid(int(row[2])).position, at)
	await frames(10)
	near(world.get_time(), 0.5, 0.02)
